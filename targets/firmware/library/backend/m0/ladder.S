/* The ladder section of backend.h.
 *
 * A step has two halves. Each is a Hadamard transform H, then products, then small constants, and
 * those constants can be scaled so that only the one for x is negative. So a point is held as
 * (-x, y, z, t), all tight (see linear.inc), and the sign is never applied. With h half their sum,
 *
 *   H(x, y, z, t) = 2·(-(-x - h), y - h, z - h, t - h).
 *
 * The factor 2 is only a scale. The first minus sign is dropped too, since every output of H is
 * squared, or multiplied by the same output for the other point. That leaves one `half_sum` for
 * each point, and one subtraction on the way into each product. The sum of the two points has no
 * constants at the end: it gets its signs from a negated copy of `wrapped`.
 *
 * The points are P, which the last step doubled, and Q. Their sum is symmetric in them, so they are
 * swapped only after H, in registers, by a mask. They live in the frame, where addresses are cheap,
 * and meanwhile V serves as work space. The register plan of the products is in product.inc.
 */
#include "../select.h"
#if MK_LADDER == MK_BY_M0

#include "routine.inc"
#include "linear.inc"
#include "product.inc"

/* The frame. A point is four coordinates and their half sum. */
#define POINT (5*ELEMENT)
#define P 0
#define Q POINT
#define SWAP_MASK (2*POINT)
#ifdef MK_COUNTERMEASURES
#define MASKS (SWAP_MASK + 8) /* the address of two masks: the caller's, or SWAP_MASK and a 0 */
#define ECHO (MASKS + 4)
#else
#define ECHO (SWAP_MASK + 4)
#endif
#define WORK (ECHO + 4) /* the address of V; ECHO has the echo's, or 0 */
#define FRAME (WORK + 4)

/* The work space. It begins with -wrapped. */
#define SCALAR (3*ELEMENT)
#define BITS_LEFT (SCALAR + 4)
#define LAST_BIT (BITS_LEFT + 4) /* as a mask */

/* Where word 1 of v waits, in the routine below. */
#ifdef MK_RESERVE_R9
#define V1 IN_MEMORY
#else
#define V1 r9
#endif

/* Exchanges word n of u and of v if the mask r6 is set: u's goes to `to`, and v's to memory. */
.macro swap_word n, to, u, v
  .ifc \v, IN_MEMORY
    ldr r4, [r7, #4 * \n]
  .else
    mov r4, \v
  .endif
    subs r5, r4, \u
    ands r5, r5, r6
    adds \to, \u, r5
    subs r4, r4, r5
    str r4, [r7, #4 * \n]
.endm

/* With MK_COUNTERMEASURES: exchanges the bits of word n of u and of v that the mask r6 picks. The
 * first pass leaves v's word where it was, and the second leaves it in memory. */
.macro exchange_bits pass, n, u, v
  .ifc \v, IN_MEMORY
    ldr r4, [r7, #4 * \n]
  .else
    mov r4, \v
  .endif
    movs r5, r4
    eors r5, r5, \u
    ands r5, r5, r6
    eors \u, \u, r5
    eors r4, r4, r5
  .ifc \v, IN_MEMORY
    str r4, [r7, #4 * \n]
  .elseif \pass
    str r4, [r7, #4 * \n]
  .else
    mov \v, r4
  .endif
.endm

/* The three routines below take any u in r0-r3, give a tight result there, and keep no register. */

/* Swaps u and the element v in r8-r11 by the mask. Gives u²·r6, and stores u·v·r6 at r7. */
function ladder_multiply_and_square
    push {r6, lr}
#ifdef MK_COUNTERMEASURES
  .irp pass, 0, 1
    ldr r6, [sp, #8 + MASKS] /* which also comes between the masks, in r6 and on the bus */
    ldr r6, [r6, #4 * \pass]
    exchange_bits \pass, 3, r3, r11
    exchange_bits \pass, 2, r2, r10
    exchange_bits \pass, 1, r1, V1
    exchange_bits \pass, 0, r0, r8
  .endr
    movs r6, r0
#else
    ldr r6, [sp, #8 + SWAP_MASK]
    swap_word 3, r3, r3, r11
    swap_word 2, r2, r2, r10
    swap_word 1, r1, r1, V1
    swap_word 0, r6, r0, r8
#endif
    unpack
    push {r6, r7}
    multiply 8
    ldr r6, [sp, #8 + SPILL]
    scale
    pop {r6, r7}
    stm r7!, {r0-r3}
    square
    pop {r6}
    scale
    pop {pc}
end_function ladder_multiply_and_square

/* u²·r6 */
function ladder_square_and_scale
    push {r6, lr}
    movs r6, r0
    unpack
    square
    pop {r6}
    scale
    pop {pc}
end_function ladder_square_and_scale

/* u² times the element at r7, or u² alone if r7 is 0. */
function ladder_square_and_multiply
    push {r7, lr}
    movs r6, r0
    unpack
    square
    fold r7, r6
    pop {r7}
    cmp r7, #0
    bne 1f
    movs r0, r6
    pop {pc}
1:  unpack
    multiply
    fold r7
    pop {pc}
end_function ladder_square_and_multiply

.macro address to, point, i
    add \to, sp, #\point + ELEMENT * \i
.endm

.macro constant value
  .if \value < 256
    movs r6, #\value
  .else
    movs r6, #\value / 16
    lsls r6, r6, #4
    adds r6, #\value % 16
  .endif
.endm

/* r0-r3 = coordinate i of H(point). */
.macro transformed point, i
    address r0, \point, \i
    address r7, \point, 4
    less_half_sum
.endm

/* Stores r0-r3 as coordinate i. Coordinate 0 comes last, and completes the point. */
.macro store point, i
    address r7, \point, \i
    stm r7!, {r0-r3}
  .if \i == 0
    half_sum
  .endif
.endm

/* With u from H(P) and v from H(Q), or the reverse, P gets u²·k and Q gets u·v·k. */
.macro first_half i, k
    transformed Q, \i
    mov r8, r0
#ifdef MK_RESERVE_R9
    str r1, [sp, #Q + ELEMENT * \i + 4]
#else
    mov r9, r1
#endif
    mov r10, r2
    mov r11, r3
    transformed P, \i
    constant \k
    address r7, Q, \i
    bl ladder_multiply_and_square
    store P, \i
.endm

.macro finish_double i, k
    transformed P, \i
    constant \k
    bl ladder_square_and_scale
    store P, \i
.endm

.macro finish_sum i
    transformed Q, \i
  .if \i == 0
    movs r7, #0
  .else
    ldr r7, [sp, #WORK]
   .if \i > 1
    adds r7, #ELEMENT * (\i - 1)
   .endif
  .endif
    bl ladder_square_and_multiply
    store Q, \i
.endm

/* Completes a point whose coordinates are all at r7 already. */
.macro complete
    ldm r7!, {r0-r3}
    half_sum
.endm

/* Algorithm 6. The constants are 1/(A : B : C : D) and -1/(a : b : c : d), but for x's sign. */
.macro step
    first_half 3, 561
    first_half 2, 1617
    first_half 1, 2499
    first_half 0, 833
    address r7, Q, 0
    complete

    finish_double 3, 418
    finish_double 2, 66
    finish_double 1, 57
    finish_double 0, 114

  .irp i, 3, 2, 1, 0
    finish_sum \i
  .endr
.endm

/* Applies a routine of field.S to `count` elements from r5 to r4, and moves both past them. */
.macro each routine, count
    movs r6, #\count
2:  movs r0, r4
    movs r1, r5
    bl \routine
    adds r4, #ELEMENT
    adds r5, #ELEMENT
    subs r6, #1
    bne 2b
.endm

.macro negate_in_place element
    mov r0, \element
    mov r1, \element
    bl mk_fe_neg
.endm

/* Takes both points from V, at r0, into the frame. */
.macro enter
    movs r5, r0
    address r7, P, 0
1:  negate_in_place r5
    movs r4, r7
    each mk_fe_freeze, 4
    mov r12, r5
    complete
    mov r5, r12
    add r4, sp, #2 * POINT
    cmp r7, r4
    bne 1b
.endm

/* Rotates the echo left, and adds a mask's bit to it. It keeps r7. */
.macro echo mask
    ldr r6, [sp, #ECHO]
    cmp r6, #0
    beq 3f
    ldm r6!, {r0-r2, r4}
    eors \mask, \mask, r4
    lsls \mask, \mask, #1
  .irp word, r0, r1, r2, r4
    adcs \word, \word, \word
  .endr
    subs r6, #ELEMENT
    stm r6!, {r0-r2, r4}
3:
.endm

/* Gives the points back, exchanged if the mask r3 is set. */
.macro leave
    ldr r7, [sp, #WORK]
    address r6, P, 0
    address r5, Q, 0
1:  ldm r6!, {r0}
    ldm r5!, {r1}
    subs r2, r1, r0
    ands r2, r2, r3
    adds r0, r0, r2
    subs r1, r1, r2
    str r1, [r7, #4 * ELEMENT]
    stm r7!, {r0}
    address r2, P, 4
    cmp r6, r2
    bne 1b
    echo r3
    negate_in_place r7
    subs r7, #4 * ELEMENT
    negate_in_place r7
.endm

/* This entry shares a section with mk_ladder_steps, and continues there. */
    .section .text.mk_ladder_steps, "ax", %progbits
    .global mk_ladder_echoed
    .type mk_ladder_echoed, %function
    .thumb_func
mk_ladder_echoed:
    save_registers r0
    movs r4, #8 * ELEMENT
    adds r4, r4, r0
    b .Lladder
end_function mk_ladder_echoed

#ifdef MK_COUNTERMEASURES
    .global mk_ladder_masked_steps
    .type mk_ladder_masked_steps, %function
    .thumb_func
mk_ladder_masked_steps:
    save_registers r0
    movs r4, #0
    sub sp, #WORK
    str r2, [sp, #MASKS]
    b .Lhas_masks
end_function mk_ladder_masked_steps
#endif

/* The ladder takes and gives any values below 2^128. */
public_function mk_ladder_steps
    save_registers r0
    movs r4, #0
.Lladder:
    sub sp, #WORK
#ifdef MK_COUNTERMEASURES
    add r5, sp, #SWAP_MASK
    str r5, [sp, #MASKS]
    movs r5, #0
    str r5, [sp, #SWAP_MASK + 4]
.Lhas_masks:
#endif
    str r4, [sp, #ECHO]
    mov r8, r1
    mov r10, r2
    mov r11, r3
    enter
    ldr r7, [sp, #WORK]
    movs r4, r7
    mov r5, r8
    each mk_fe_neg, 3
    mov r1, r10
    str r1, [r7, #SCALAR]
    mov r0, r11
    movs r3, #0

    /* r0 bits are left, r3 is the last one as a mask, and r7 is the work space. */
.Lnext_bit:
    subs r0, #1
    str r0, [r7, #BITS_LEFT]
    ldr r1, [r7, #SCALAR]
#ifdef MK_COUNTERMEASURES
    ldr r2, [sp, #MASKS]
    cmp r1, r2
    bne 1f
    str r3, [r7, #LAST_BIT] /* which stays 0 */
    movs r0, r1
    bl mk_next_swap
    b mk_ladder_step_begin
    b mk_ladder_step_begin /* A skip of the first must not lead to a last swap. */
1:
#endif
    lsrs r2, r0, #3
    ldrb r1, [r1, r2]
    movs r2, #7
    bics r2, r2, r0
    lsls r1, r1, r2
    sxtb r1, r1
    asrs r1, r1, #7
    str r1, [r7, #LAST_BIT]
    eors r1, r1, r3
    str r1, [sp, #SWAP_MASK]

    /* The prover states the loop's invariant at these two labels. */
mk_ladder_step_begin:
    step
mk_ladder_step_end:
#if MK_CHECKED
    ldr r3, [sp, #SWAP_MASK]
    echo r3
#endif
    ldr r7, [sp, #WORK]
    ldr r0, [r7, #BITS_LEFT]
    ldr r3, [r7, #LAST_BIT]
    cmp r0, #0
    beq .Lladder_done
    b .Lnext_bit

.Lladder_done:
    leave
    add sp, #FRAME
    restore_registers_and_return
end_function mk_ladder_steps

#endif
