/* The ladder: xdbladd of pymukummer/kummer.py, in place on V = (P, Q). registers.inc has the
 * register plan and the bounds. Factors common to a point are ignored throughout, signs included.
 *
 * Signs. Both sets of inverse theta constants have the signs (- + + +), so points are kept as
 * (-x, y, z, t), and the constants are positive. If h is half the sum of such a point's elements,
 * subtracting h from each gives its Hadamard transform, again with the first sign changed.
 * That map, `reflect`, is its own inverse. Between steps, both points are kept reflected.
 *
 * The swap. The sum treats P and Q alike, so only the point to be doubled is selected. It is
 * selected by a mask, from both points, into P's place.
 *
 * Constants. They are applied a byte at a time, before the result leaves the registers:
 *
 *   (833, 2499, 1617, 561) = 17 (49, 147, 165 · 147 / 255, 33)
 *   (114,   57,   66, 418) =    (114, 57, 66, 2 · 209)
 */
#include "../select.h"
#if MK_LADDER == MK_BY_AVR

#include "registers.inc"

#define SCALED 6   /* r6-r21: where SCALE leaves its result, and `reflect` its sum */
#define FACTOR 29

/* The frame, from the top of the stack. */
#define MASK 1     /* all ones if Q is to be doubled */
#define BIT 2      /* the last bit of the scalar, as a mask */
#define BITS 3
#define SCALAR 5
#define WRAPPED 7
#define MODE 9     /* which entry was called, as one of these bits or none */
#define IS_ECHOED 0
#define IS_MASKED 1
#define FRAME_SIZE 9

/* --- Small constants --- */

/* Multiplies a tight value by a FACTOR of up to 250, and leaves it tight in SCALED.
 * The top two products go first, so that what
 * they overflow can enter at the bottom. */
.macro SCALE
    mul TOP, FACTOR
    movw r2, r0
    mul TOP-1, FACTOR
    mov TOP-1, r0
    add r2, r1
    adc r3, ZERO
    lsl r2
    rol r3
    lsr r2
    mov TOP, r2

    mul LOW, FACTOR
    movw SCALED, r0
    add SCALED, r3
    adc SCALED+1, ZERO
    .irp i, 1,3,5,7,9,11,13
    .if \i < 13
    mul LOW+\i+1, FACTOR
    movw SCALED+\i+1, r0
    .else
    movw SCALED+14, TOP-1
    .endif
    mul LOW+\i, FACTOR
    add SCALED+\i, r0
    adc SCALED+\i+1, r1
    adc SCALED+\i+2, ZERO
    .endr
.endm

/* Divides a tight value by 255, and leaves it tight.
 * A multiple k q makes it divisible: modulo 255 it is the sum of
 * its bytes and q is -1/2, so k is twice that sum. Then y = 256 y - 255 y gives each byte of the
 * quotient y from the one below. */
.macro DIVIDE_BY_255
    mov r0, LOW
    add r0, LOW+1
    FOR 14, adc r0, LOW+2+BYTE
    adc r0, ZERO
    lsl r0
    adc r0, ZERO
    /* k q = 2^127 k - k, and only the lowest bit of k falls within 16 bytes. */
    clr r1
    bst r0, 0
    bld r1, 7
    eor TOP, r1
    .irp i, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    sbc r0, LOW+\i
    mov LOW+\i, r0
    .endr
.endm

/* --- From loose to tight, in SCALED --- */

ROUTINE scale_by_1617_over_17
    FOLD
    DIVIDE_BY_255
    ldi FACTOR, 165
    SCALE
    FOR 8, movw TOP-1-2*BYTE, SCALED+14-2*BYTE
    ldi FACTOR, 147
    jmp scale_tight

ROUTINE scale_by_418
    CHAIN 8, add, adc, LOW, LOW
    rol MIDDLE
    CHAIN 8, add, adc, HIGH, HIGH
    rol OVER
    ldi FACTOR, 209
    /* falls through */

    .type scale, @function
scale:
    FOLD
scale_tight:
    SCALE
    ret

/* Multiplies by constant / common, which is one byte except for the two cases above. */
.macro SCALE_BY constant, common=1
    .if \constant == 1617
    call scale_by_1617_over_17
    .elseif \constant == 418
    call scale_by_418
    .else
    ldi FACTOR, \constant / \common
    call scale
    .endif
.endm

/* --- From loose to tight, at Z --- */

ROUTINE store_negated
    COMPLEMENT
    FOLD 1
    STORE
    ret

ROUTINE store
    FOLD
    STORE
    ret

/* Loads the plain element at Z as a loose one. */
ROUTINE load
    FOR 16, ldd LOW+BYTE, Z+BYTE
    clr MIDDLE
    clr OVER
    ret

/* --- The Hadamard transform --- */

#define BIAS 48

/* Subtract half their sum from each of the four tight elements at Z, which become plain. */
ROUTINE reflect
    FOR 16, ldd SCALED+BYTE, Z+48+BYTE
/* This entry does the same, when the last element is also in SCALED. */
reflect_loaded:
    clr OVER
    .irp element, 0,16,32
    CHAIN_FROM 16, add, adc, SCALED, Z+\element
    adc OVER, ZERO
    .endr

    /* Halve the sum: its lowest bit is worth 2^126. Then fold h, to a signed top byte of
     * r22 - BIAS, where r22 is from 0 to 127, or to one more. */
    lsr OVER
    FOR 16, ror SCALED+15-BYTE
    sbc r22, r22
    andi r22, 0x40
    subi r22, -BIAS
    add r22, SCALED+15
    adc OVER, ZERO
    lsl r22
    rol OVER
    lsr r22
    mov SCALED+15, r22
    subi SCALED+15, BIAS
    ADD_SMALL 16, SCALED, OVER, ZERO

    /* Where an element's top byte is below r22, add q too: as a borrow, and as bit 127.
     * Either way the difference has a top byte from 45 to 177. */
    .irp element, 0,16,32,48
    ldd r23, Z+\element+15
    cp r23, r22
    sbc r24, r24
    andi r24, 0x80
    eor r23, r24
    .irp i, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14
    ldd r0, Z+\element+\i
    sbc r0, SCALED+\i
    std Z+\element+\i, r0
    .endr
    sbc r23, SCALED+15
    std Z+\element+15, r23
    .endr
    ret

/* --- The step --- */

/* Z is at an element of Q, and moves to that of P. The latter becomes whichever of the two the
 * mask in r24 selects, with its high half also in HALF. The former becomes SCALED. */
ROUTINE select_and_store
    movw Y_PAIR, Z_PAIR
    MOVE Z_PAIR, -64
    .irp i, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    /* HALF overlaps the low bytes of SCALED, so the low half goes through its first register. */
    .set .Lchosen, HALF + (\i & 7) * (\i >> 3)
    ldd .Lchosen, Y+\i
#ifdef MK_COUNTERMEASURES
    /* The masks are r24 and r25. The store comes between p's byte and the chosen one on the bus. */
    ldd r0, Z+\i
    std Y+\i, SCALED+\i
    eor .Lchosen, r0
    mov r1, .Lchosen
    and r1, r24
    eor r0, r1
    and .Lchosen, r25
#else
    std Y+\i, SCALED+\i
    ldd r0, Z+\i
    eor .Lchosen, r0
    and .Lchosen, r24
#endif
    eor .Lchosen, r0
    std Z+\i, .Lchosen
    .endr
    ret

#ifdef MK_COUNTERMEASURES
/* From the frame at Y, loads the caller's two masks into r24 and r25, or else MASK and 0. */
ROUTINE load_masks
    ldd r24, Y+MASK
    clr r25
    ldd r0, Y+MODE
    sbrs r0, IS_MASKED
    ret
    ldd r0, Y+SCALAR
    ldd r29, Y+SCALAR+1
    mov r28, r0
    ld r24, Y
    ldd r0, Y+2             /* the decoy comes between the masks on the bus */
    ldd r25, Y+1
    ret
#endif

/* (p, q) becomes (-s^2, p q) c / 17, where s is the one selected. Z moves from q to p. */
.macro FIRST_HALF c
    movw Y_PAIR, Z_PAIR
    MOVE Y_PAIR, -64
    call mk_avr_product
    SCALE_BY \c, 17
    STACK_TO_Y
#ifdef MK_COUNTERMEASURES
    call load_masks
#else
    ldd r24, Y+MASK
#endif
    call select_and_store
    call mk_avr_minus_square_loaded
    SCALE_BY \c, 17
    STORE SCALED
.endm

.macro SQUARE_AND_SCALE c
    call mk_avr_minus_square
    SCALE_BY \c
    STORE SCALED
.endm

.macro SQUARE_AND_MULTIPLY index
    call mk_avr_minus_square
    call store
    STACK_TO_Y
    ldd r0, Y+WRAPPED
    ldd r29, Y+WRAPPED+1
    mov r28, r0
    .if \index
    adiw Y_PAIR, 16*\index
    .endif
    call mk_avr_product
    call store
.endm

/* Z is at V before and after. */
.macro STEP
    /* V1, V2 = S(V1), M(V1, V2), each times the inverse dual theta constants. */
    MOVE Z_PAIR, 64
    FIRST_HALF 833
    MOVE Z_PAIR, 80
    FIRST_HALF 2499
    MOVE Z_PAIR, 80
    FIRST_HALF 1617
    MOVE Z_PAIR, 80
    FIRST_HALF 561
    MOVE Z_PAIR, -48
    call reflect_loaded

    /* V1 = S(H(V1)), times the inverse theta constants. */
    SQUARE_AND_SCALE 114
    MOVE Z_PAIR, 16
    SQUARE_AND_SCALE 57
    MOVE Z_PAIR, 16
    SQUARE_AND_SCALE 66
    MOVE Z_PAIR, 16
    SQUARE_AND_SCALE 418
    MOVE Z_PAIR, -48
    call reflect_loaded

    /* V2 = S(H(V2)), times (-1, wrapped). */
    MOVE Z_PAIR, 64
    call reflect
    call mk_avr_minus_square
    call store_negated
    .irp index, 0,1,2
    MOVE Z_PAIR, 16
    SQUARE_AND_MULTIPLY \index
    .endr
    MOVE Z_PAIR, -48
    call reflect
    MOVE Z_PAIR, -64
.endm

/* --- The loop --- */

/* Change the sign of the first element of both points. Z is at V before and after. */
ROUTINE negate_both
    .irp move, 64,-64
    call load
    call store_negated
    MOVE Z_PAIR, \move
    .endr
    ret

/* Reflect both points, which may be plain. Z is at V before and after. */
ROUTINE reflect_both
    ldi r29, 8
1:  call load
    call store
    MOVE Z_PAIR, 16
    dec r29
    brne 1b
    .rept 2
    MOVE Z_PAIR, -64
    call reflect
    .endr
    ret

/* Rotate the echo at Y left, and add the bit of the mask in r24 to it. */
ROUTINE echo_swap
    ldd r0, Y+15
    eor r0, r24
    lsl r0
    ldi r25, 16
1:  ld r0, Y
    rol r0
    st Y+, r0
    dec r25
    brne 1b
    ret

/* This entry shares a section with mk_ladder_steps, and continues there. */
    .section .text.mk_ladder_steps, "ax", @progbits
    .global mk_ladder_echoed
    .type mk_ladder_echoed, @function
mk_ladder_echoed:
    ldi r26, 1 << IS_ECHOED
    rjmp .Lladder

#ifdef MK_COUNTERMEASURES
    .global mk_ladder_masked_steps
    .type mk_ladder_masked_steps, @function
mk_ladder_masked_steps:
    ldi r26, 1 << IS_MASKED
    rjmp .Lladder
#endif

/* The ladder takes and gives plain elements. */
EXPORT mk_ladder_steps
    clr r26
.Lladder:
    ENTER
    push r26
    PUSH_PAIR 22
    PUSH_PAIR 20
    PUSH_PAIR 18
    push ZERO
    push ZERO
    movw Z_PAIR, r24
    call negate_both
    call reflect_both

.Lnext_bit:
    STACK_TO_Y
    ldd r24, Y+BITS
    ldd r25, Y+BITS+1
    sbiw r24, 1
    brcc 1f
    rjmp .Lswap_back
1:  std Y+BITS, r24
    std Y+BITS+1, r25
#ifdef MK_COUNTERMEASURES
    ldd r0, Y+MODE
    sbrs r0, IS_MASKED
    rjmp 3f
    movw r16, Z_PAIR
    ldd r24, Y+SCALAR
    ldd r25, Y+SCALAR+1
    clr r1
    call mk_next_swap
    movw Z_PAIR, r16
    clr ZERO
    rjmp mk_ladder_step_begin
    rjmp mk_ladder_step_begin   /* A skip of the first must not lead to a last swap. */
3:
#endif

    /* Bit r25:r24 of the scalar, as a mask in r22. Its position is public. */
    mov r23, r24
    andi r23, 7
    .rept 3
    lsr r25
    ror r24
    .endr
    ldd r22, Y+SCALAR
    add r24, r22
    ldd r22, Y+SCALAR+1
    adc r25, r22
    movw r0, Z_PAIR
    movw Z_PAIR, r24
    ld r22, Z
    movw Z_PAIR, r0
2:  lsr r22
    dec r23
    brpl 2b
    sbc r22, r22

    /* P and Q are left swapped after a 1, so the change of bit selects. */
    ldd r23, Y+BIT
    std Y+BIT, r22
    eor r23, r22
    std Y+MASK, r23

    /* The prover states the loop's invariant at these two labels. */
mk_ladder_step_begin:
    STEP
mk_ladder_step_end:
#if MK_CHECKED
    STACK_TO_Y
    ldd r21, Y+MODE
    ldd r24, Y+MASK
    movw Y_PAIR, Z_PAIR
    MOVE Y_PAIR, 128
    sbrc r21, IS_ECHOED
    call echo_swap
#endif
    rjmp .Lnext_bit

.Lswap_back:
    call reflect_both
    call negate_both
    STACK_TO_Y
    ldd r21, Y+MODE
    ldd r24, Y+BIT
    movw Y_PAIR, Z_PAIR
    MOVE Z_PAIR, 64
    ldi r25, 64
1:  ld r22, Y
    ld r23, Z
    mov r0, r22
    eor r0, r23
    and r0, r24
    eor r22, r0
    eor r23, r0
    st Y+, r22
    st Z+, r23
    dec r25
    brne 1b
    /* The echo is found from where that loop stopped, so it is lost if a skip cuts the loop short. */
    movw Y_PAIR, Z_PAIR
    sbrc r21, IS_ECHOED
    call echo_swap

    FOR FRAME_SIZE, pop r0
    LEAVE

#endif
