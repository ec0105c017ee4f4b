#include "registers.h"

.macro function name
	.globl \name
	.type \name, %function
\name:	hint #34 // bti c
.endm

.macro each_register instruction
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8
	\instruction x\n, [x9, WORDS_AT + 8 * \n]
	.endr
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	\instruction q\n, [x9, VECTORS_AT + 16 * \n]
	.endr
.endm

	.text
	.balign 4
function call_with_registers
	stp x2, x30, [sp, -16]!
	mov x16, x0
	mov x9, x1
	each_register ldr
	blr x16
	ldp x9, x30, [sp], 16
	each_register str
	ret

function spoil_registers
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	mov x\n, -1
	movi v\n\().16b, 0xff
	.endr
	mov x8, -1
function return_at_once
	ret

function send_without_stack
	mov x3, sp
	mov x16, xzr
	mov sp, x16
	mov x16, x2
	br x16

function restore_stack
	mov sp, x3
	ret

	.section .note.GNU-stack, "", %progbits
