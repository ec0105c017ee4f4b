/* The layout that the test shares with its assembly. */
#define WORDS_AT 0
#define VECTORS_AT 80

#ifndef __ASSEMBLER__
/* x86_64: rdi, rsi, rdx, rcx, r8, r9, rax and xmm0-7. aarch64: x0-x8 and q0-q7. */
typedef struct { unsigned long words[10]; unsigned char vectors[8][16]; } Registers;

/* Calls `messenger` with the registers in `in`, and stores them in `out` when it returns. */
void call_with_registers(void *messenger, const Registers *in, Registers *out);
/* A method that changes no register. */
void return_at_once(void);
/* Fills every argument register with ones. */
void spoil_registers(void);
/* Jumps to `messenger` with a null stack pointer. The method must be `restore_stack`. */
void send_without_stack(void *receiver, const void *selector, void *messenger);
void restore_stack(void);
#endif
