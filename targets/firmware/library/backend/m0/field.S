/* The field section of backend.h. Every routine takes any values below 2^128, and reads all its
 * inputs before it writes. The comment above each bounds its result, and `fold` in linear.inc
 * reduces modulo q. The register plan of the products is in product.inc. */
#include "../select.h"
#if MK_FIELD == MK_BY_M0

#include "routine.inc"
#include "linear.inc"
#include "product.inc"

#ifndef MK_RESERVE_R9
    .global MK_R9_CLASH
MK_R9_CLASH:
#endif

/* At most 2^127 + 4. */
public_function mk_fe_mul
    save_registers r0
    movs r7, r2
    ldm r1, {r0-r3}
    movs r6, r0
    unpack
    multiply
    fold r7
    pop {r4}
    stm r4!, {r0-r3}
    restore_registers_and_return
end_function mk_fe_mul

/* At most 2^127 + 22. */
public_function mk_fe_sqr
    save_registers r0
    ldm r1, {r0-r3}
    movs r6, r0
    unpack
    square
    fold r7
    pop {r4}
    stm r4!, {r0-r3}
    restore_registers_and_return
end_function mk_fe_sqr

/* (r1, r3-r5) = the element at r1, plus or minus the one at r2, with the carry in the flag. */
.macro add_or_subtract first, next
    ldm r1, {r1, r3-r5}
    ldm r2!, {r6}
    \first r1, r1, r6
    ldm r2!, {r6}
    \next r3, r3, r6
    ldm r2, {r2, r6}
    \next r4, r4, r2
    \next r5, r5, r6
.endm

/* At most 2^127 + 2. */
public_function mk_fe_add
    push {r4-r6}
    add_or_subtract adds, adcs
    take_carry r2
    fold r2, r1, r1, r3, r4, r5
    stm r0!, {r1, r3-r5}
    pop {r4-r6}
    bx lr
end_function mk_fe_add

/* Below 2^128. */
public_function mk_fe_sub
    push {r4-r6}
    add_or_subtract subs, sbcs
    sbcs r2, r2, r2
    fold_signed r2, r1, r3, r4, r5
    stm r0!, {r1, r3-r5}
    pop {r4-r6}
    bx lr
end_function mk_fe_sub

/* Below 2^128. */
public_function mk_fe_neg
    push {r4-r6}
    ldm r1, {r1, r3-r5}
    negs r1, r1
  .irp word, r3, r4, r5
    mvns \word, \word
  .endr
    movs r2, #0
  .irp word, r3, r4, r5
    adcs \word, \word, r2
  .endr
    sbcs r2, r2, r2
    fold_signed r2, r1, r3, r4, r5
    stm r0!, {r1, r3-r5}
    pop {r4-r6}
    bx lr
end_function mk_fe_neg

/* word = word·r2 + r7 + the flag. The high half goes on in r7 and the flag. */
.macro small_word word
    uxth r6, \word
    muls r6, r2, r6
    adcs r6, r6, r7
    lsrs \word, \word, #16
    muls \word, r2, \word
    lsrs r7, \word, #16
    lsls \word, \word, #16
    adds \word, \word, r6
.endm

/* Below 2^127 + 2^17. */
public_function mk_fe_mul_small
    push {r4-r7}
    ldm r1, {r1, r3-r5}
    movs r7, #0
    adds r7, r7, r7
  .irp word, r1, r3, r4, r5
    small_word \word
  .endr
    movs r6, #0
    adcs r7, r7, r6
    fold r7, r1, r1, r3, r4, r5
    stm r0!, {r1, r3-r5}
    pop {r4-r7}
    bx lr
end_function mk_fe_mul_small

/* The result is below q.
 * One fold leaves x <= 2^127. Then x + 1 reaches bit 127 just when x is q or more, and the
 * result is x + 1 without that bit, or else x. */
public_function mk_fe_freeze
    push {r4, r5}
    ldm r1, {r1, r3-r5}
    lsrs r2, r5, #31
    lsls r5, r5, #1
    lsrs r5, r5, #1
    adds r2, #1
    adds r1, r1, r2
    movs r2, #0
  .irp word, r3, r4, r5
    adcs \word, \word, r2
  .endr
    lsls r5, r5, #1
  .irp word, r1, r3, r4
    sbcs \word, \word, r2
  .endr
    sbcs r2, r2, r2
    adds r5, r5, r2
    lsrs r5, r5, #1
    stm r0!, {r1, r3-r5}
    pop {r4, r5}
    bx lr
end_function mk_fe_freeze

/* Between the two stages of mk_hadamard, an element has a fifth, signed word. */
#define WIDE 20

/* Stores the sum or difference of inputs 2·pair and 2·pair + 1, which are at lr, in a slot. */
.macro first_stage first, next, pair, slot
    mov r7, lr
    adds r7, #2 * ELEMENT * \pair
    ldm r7, {r0-r7}
    \first r0, r0, r4
    \next r1, r1, r5
    \next r2, r2, r6
    \next r3, r3, r7
    movs r4, #0
    \next r4, r4, r4
    add r5, sp, #WIDE * \slot
    stm r5!, {r0-r4}
.endm

/* Appends the sum or difference of a slot and the next one to the output at r12. */
.macro second_stage first, next, slot
    add r7, sp, #WIDE * \slot
    ldm r7!, {r0-r6}
    \first r0, r0, r5
    \next r1, r1, r6
    ldm r7, {r5-r7}
    \next r2, r2, r5
    \next r3, r3, r6
    \next r4, r4, r7
    fold_signed r4, r0, r1, r2, r3
    mov r4, r12
    stm r4!, {r0-r3}
    mov r12, r4
.endm

/* Each below 2^128. */
public_function mk_hadamard
    push {r4-r7, lr}
    sub sp, #4 * WIDE
    mov r12, r0
    mov lr, r1
  .irp pair, 0, 1
    first_stage adds, adcs, \pair, \pair
    first_stage subs, sbcs, \pair, (\pair+2)
  .endr
  .irp slot, 0, 2
    second_stage adds, adcs, \slot
    second_stage subs, sbcs, \slot
  .endr
    add sp, #4 * WIDE
    pop {r4-r7, pc}
end_function mk_hadamard

#endif
