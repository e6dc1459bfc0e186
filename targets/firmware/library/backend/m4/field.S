/* The field section of backend.h. Every routine takes plain values, and reads all its inputs before
 * it writes. routine.inc has the register plan, and arithmetic.inc the bounds. */
#include "../select.h"
#if MK_FIELD == MK_BY_M4

#include "routine.inc"
#include "arithmetic.inc"

    .global MK_R9_CLASH
MK_R9_CLASH:

/* The result is tight. */
function mk_fe_mul
    push {r0, r4-r11, lr}
    load Z, r1
    load Y, r2
    multiply X, Z, Y, Z
    reduce_product X, Z, Z2, Z3
    ldr r4, [sp], #4
    store X, r4
    pop {r4-r11, pc}
end_function mk_fe_mul

/* The result is tight. */
function mk_fe_sqr
    push {r4-r11, lr}
    mov Z2, r0
    load Y, r1
    multiply X, Y, Y, Z
    reduce_product X, Z, Y0, Y1
    store X, Z2
    pop {r4-r11, pc}
end_function mk_fe_sqr

/* Y = Y plus or minus the element at r2, with the carry in the flag. */
.macro add_or_subtract first, next
    ldm r2, {r1-r3, r12}
    \first Y0, Y0, r1
    \next Y1, Y1, r2
    \next Y2, Y2, r3
    \next Y3, Y3, r12
.endm

/* The result is at most 2^127 + 2. */
function mk_fe_add
    push {r4-r7}
    load Y, r1
    add_or_subtract adds, adcs
    mov r1, #0
    adc r1, r1, r1
    fold Y, r1
    store Y, r0
    pop {r4-r7}
    bx lr
end_function mk_fe_add

/* The result is plain. */
function mk_fe_sub
    push {r4-r7}
    load Y, r1
    add_or_subtract subs, sbcs
    sbc r1, r1, r1
    fold_signed Y, r1, r2
    store Y, r0
    pop {r4-r7}
    bx lr
end_function mk_fe_sub

/* The result is plain. */
function mk_fe_neg
    push {r4-r7}
    load Y, r1
    movs r1, #0
    subs Y0, r1, Y0
  .irp word, Y1, Y2, Y3
    sbcs \word, r1, \word
  .endr
    sbc r1, r1, r1
    fold_signed Y, r1, r2
    store Y, r0
    pop {r4-r7}
    bx lr
end_function mk_fe_neg

/* The result is below 2^127 + 2^112.
 * The factor may be 0, so the words are multiplied by it, not by one less. */
function mk_fe_mul_small
    push {r4-r7}
    load Y, r1
    lsls r1, r2, #1
    umull Y3, r3, Y3, r1
  .irp word, Y0, Y1, Y2
    movs r1, #0
    umaal r1, r3, \word, r2
    mov \word, r1
  .endr
    add Y3, r3, Y3, lsr #1
    store Y, r0
    pop {r4-r7}
    bx lr
end_function mk_fe_mul_small

/* The result is below q.
 * Folding bit 127 leaves x <= 2^127. Then x + 1 reaches bit 127 just when x is q or more,
 * and the result is x + 1 without that bit, or else x. */
function mk_fe_freeze
    push {r4-r7}
    load Y, r1
    lsrs r1, Y3, #31
    bic Y3, Y3, #1 << 31
    adds r1, r1, #1
    adds Y0, Y0, r1
  .irp word, Y1, Y2, Y3
    adcs \word, \word, #0
  .endr
    lsrs r1, Y3, #31
    bic Y3, Y3, #1 << 31
    rsb r1, r1, #1
    subs Y0, Y0, r1
  .irp word, Y1, Y2, Y3
    sbcs \word, \word, #0
  .endr
    store Y, r0
    pop {r4-r7}
    bx lr
end_function mk_fe_freeze

/* Element r of the output at r4 from elements a and b at r5. */
.macro butterfly_half routine, r, a, b
    add r0, r4, #ELEMENT * \r
    add r1, r5, #ELEMENT * \a
    add r2, r5, #ELEMENT * \b
    bl \routine
.endm

/* The result is plain.
 * Nothing that is timed calls this: the ladder has a transform of its own. The frame
 * holds (x + y, z + t, x - y, z - t). */
function mk_hadamard
    push {r4-r6, lr}
    sub sp, #4 * ELEMENT
    mov r6, r0
    mov r4, sp
    mov r5, r1
    butterfly_half mk_fe_add, 0, 0, 1
    butterfly_half mk_fe_add, 1, 2, 3
    butterfly_half mk_fe_sub, 2, 0, 1
    butterfly_half mk_fe_sub, 3, 2, 3
    mov r4, r6
    mov r5, sp
    butterfly_half mk_fe_add, 0, 0, 1
    butterfly_half mk_fe_sub, 1, 0, 1
    butterfly_half mk_fe_add, 2, 2, 3
    butterfly_half mk_fe_sub, 3, 2, 3
    add sp, #4 * ELEMENT
    pop {r4-r6, pc}
end_function mk_hadamard

#endif
