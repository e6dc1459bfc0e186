/* How a routine begins and ends. GNU as and LLVM both accept these macros. */
#include "../select.h"

    .syntax unified
    .cpu cortex-m0
    .thumb

/* A section of its own lets the linker drop a routine that nobody calls. */
.macro function name
    .section .text.\name, "ax", %progbits
    .balign 4
    .type \name, %function
    .thumb_func
\name:
.endm

.macro public_function name
    .global \name
    function \name
.endm

.macro end_function name
    .size \name, . - \name
.endm

/* Saves r4-r11 and lr, in 36 bytes. The listed low registers go below them, at the new sp. */
.macro save_registers below:vararg
    push {r4-r7, lr}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
  .ifb \below
    push {r4-r7}
  .else
    push {\below, r4-r7}
  .endif
.endm

.macro restore_registers_and_return
    pop {r4-r7}
    mov r8, r4
#ifndef MK_RESERVE_R9
    mov r9, r5
#endif
    mov r10, r6
    mov r11, r7
    pop {r4-r7, pc}
.endm
