/* The compound section of backend.h. The register plan of the products is in product.inc. */
#include "../select.h"
#if MK_COMPOUND == MK_BY_M0

#include "routine.inc"
#include "linear.inc"
#include "product.inc"

/* The result is at most 2^127 + 22. The element stays in registers from one square to the next. */
public_function mk_fe_sqr_times
    save_registers r0, r2
    ldm r1, {r0-r3}
mk_square_again: /* the prover states its invariant here */
    movs r6, r0
    unpack
    square
    fold r7
    ldr r4, [sp, #4]
    subs r4, #1
    beq .Lsquared
    str r4, [sp, #4]
    b mk_square_again
.Lsquared:
    pop {r4, r5}
    stm r4!, {r0-r3}
    restore_registers_and_return
end_function mk_fe_sqr_times

#ifdef MK_FAST

/* The running value is (r0-r3, r7). r7 is signed after a subtraction, and the assembler keeps track
 * of when. It is stored below 2^128. The address of the slots is at the top of the stack. */

/* The element at r1 times the one at r7, or squared. */
.macro subroutine name, operation
function \name
    push {lr}
    ldm r1, {r0-r3}
    movs r6, r0
    unpack
    \operation
    pop {pc}
end_function \name
.endm

subroutine slot_product, multiply
subroutine slot_square, square

.macro point register, slot
    ldr \register, [sp]
  .if \slot
    adds \register, #ELEMENT * \slot
  .endif
.endm

.macro get_slot a
    point r0, \a
    ldm r0, {r0-r3}
    movs r7, #0
.endm

.macro multiply_slots a, b
    ldr r1, [sp]
    movs r7, #ELEMENT * \b
    adds r7, r7, r1
    adds r1, #ELEMENT * \a
    bl slot_product
.endm

.macro square_slot a
    point r1, \a
    bl slot_square
.endm

.macro combine op, word, other, reversed
  .if \reversed
    \op \other, \other, \word
    mov \word, \other
  .else
    \op \word, \word, \other
  .endif
.endm

/* Adds or subtracts a slot. Reversed, it subtracts from the slot. */
.macro apply_slot first, next, a, reversed=0
    point r6, \a
    ldm r6!, {r4, r5}
    combine \first, r0, r4, \reversed
    combine \next, r1, r5, \reversed
    ldm r6, {r5, r6}
    combine \next, r2, r5, \reversed
    combine \next, r3, r6, \reversed
    movs r4, #0
    combine \next, r7, r4, \reversed
  .ifc \first, subs
    .set .Lsigned, 1
  .endif
.endm

.macro put_slot r
  .if .Lsigned
    fold_signed r7, r0, r1, r2, r3
    movs r7, #0
  .else
    fold r7
  .endif
    .set .Lsigned, 0
    point r4, \r
    stm r4!, {r0-r3}
.endm

#define GET(a) get_slot a;
#define PRODUCT(a, b) multiply_slots a, b;
#define SQUARE(a) square_slot a;
#define PLUS(a) apply_slot adds, adcs, a;
#define MINUS(a) apply_slot subs, sbcs, a;
#define TAKE_FROM(a) apply_slot subs, sbcs, a, 1;
#define PUT(r) put_slot r;
#define PASS PUT

public_function mk_comb_add
    save_registers r0
    .set .Lsigned, 0
#include "comb_add.h"
    add sp, #4
    restore_registers_and_return
end_function mk_comb_add

#endif

#endif
