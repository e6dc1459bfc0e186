/* The ladder section of backend.h.
 *
 * A step has two halves, and each is a Hadamard transform H, then products, then small constants.
 * H never runs as a whole. Its first stage, `butterfly`, takes a product while that is still in
 * registers. Its second stage, `combine`, puts one operand of the next product into registers.
 * Between the two a point (x, y, z, t) is four wide elements on the stack, each below 2^129 in size:
 *
 *   a = y + x,   b = t + z,   c = y - x,   d = t - z,   and H = (a + b, a - b, -(c + d), -(c - d)).
 *
 * Signs cost nothing. Every output of H is squared, or multiplied by its like in the other point,
 * so the two minus signs above are dropped. Both sets of constants can be scaled so that only the
 * one for x is negative, and to negate x is to exchange a and c.
 *
 * The points are P, which the last step doubled, and Q. The sum is symmetric in them, so they are
 * swapped only after H, in registers, by a mask. Meanwhile V is free, and serves as work space.
 * The register plan of the products is in product.inc.
 */
#include "routine.inc"
#include "linear.inc"
#include "product.inc"

/* The frame. Between steps a point's slots 0 to 3 hold a, b, c, d; in mid-step, a, c, b, d. */
#define P0 0*WIDE
#define P1 1*WIDE
#define Q0 2*WIDE
#define Q1 3*WIDE
#define P2 4*WIDE
#define P3 5*WIDE
#define Q2 6*WIDE
#define Q3 7*WIDE
#define SWAP_MASK 8*WIDE
#define WORK (SWAP_MASK + 4) /* the address of V */
#define FRAME (WORK + 4)

/* The work space. */
#define FIRST 0*ELEMENT /* a product that waits for the other input of its butterfly */
#define FIRST_UV 1*ELEMENT
#define SECOND_UV 2*ELEMENT
#define WRAPPED 3*ELEMENT
#define SCALAR (WRAPPED + 4)
#define BITS_LEFT (SCALAR + 4)
#define LAST_BIT (BITS_LEFT + 4) /* as a mask */

/* One word of `scale`. `estimate` comes in as word >> 13, and the carry as `carry` plus the flag.
 *
 * MULS gives the low word of the product. estimate·r6 is short of product >> 13 by less than 2^13,
 * so without the low word's share it rounds to the high word. That goes on as `estimate` plus the
 * flag, and `carry` becomes the next word's estimate. */
.macro scale_word add, word, estimate, carry, next
    muls \estimate, r6, \estimate
    muls \word, r6, \word
    \add \word, \word, \carry
    lsrs r5, \word, #13
    subs \estimate, \estimate, r5
  .ifnb \next
    lsrs \carry, \next, #13
  .endif
    asrs \estimate, \estimate, #19
.endm

/* r0-r3 = (r0-r3, r7)·r6, for r7 < 16 and r6 < 2^12. The result is below 2^127 + 2^125.
 * The top limb goes first, so that what passes bit 127 can enter as the carry into word 0. */
.macro scale
    lsls r7, r7, #16
    lsrs r4, r3, #16
    adds r7, r7, r4
    muls r7, r6, r7
    lsrs r7, r7, #15
    muls r3, r6, r3
    lsls r4, r7, #31
    subs r3, r3, r4
    lsrs r4, r0, #13
    scale_word adds, r0, r4, r7, r1
    scale_word adcs, r1, r7, r4, r2
    scale_word adcs, r2, r4, r7
    adcs r3, r3, r4
.endm

/* Exchanges a word of u and one of v if the mask r6 is set, and stores the one that is then v's. */
.macro swap_word u, v, n
    mov r4, \v
    subs r5, r4, \u
    ands r5, r5, r6
    adds \u, \u, r5
    subs r4, r4, r5
    str r4, [r7, #4 * \n]
.endm

/* The three routines below take a wide u in r0-r4, give their result in r0-r3, and keep no
 * register. */

/* Swaps u and the element v in r8-r11 by the mask. Gives u²·r6, and stores u·v·r6 at r7. */
function ladder_multiply_and_square
    push {r0, r6, r7, lr} /* the first is a place for a0 and a1 */
    fold_signed
    ldr r6, [sp, #16 + SWAP_MASK]
    swap_word r0, r8, 0
    swap_word r1, r9, 1
    swap_word r2, r10, 2
    swap_word r3, r11, 3
    str r0, [sp]
    unpack
    multiply
    ldr r6, [sp, #4]
    scale
    ldr r4, [sp, #8]
    stm r4!, {r0-r3}
    pop {r6}
    square
    ldr r6, [sp]
    scale
    pop {r4, r5, pc}
end_function ladder_multiply_and_square

/* u²·r6 */
function ladder_square_and_scale
    push {r6, lr}
    fold_signed
    unpack
    square
    pop {r6}
    scale
    pop {pc}
end_function ladder_square_and_scale

/* u² times the element at r7, or u² alone if r7 is 0. */
function ladder_square_and_multiply
    push {r7, lr}
    fold_signed
    unpack
    square
    fold r7
    pop {r7}
    cmp r7, #0
    bne 1f
    pop {pc}
1:  unpack
    multiply
    fold r7
    pop {pc}
end_function ladder_square_and_multiply

.macro work_address to, offset
    ldr \to, [sp, #WORK]
  .if \offset
    adds \to, #\offset
  .endif
.endm

.macro constant value
  .if \value < 256
    movs r6, #\value
  .else
    ldr r6, =\value
  .endif
.endm

.macro keep_as_first
    work_address r4, FIRST
    stm r4!, {r0-r3}
.endm

/* The butterfly of the element in r0-r3 with one in the work space, into two slots. */
.macro butterfly_into sum, difference, with=FIRST
    work_address r7, \with
    add r6, sp, #\sum
    butterfly
    add r5, sp, #\difference
    stm r5!, {r0-r4}
.endm

/* One coordinate of the first half: u from H(P) and v from H(Q), to u²·k and u·v·k. */
.macro first_coordinate operation, p, q, k, uv
    add r7, sp, #\q
    combine_neighbours \operation
    fold_signed
    mov r8, r0
    mov r9, r1
    mov r10, r2
    mov r11, r3
    add r7, sp, #\p
    combine_neighbours \operation
    constant \k
    work_address r7, \uv
    bl ladder_multiply_and_square
.endm

/* Two coordinates, from the slots at p and q and their neighbours, back into the same four. */
.macro first_half p, q, k0, k1, p_sum, p_difference, q_sum, q_difference
    first_coordinate add, \p, \q, \k0, FIRST_UV
    keep_as_first
    first_coordinate sub, \p, \q, \k1, SECOND_UV
    butterfly_into \p_sum, \p_difference
    work_address r3, SECOND_UV
    ldm r3, {r0-r3}
    butterfly_into \q_sum, \q_difference, FIRST_UV
.endm

.macro combine_slots operation, first, second
    add r4, sp, #\first
    add r7, sp, #\second
    combine \operation
.endm

/* One coordinate of the second half, for the double. */
.macro doubled_coordinate operation, first, second, k
    combine_slots \operation, \first, \second
    constant \k
    bl ladder_square_and_scale
.endm

/* One coordinate of the second half, for the sum. x has no wrapped factor. */
.macro summed_coordinate operation, first, second, index
    combine_slots \operation, \first, \second
  .if \index == 0
    movs r7, #0
  .else
    ldr r7, [sp, #WORK]
    ldr r7, [r7, #WRAPPED]
   .if \index > 1
    adds r7, #ELEMENT * (\index - 1)
   .endif
  .endif
    bl ladder_square_and_multiply
.endm

/* Algorithm 6. The constants are 1/(A : B : C : D) and -1/(a : b : c : d), without the sign of x. */
.macro step
    first_half P0, Q0, 833, 2499, P1, P0, Q1, Q0
    first_half P2, Q2, 1617, 561, P2, P3, Q2, Q3
    b 1f
    .ltorg
1:
    doubled_coordinate add, P0, P2, 114
    keep_as_first
    doubled_coordinate sub, P0, P2, 57
    butterfly_into P2, P0
    doubled_coordinate add, P1, P3, 66
    keep_as_first
    doubled_coordinate sub, P1, P3, 418
    butterfly_into P1, P3

    summed_coordinate add, Q0, Q2, 0
    keep_as_first
    summed_coordinate sub, Q0, Q2, 1
    butterfly_into Q0, Q2
    summed_coordinate add, Q1, Q3, 2
    keep_as_first
    summed_coordinate sub, Q1, Q3, 3
    butterfly_into Q1, Q3
.endm

/* The first stage of H for both points of V, which is at r0. Slots 2 and 3 lie 4·WIDE above 0 and
 * 1, so that the four butterflies differ only by a stride. */
.macro enter
    mov r8, r0
    mov r9, sp
1:  mov r7, r8
    movs r4, #ELEMENT
    add r4, r8
    ldm r4!, {r0-r3}
    mov r8, r4
    mov r6, r9
    butterfly
    movs r5, #P2
    add r5, r9
    stm r5!, {r0-r4}
    subs r5, #P2
    mov r9, r5
    add r4, sp, #P2
    cmp r5, r4
    bne 1b
.endm

/* Appends 2x = a - c or 2y = a + c, from the slot at r9, to the output at r8. */
.macro leave_coordinate operation
    mov r4, r9
    movs r7, #P2
    add r7, r9
    combine \operation
    fold_signed
    mov r4, r8
    stm r4!, {r0-r3}
    mov r8, r4
.endm

/* Undoes `enter`, but for a factor of 2, and swaps the points of V if the mask r10 is set. */
.macro leave
    ldr r0, [sp, #WORK]
    mov r8, r0
    mov r9, sp
1:  leave_coordinate sub
    leave_coordinate add
    movs r4, #WIDE
    add r9, r4
    add r4, sp, #P2
    cmp r9, r4
    bne 1b

    ldr r0, [sp, #WORK]
    movs r1, #4 * ELEMENT
    adds r1, r0, r1
    mov r6, r10
2:  ldr r2, [r0]
    ldr r3, [r1]
    subs r4, r3, r2
    ands r4, r4, r6
    adds r2, r2, r4
    subs r3, r3, r4
    stm r0!, {r2}
    stm r1!, {r3}
    cmp r1, r8
    bne 2b
.endm

/* Any values below 2^128, in and out. */
public_function mk_ladder_steps
    save_registers r0
    sub sp, #WORK
    mov r10, r1
    mov r11, r2
    mov r12, r3
    enter
    ldr r7, [sp, #WORK]
    mov r1, r10
    str r1, [r7, #WRAPPED]
    mov r1, r11
    str r1, [r7, #SCALAR]
    mov r0, r12
    movs r3, #0

    /* r0 bits are left, r3 is the last one as a mask, and r7 is the work space. */
.Lnext_bit:
    subs r0, #1
    str r0, [r7, #BITS_LEFT]
    ldr r1, [r7, #SCALAR]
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
    step
    ldr r7, [sp, #WORK]
    ldr r0, [r7, #BITS_LEFT]
    ldr r3, [r7, #LAST_BIT]
    cmp r0, #0
    beq .Ldone
    b .Lnext_bit

.Ldone:
    mov r10, r3
    leave
    add sp, #FRAME
    restore_registers_and_return
end_function mk_ladder_steps
