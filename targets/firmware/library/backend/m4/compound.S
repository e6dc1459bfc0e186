/* The compound section of backend.h. routine.inc has the register plan, and arithmetic.inc the
 * bounds. */
#include "../select.h"
#if MK_COMPOUND == MK_BY_M4

#include "routine.inc"
#include "arithmetic.inc"

/* The result is tight.
 * The element stays in Y from one square to the next, with the count in Z2. */
function mk_fe_sqr_times
    push {r4-r11, lr}
    mov Z2, r2
    mov Z3, r0
    load Y, r1
mk_square_again:
    multiply X, Y, Y, Z
    reduce_product X, Z, Y0, Y1
    copy Y, X
    subs Z2, Z2, #1
    bne mk_square_again
    store Y, Z3
    pop {r4-r11, pc}
end_function mk_fe_sqr_times

#ifdef MK_FAST

/* The running value is in X or Z, and each product moves it to the other. The macros call its group
 * R, and the other S, with a fifth word in S3. Y keeps the last product's second factor. lr is the
 * address of the slots, which a product overwrites, so it is also at the top of the stack.
 *
 * The assembler keeps track of the rest, and so leaves out every load and reduction that it can. */
#define NONE (-1)
#define PLAIN 0
#define LOOSE 1
#define SIGNED 2 /* loose, after a subtraction */
#define WHOLE_PRODUCT 3

    .set .Lform, PLAIN
    .set .Lis_in_Z, 0
    .set .Lslot_in_R, NONE
    .set .Lslot_in_Y, NONE

.macro on_running_value operation, arguments:vararg
  .if .Lis_in_Z
    \operation Z, X, \arguments
  .else
    \operation X, Z, \arguments
  .endif
.endm

.macro get_slot R, S, a
  .if \a != .Lslot_in_R
    load_words \R, lr, (ELEMENT*\a)
  .endif
    .set .Lslot_in_R, \a
    .set .Lform, PLAIN
.endm

.macro get_factor b
  .if \b != .Lslot_in_Y
    load_words Y, lr, (ELEMENT*\b)
  .endif
    .set .Lslot_in_Y, \b
.endm

.macro multiply_slots R, S, a, b
  .if \a == \b && \a == .Lslot_in_R
    copy Y, \R
    .set .Lslot_in_Y, \a
    multiply \S, Y, Y, \R
  .elseif \a == \b
    get_factor \a
    multiply \S, Y, Y, \R
  .elseif \b == .Lslot_in_R || \a == .Lslot_in_Y
    get_slot \R, \S, \b
    get_factor \a
    multiply \S, \R, Y, \R
  .else
    get_slot \R, \S, \a
    get_factor \b
    multiply \S, \R, Y, \R
  .endif
    .set .Lis_in_Z, 1 - .Lis_in_Z
    .set .Lslot_in_R, NONE
    .set .Lform, WHOLE_PRODUCT
.endm

/* Two words of a sum or a difference. */
.macro combine first, next, low, high, other_low, other_high, reversed
  .if \reversed
    \first \low, \other_low, \low
    \next \high, \other_high, \high
  .else
    \first \low, \low, \other_low
    \next \high, \high, \other_high
  .endif
.endm

/* The carry of a sum, and of a difference, goes into the fifth word. A plain value had none. */
.macro extend_adds fifth, reversed
  .if .Lform == PLAIN
    movs \fifth, #0 /* which keeps the carry */
  .endif
    adc \fifth, \fifth, #0
.endm

.macro extend_subs fifth, reversed
  .if .Lform == PLAIN
    sbc \fifth, \fifth, \fifth
  .elseif \reversed
    mvn \fifth, \fifth
    adc \fifth, \fifth, #0
  .else
    sbc \fifth, \fifth, #0
  .endif
.endm

/* Adds or subtracts a slot. Reversed, it subtracts from the slot. */
.macro apply_slot R, S, first, next, a, reversed=0
  .if .Lform == WHOLE_PRODUCT
    loosen_product \R, \S, \S\()2, \S\()3
    ldr lr, [sp]
  .endif
  .if \a == .Lslot_in_Y
    combine \first, \next, \R\()0, \R\()1, Y0, Y1, \reversed
    combine \next, \next, \R\()2, \R\()3, Y2, Y3, \reversed
  .else
    load_pair \S\()0, \S\()1, lr, (ELEMENT*\a)
    load_pair \S\()2, r12, lr, (ELEMENT*\a+8)
    combine \first, \next, \R\()0, \R\()1, \S\()0, \S\()1, \reversed
    combine \next, \next, \R\()2, \R\()3, \S\()2, r12, \reversed
  .endif
    extend_\first \S\()3, \reversed
    .set .Lslot_in_R, NONE
  .ifc \first, subs
    .set .Lform, SIGNED
  .elseif .Lform != SIGNED
    .set .Lform, LOOSE
  .endif
.endm

.macro put_slot R, S, r, is_stored
  .if .Lform == WHOLE_PRODUCT
    reduce_product \R, \S, \S\()2, \S\()3
    ldr lr, [sp]
  .elseif .Lform == SIGNED
    fold_signed \R, \S\()3, r12
  .elseif .Lform == LOOSE
    fold \R, \S\()3
  .endif
  .if \is_stored
    store_words \R, lr, (ELEMENT*\r)
  .endif
    .set .Lform, PLAIN
    .set .Lslot_in_R, \r
  .if .Lslot_in_Y == \r
    .set .Lslot_in_Y, NONE
  .endif
.endm

#define GET(a) on_running_value get_slot, a;
#define PRODUCT(a, b) on_running_value multiply_slots, a, b;
#define SQUARE(a) PRODUCT(a, a)
#define PLUS(a) on_running_value apply_slot, adds, adcs, a;
#define MINUS(a) on_running_value apply_slot, subs, sbcs, a;
#define TAKE_FROM(a) on_running_value apply_slot, subs, sbcs, a, 1;
#define PUT(r) on_running_value put_slot, r, 1;
#define PASS(r) on_running_value put_slot, r, 0;

/* The slots hold plain values, before and after. */
function mk_comb_add
    push {r0, r4-r11, lr}
    mov lr, r0
#include "comb_add.h"
    add sp, #4
    pop {r4-r11, pc}
end_function mk_comb_add

/* The operations of interpreter.h that mk_arithmetic_steps takes, besides MK_MUL, which is 0. */
#define ADD 1
#define SUB 2
#define SQR 3
#define LOAD 6
#define COPY 7
#define STEP_BYTES 3

/* The slots hold plain values, before and after.
 * r0 is the address of the slots and r1 the next step's. A step's r, a
 * and b go to lr, r3 and r12, and the constants' address waits at the top of the stack. */
function mk_arithmetic_steps
    push {r2, r4-r11, lr}
    b .Lnext_step
.Lmultiply:
    push {r0, r1, lr}
    load_words Y, r12, 0
    load_words X, r3, 0
    multiply Z, X, Y, X
    reduce_product Z, X, X2, X3
    pop {r0, r1, lr}
.Lstore:
    store_words Z, lr, 0
.Lnext_step:
    ldrb r6, [r1]
    ldrb r4, [r1, #1]
    ldrb r5, [r1, #2]
    adds r1, #STEP_BYTES
    and r2, r6, #7
    subs r6, r6, r2
    add lr, r0, r6, lsl #1
    add r3, r0, r4, lsl #4
    add r12, r0, r5, lsl #4
    cmp r2, #ADD
    blo .Lmultiply
    cmp r2, #SUB
    bhi .Lothers
    load_words Z, r3, 0
    load_words Y, r12, 0
    beq .Lsubtract
    chain adds, adcs, Z, Z, Y
    mov r2, #0
    adc r2, r2, r2
    fold Z, r2
    b .Lstore
.Lsubtract:
    chain subs, sbcs, Z, Z, Y
    sbc r2, r2, r2
    fold_signed Z, r2, r3
    b .Lstore

.Lothers:
    cmp r2, #LOAD
    bne 1f
    ldr r3, [sp]
    add r3, r3, r4, lsl #4
.Lcopy:
    load Z, r3
    b .Lstore
1:  add r2, r2, r5, lsl #8
    cmp r2, #COPY /* with any other b, it is a later operation */
    beq .Lcopy
    mov r12, r3
    movw r4, #SQR + (1 << 8) /* a single square */
    cmp r2, r4
    beq .Lmultiply
    subs r0, r1, #STEP_BYTES
    pop {r2, r4-r11, pc}
end_function mk_arithmetic_steps

#endif

#endif
