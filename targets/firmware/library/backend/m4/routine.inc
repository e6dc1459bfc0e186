/* The register plan, and how a routine begins and ends. GNU as and LLVM both accept these macros.
 *
 * Twelve registers form three groups, each of which holds an element, lowest word first:
 *
 *   X   r0-r3      Y   r4-r7      Z   r8-r11
 *
 * The macros take groups by name. r12 and lr are temporaries. The FPU is never used.
 */
    .syntax unified
    .thumb

.macro name_group group, first, second, third, fourth
\group\()0 .req \first
\group\()1 .req \second
\group\()2 .req \third
\group\()3 .req \fourth
.endm

    name_group X, r0, r1, r2, r3
    name_group Y, r4, r5, r6, r7
    name_group Z, r8, r9, r10, r11

#define ELEMENT 16

/* Single loads in a row take a cycle each after the first, and so does every single store. LDRD and
 * STRD take three cycles, but are smaller. */
.macro load_pair first, second, base, offset
    ldr \first, [\base, #\offset]
    ldr \second, [\base, #\offset + 4]
.endm

.macro store_pair first, second, base, offset
    str \first, [\base, #\offset]
    str \second, [\base, #\offset + 4]
.endm

.macro load_words group, base, offset
    load_pair \group\()0, \group\()1, \base, \offset
    load_pair \group\()2, \group\()3, \base, (\offset+8)
.endm

.macro store_words group, base, offset
    store_pair \group\()0, \group\()1, \base, \offset
    store_pair \group\()2, \group\()3, \base, (\offset+8)
.endm

/* These take a cycle more, and a quarter of the flash. */
.macro load group, base
    ldm \base, {\group\()0-\group\()3}
.endm

.macro store group, base
    stm \base, {\group\()0-\group\()3}
.endm

.macro copy to, from
  .irp word, 0, 1, 2, 3
    mov \to\word, \from\word
  .endr
.endm

/* A section of its own lets the linker drop a routine that nobody calls. */
.macro local_function name
    .section .text.\name, "ax", %progbits
    .balign 4
    .type \name, %function
    .thumb_func
\name:
.endm

.macro function name
    .global \name
    local_function \name
.endm

.macro end_function name
    .size \name, . - \name
.endm
