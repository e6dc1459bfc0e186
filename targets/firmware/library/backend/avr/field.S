/* The field, behind the C calling convention. Every routine takes plain elements.
 * registers.inc has the register plan and the bounds, and product.S the multiplications. */
#include "../select.h"
#if MK_FIELD == MK_BY_AVR

#include "registers.inc"

/* Gives a tight element. */
EXPORT mk_fe_mul
    ENTER
    PUSH_PAIR 24
    movw Y_PAIR, r22
    movw Z_PAIR, r20
    call mk_avr_product
    FOLD
    POP_PAIR Z_PAIR
    STORE
    LEAVE

/* Gives a tight element. */
EXPORT mk_fe_sqr
    ENTER
    PUSH_PAIR 24
    movw Z_PAIR, r22
    call mk_avr_minus_square
    COMPLEMENT
    FOLD 1
    POP_PAIR Z_PAIR
    STORE
    LEAVE

/* --- Sums, in the registers that C does not expect back, and Y --- */

#define CHUNK 18   /* five bytes */
#define LAST 23    /* the top byte */
#define FOLDED 24  /* the multiple of 2^127 that moves to the bottom; r1 is its sign */
#define STASH 25   /* the carry of the chain that is waiting */

/* The top bytes go first and leave one from 2 to 129. Two chains then run up to it, in turns:
 * a ± b, and the addition of FOLDED. The result's top byte is at most 131. */
.macro SUM first, rest
    PUSH_PAIR Y_PAIR
    movw r26, r24
    movw Y_PAIR, r22
    movw Z_PAIR, r20
    ldd LAST, Y+15
    ldd r0, Z+15
    clr FOLDED
    \first LAST, r0
    \rest FOLDED, r1
    subi LAST, 2
    sbc FOLDED, r1
    lsl LAST
    rol FOLDED
    sbc r1, r1
    lsr LAST
    subi LAST, -2

    .irp at, 0,5,10
    FOR 5, ldd CHUNK+BYTE, Y+\at+BYTE
    .if \at == 0
    CHAIN_FROM 5, \first, \rest, CHUNK, Z+0
    ror STASH
    ADD_SMALL 5, CHUNK, FOLDED, r1
    .else
    CHAIN_FROM 5, \rest, \rest, CHUNK, Z+\at
    ror STASH
    CHAIN 5, adc, adc, CHUNK, 1, 0
    .endif
    FOR 5, st X+, CHUNK+BYTE
    .if \at < 10
    rol STASH
    .endif
    .endr

    adc LAST, r1
    clr r1
    rol STASH
    \rest LAST, r1
    st X, LAST
    POP_PAIR Y_PAIR
    ret
.endm

EXPORT mk_fe_add
    SUM add, adc

EXPORT mk_fe_sub
    SUM sub, sbc

/* --- The rest is seldom called, and is written to be small --- */

/* An element on the stack, for as long as a routine lasts: zero at first, and at Y. */
.macro PUSH_ELEMENT
    PUSH_PAIR Y_PAIR
    FOR 16, push r1
    STACK_TO_Y
    adiw Y_PAIR, 1
.endm

.macro POP_ELEMENT
    FOR 16, pop r0
    POP_PAIR Y_PAIR
.endm

/* As 0 - a. */
EXPORT mk_fe_neg
    PUSH_ELEMENT
    movw r20, r22
    movw r22, Y_PAIR
    call mk_fe_sub
    POP_ELEMENT
    ret

/* Drop bit 127 of the element at Z, add r21:r20:r19 extended with r22, and write the sum at
 * r25:r24. Its top byte is also left in r23. */
ROUTINE add_below_bit_127
    movw r26, r24
    ldi r18, 15
    clc
1:  ld r0, Z+
    adc r0, r19
    st X+, r0
    mov r19, r20
    mov r20, r21
    mov r21, r22
    dec r18
    brne 1b
    ld r23, Z
    andi r23, 0x7f
    adc r23, r22
    st X, r23
    ret

/* The result is below 2^127 + 2^17. */
EXPORT mk_fe_mul_small
    movw r26, r24
    movw Z_PAIR, r22
    movw r22, r20
    ldi r18, 16
    clr r19                 /* r20:r19 is what the bytes so far carry */
    clr r20
1:  ld r21, Z+
    mul r21, r22
    add r0, r19
    adc r1, r20
    clr r20
    rol r20
    st X+, r0
    mov r19, r1
    mul r21, r23
    add r19, r0
    adc r20, r1
    dec r18
    brne 1b
    clr r1

    movw Z_PAIR, r24
    ldd r0, Z+15
    clr r21
    clr r22
    lsl r0
    rol r19
    rol r20
    rol r21
    jmp add_below_bit_127

/* Fold bit 127 and add 1. That reaches 2^127 just when q has to go; otherwise take the 1 back. */
EXPORT mk_fe_freeze
    movw Z_PAIR, r22
    ldd r0, Z+15
    ldi r19, 1
    lsl r0
    adc r19, r1
    clr r20
    clr r21
    clr r22
    call add_below_bit_127
    cpi r23, 0x80
    .irp n, 19,20,21,22
    sbc \n, \n
    .endr
    movw Z_PAIR, r24
    jmp add_below_bit_127

/* Point `pair` at element `index` of the array at `base`. */
.macro POINT pair, base, index
    movw \pair, \base
    .if \index
    MOVE \pair, 16*\index
    .endif
.endm

/* Each operand is an array and an index. */
.macro APPLY routine, r, i, a, j, b, k
    POINT 24, \r, \i
    POINT 22, \a, \j
    POINT 20, \b, \k
    call \routine
.endm

#define OUT 14
#define IN 16
#define KEPT Y_PAIR

/* Eight sums, in an order that lets r be a. */
EXPORT mk_hadamard
    PUSH_PAIR OUT
    PUSH_PAIR IN
    PUSH_ELEMENT
    movw OUT, r24
    movw IN, r22
    APPLY mk_fe_add, KEPT,0, IN,0, IN,1
    APPLY mk_fe_sub, OUT,1, IN,0, IN,1
    APPLY mk_fe_add, OUT,0, IN,2, IN,3
    APPLY mk_fe_sub, OUT,3, IN,2, IN,3
    APPLY mk_fe_add, OUT,2, OUT,1, OUT,3
    APPLY mk_fe_sub, OUT,3, OUT,1, OUT,3
    APPLY mk_fe_sub, OUT,1, KEPT,0, OUT,0
    APPLY mk_fe_add, OUT,0, KEPT,0, OUT,0
    POP_ELEMENT
    POP_PAIR IN
    POP_PAIR OUT
    ret

#endif
