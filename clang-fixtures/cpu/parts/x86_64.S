#include "registers.h"

.macro function name
	.globl \name
	.type \name, @function
\name:	endbr64
.endm

.macro each_register word, vector
	.set offset, WORDS_AT
	.irp register, rdi, rsi, rdx, rcx, r8, r9, rax
	\word %\register
	.set offset, offset + 8
	.endr
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	\vector %xmm\n, (VECTORS_AT+16*\n)
	.endr
.endm
.macro load_word register
	mov offset(%r10), \register
.endm
.macro load_vector register, at
	movups \at(%r10), \register
.endm
.macro store_word register
	mov \register, offset(%r10)
.endm
.macro store_vector register, at
	movups \register, \at(%r10)
.endm
.macro spoil_word register
	mov $-1, \register
.endm
.macro spoil_vector register, at
	pcmpeqd \register, \register
.endm

	.text
function call_with_registers
	push %rdx
	mov %rdi, %r11
	mov %rsi, %r10
	each_register load_word, load_vector
	call *%r11
	pop %r10
	each_register store_word, store_vector
	ret

function spoil_registers
	each_register spoil_word, spoil_vector
function return_at_once
	ret

function send_without_stack
	mov %rsp, %rcx
	xor %esp, %esp
	jmp *%rdx

function restore_stack
	mov %rcx, %rsp
	ret

	.section .note.GNU-stack, "", @progbits
