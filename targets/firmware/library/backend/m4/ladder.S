/* The ladder section of backend.h. routine.inc has the register plan, and arithmetic.inc the bounds.
 *
 * A step has two halves. Each is a Hadamard transform H, then products, then small constants, and
 * those constants can be scaled so that only the one for x is negative. So a point is held as
 * (-x, y, z, t), and the sign is never applied. With its offset g = -(-x + y + z + t)/2,
 *
 *   H(x, y, z, t) = 2·(-(-x + g), y + g, z + g, t + g).
 *
 * The factor 2 is only a scale. The first minus sign is dropped too, since every output of H is
 * squared, or multiplied by its like in the other point. The sum of the two points has no constants
 * at the end: it gets its signs from a negated copy of `wrapped`.
 *
 * The points are P, which the last step doubled, and Q. Their sum is symmetric in them, so they are
 * swapped only after H, in registers.
 *
 * Between steps the coordinates are plain, and the offsets are below 2^127. All are in the frame,
 * but for Q's coordinate 3, which is in X, and Q's offset, which is in Y.
 */
#include "../select.h"
#if MK_LADDER == MK_BY_M4

#include "routine.inc"
#include "arithmetic.inc"

/* The frame. */
#define P_OFFSET 0
#define Q_OFFSET ELEMENT
#define P (2*ELEMENT)
#define Q (6*ELEMENT)
#define MINUS_WRAPPED (10*ELEMENT)
#define LAST_BIT (13*ELEMENT) /* as a mask */
#define SWAP_MASK (LAST_BIT+4)
#ifdef MK_COUNTERMEASURES
#define MASKS (SWAP_MASK+8) /* the address of two masks: the caller's, or SWAP_MASK and a 0 */
#define OUTPUT (MASKS+4)
#else
#define OUTPUT (SWAP_MASK+4)
#endif
#define SCALAR (OUTPUT+4)
#define BITS_LEFT (SCALAR+4)
#define FRAME (BITS_LEFT+4)
#define ECHO (FRAME+32) /* its address, or 0; it lies above the saved registers */

/* A part of the step that recurs. The fast profile repeats it, and the small one calls it. */
.macro run part
#ifdef MK_FAST
    \part
#else
    bl ladder_\part
#endif
.endm

.macro define_part part
#ifndef MK_FAST
local_function ladder_\part
    push {lr}
    \part
    pop {pc}
end_function ladder_\part
#endif
.endm

/* Y = the offset of a point that has one coordinate in X, which stays, and three at r12. */
.macro sum_and_halve
    ldm r12!, {Y0-Z3}
    chain adds, adcs, Y, Y, X
    sbc lr, lr, lr /* the carry less 1, which the next carry makes up for */
    chain adds, adcs, Y, Y, Z
    adc lr, lr, #1
    load Z, r12
    chain adds, adcs, Y, Y, Z
    adc lr, lr, #0
    fold Y, lr
    /* The sum is at most 2^127 + 6, so if bit 127 is set, word 0 has room for it. */
    add Y0, Y0, Y3, lsr #31
    /* On 127 bits, halving is a rotation and negating is a complement. */
    bfi Y3, Y0, #31, #1
    mvns Y3, Y3, lsr #1
    mvns Y2, Y2, rrx
    mvns Y1, Y1, rrx
    mvn Y0, Y0, rrx
    bic Y3, Y3, #1 << 31
.endm
    define_part sum_and_halve

.macro find_offset others
    add r12, sp, #\others
    run sum_and_halve
.endm

/* R = the coordinate in X plus the offset in G. X's bit 127 enters as the first carry, so that two
 * numbers below 2^127 are added, and the result is plain. */
.macro transform R, G
    lsls X3, X3, #1
    adcs \R\()0, \G\()0, X0
    adcs \R\()1, \G\()1, X1
    adcs \R\()2, \G\()2, X2
    adc \R\()3, \G\()3, X3, lsr #1
.endm

/* R = coordinate i of H(point), with the point's offset in R. */
.macro load_transformed R, point, i
    load_words X, sp, (\point+ELEMENT*\i)
    transform \R, \R
.endm

/* Exchanges Y and Z if the mask in r12 is set, and multiplies them, to a loose value in X and Z3.
 * The first UMLALs are here for their low words: they add the difference times 1 and times -1. */
.macro swap_and_multiply
#ifdef MK_COUNTERMEASURES
    /* r12 is the address of two masks, and the bits that each of them picks are exchanged. */
    ldr X0, [r12]
    ldr X2, [sp] /* so that one mask does not follow the other on the bus */
    ldr X1, [r12, #4]
  .irp word, 0, 1, 2, 3
    eor X2, Y\word, Z\word
    and X3, X2, X0
    eor Y\word, Y\word, X3
    eor Z\word, Z\word, X3
    and X2, X2, X1
    eor Y\word, Y\word, X2
    eor Z\word, Z\word, X2
  .endr
#else
    lsr X1, r12, #31
  .irp word, 0, 1, 2, 3
    sub X2, Z\word, Y\word
    umlal Y\word, X3, X2, X1
    umlal Z\word, X2, X2, r12
  .endr
#endif
    multiply X, Z, Y, Z
    loosen_product X, Z, Z2, Z3
.endm
    define_part swap_and_multiply

/* A loose X is multiplied by a small k in two stages, and comes out tight. As in reduce_product,
 * the top word goes first, times 2k, which is in Z2. */
.macro scale_top_word fifth
    umull X3, Z0, X3, Z2
    umlal Z0, Z1, \fifth, Z2 /* only for its low word */
.endm

/* The others are multiplied by k - 1, which is in Z3, since UMAAL adds them once more. */
.macro scale_low_words
  .irp word, X0, X1, X2
    umaal \word, Z0, \word, Z3
  .endr
    add X3, Z0, X3, lsr #1
.endm

/* X = k·Y². */
.macro square_and_scale
    multiply X, Y, Y, Z
    loosen_product X, Z, Y0, Y1
    scale_top_word Y1
    scale_low_words
.endm
    define_part square_and_scale

/* From Z, which is coordinate i of H(Q), and P's offset in Y. With u the coordinate of the point to
 * double and v the other's, Q gets k·u·v, and X gets k·u² for P. */
.macro first_half i, k
#ifdef MK_COUNTERMEASURES
    ldr r12, [sp, #MASKS]
#else
    ldr r12, [sp, #SWAP_MASK]
#endif
    load_transformed Y, P, \i
    run swap_and_multiply
    movw Z2, #2 * \k
    scale_top_word Z3
    movw Z3, #\k - 1
    scale_low_words
    store_words X, sp, (Q+ELEMENT*\i)
    run square_and_scale
.endm

.macro finish_double k
    movw Z2, #2 * \k
    movw Z3, #\k - 1
    run square_and_scale
.endm

/* X = Y² times the element at X2. */
.macro square_and_multiply
    multiply Z, Y, Y, X
    reduce_product Z, X, Y0, Y1
    load Y, X2
    multiply X, Z, Y, Z
    reduce_product X, Z, Z2, Z3
.endm
    define_part square_and_multiply

/* X = Y², times -wrapped for all coordinates but the first. */
.macro finish_sum i
  .if \i == 0
    multiply X, Y, Y, Z
    reduce_product X, Z, Z2, Z3
  .else
    add X2, sp, #MINUS_WRAPPED + ELEMENT * (\i - 1)
    run square_and_multiply
  .endif
.endm

/* Stores X as P's coordinate i, and gets ready for first_half of the one below. */
.macro move_down i
    store_words X, sp, (P+ELEMENT*\i)
    load_words Y, sp, P_OFFSET
    load_words Z, sp, Q_OFFSET
    load_transformed Z, Q, (\i-1)
.endm

/* Stores X as coordinate i of a point, and transforms the one above into Y. */
.macro move_up point, offset, i
    store_words X, sp, (\point+ELEMENT*\i)
    load_words X, sp, (\point+ELEMENT*(\i+1))
    load_words Y, sp, \offset
    transform Y, Y
.endm

/* Finds and saves a point's offset, with coordinate 0 in X and the others at r12, and transforms
 * that coordinate into Y. */
.macro begin_second_half offset
    run sum_and_halve
    store_words Y, sp, \offset
    transform Y, Y
.endm

/* Algorithm 6. The constants are 1/(A : B : C : D) and -1/(a : b : c : d), but for x's sign. Each
 * half starts with the coordinate that the one before left in X. */
.macro step
    store_words Y, sp, Q_OFFSET
    transform Z, Y
    load_words Y, sp, P_OFFSET
    first_half 3, 561
    move_down 3
    first_half 2, 1617
    move_down 2
    first_half 1, 2499
    move_down 1
    first_half 0, 833

    add r12, sp, #P + ELEMENT
    begin_second_half P_OFFSET
    finish_double 114
    move_up P, P_OFFSET, 0
    finish_double 57
    move_up P, P_OFFSET, 1
    finish_double 66
    move_up P, P_OFFSET, 2
    finish_double 418
    add r12, sp, #P
    store_words X, sp, (P+3*ELEMENT)
    run sum_and_halve
    store_words Y, sp, P_OFFSET

    add r12, sp, #Q + ELEMENT
    load_words X, sp, Q
    begin_second_half Q_OFFSET
    finish_sum 0
    move_up Q, Q_OFFSET, 0
    finish_sum 1
    move_up Q, Q_OFFSET, 1
    finish_sum 2
    move_up Q, Q_OFFSET, 2
    finish_sum 3
    find_offset Q
.endm

.macro negate_in_frame element
    add r0, sp, #\element
    mov r1, r0
    bl mk_fe_neg
.endm

/* Copies V, at r0, and `wrapped`, at r1, into the frame, and gives them their signs. */
.macro enter
    add r2, sp, #P
  .rept 4
    ldm r0!, {r4-r11}
    stm r2!, {r4-r11}
  .endr
  .rept 2
    ldm r1!, {r3-r8}
    stm r2!, {r3-r8}
  .endr
  .irp element, P, Q, MINUS_WRAPPED, (MINUS_WRAPPED+ELEMENT), (MINUS_WRAPPED+2*ELEMENT)
    negate_in_frame \element
  .endr
    load_words X, sp, (P+3*ELEMENT)
    find_offset P
    store_words Y, sp, P_OFFSET
    load_words X, sp, (Q+3*ELEMENT)
    find_offset Q
.endm

/* Rotates the echo at r12 left, and adds the bit of the mask in lr to it. It overwrites Z. */
.macro echo_swap
    ldm r12, {Z0-Z3}
    eor lr, lr, Z3
    lsls lr, lr, #1
    chain adcs, adcs, Z, Z, Z
    stm r12, {Z0-Z3}
.endm

/* Gives the points back, exchanged if the last bit was set. */
.macro leave
    store_words X, sp, (Q+3*ELEMENT)
    negate_in_frame P
    negate_in_frame Q
    ldr r0, [sp, #OUTPUT]
    ldr r1, [sp, #LAST_BIT]
    add r2, sp, #P
    add r3, sp, #Q
1:  ldr r5, [r2, #Q - P]
    ldm r2!, {r4}
    subs r6, r5, r4
    ands r6, r6, r1
    adds r4, r4, r6
    subs r5, r5, r6
    str r5, [r0, #Q - P]
    stm r0!, {r4}
    cmp r2, r3
    bne 1b
    ldr r12, [sp, #ECHO]
    cmp r12, #0
    beq 2f
    mov lr, r1
    echo_swap
2:
.endm

/* It shares a section with mk_ladder_steps, and goes on there. */
    .section .text.mk_ladder_steps, "ax", %progbits
    .global mk_ladder_echoed
    .type mk_ladder_echoed, %function
    .thumb_func
mk_ladder_echoed:
    add r12, r0, #8 * ELEMENT
    b .Lladder
end_function mk_ladder_echoed

#ifdef MK_COUNTERMEASURES
    .global mk_ladder_masked_steps
    .type mk_ladder_masked_steps, %function
    .thumb_func
mk_ladder_masked_steps:
    mov r12, #0
    push {r0, r2-r12, lr}
    sub sp, #OUTPUT
    b .Lhas_masks
end_function mk_ladder_masked_steps
#endif

/* The ladder takes and gives plain values. */
function mk_ladder_steps
    mov r12, #0
.Lladder:
    push {r0, r2-r12, lr}
    sub sp, #OUTPUT
#ifdef MK_COUNTERMEASURES
    movs r2, #0
    str r2, [sp, #SWAP_MASK + 4]
    add r2, sp, #SWAP_MASK
.Lhas_masks:
    str r2, [sp, #MASKS]
#endif
    enter
    mov Z0, #0
    str Z0, [sp, #LAST_BIT]
    ldrd Z0, Z1, [sp, #SCALAR]
    sub Z1, Z1, #1

    /* Z0 is the scalar's address, and Z1 the number of the next bit. */
.Lnext_bit:
    str Z1, [sp, #BITS_LEFT]
#ifdef MK_COUNTERMEASURES
    ldr Z2, [sp, #MASKS]
    cmp Z0, Z2
    bne 1f
    push {X0-X3, r12} /* r12 keeps the stack aligned */
    mov r0, Z0
    bl mk_next_swap
    pop {X0-X3, r12}
    b mk_ladder_step_begin
    b mk_ladder_step_begin /* A skip of the first must not lead to a last swap. */
1:
#endif
    lsr Z2, Z1, #3
    ldrb Z2, [Z0, Z2]
    and Z1, Z1, #7
    lsr Z2, Z2, Z1
    sbfx Z2, Z2, #0, #1
    ldr Z3, [sp, #LAST_BIT]
    eor Z3, Z3, Z2
    strd Z2, Z3, [sp, #LAST_BIT]
mk_ladder_step_begin:
    step
mk_ladder_step_end:
#if MK_CHECKED
    ldr r12, [sp, #ECHO]
    cmp r12, #0
    beq 1f
    ldr lr, [sp, #SWAP_MASK]
    echo_swap
1:
#endif
    ldrd Z0, Z1, [sp, #SCALAR]
    subs Z1, Z1, #1
    bhs .Lnext_bit

    leave
    add sp, #FRAME
    pop {r4-r12, pc}
end_function mk_ladder_steps

#endif
