/* The lookup section of backend.h: two passes over the table, each for half of every entry. Every
 * word is multiplied by a bit and added up.
 *
 *   X, Z     the sums of the eight words
 *   Y0-Y2    words of the table
 *   Y3       the address in the table
 *   r12      the bit: 1 at the wanted entry only
 *   lr       those bits for the entries that are left, the next one lowest
 */
#include "../select.h"
#if MK_LOOKUP == MK_BY_M4

#include "routine.inc"

#define HALF 32
#define TURN 8 /* entries */

/* The frame. */
#define OUTPUT 0
#define TABLE 4
#define TABLE_END 8
#define WANTED 12 /* 2^index */
#define FRAME 16

/* UMLAL is here for its low word. Its high word falls on the operand, which is spent. */
.macro keep first, second, third
    umlal \first, Y0, Y0, r12
    umlal \second, Y1, Y1, r12
  .ifnb \third
    umlal \third, Y2, Y2, r12
  .endif
.endm

function mk_lookup
    add r2, r1, r2, lsl #6
    mov r12, #1
    lsl r3, r12, r3
    push {r0-r11, lr}
    mov Y3, r1
.Lpass:
    ldr lr, [sp, #WANTED]
    movs X0, #0
  .irp sum, X1, X2, X3, Z0, Z1, Z2, Z3
    mov \sum, X0
  .endr
.Lturn:
  .irp entry, 0, 1, 2, 3, 4, 5, 6, 7
    ubfx r12, lr, #\entry, #1
    ldm Y3!, {Y0-Y2}
    keep X0, X1, X2
    ldm Y3!, {Y0-Y2}
    keep X3, Z0, Z1
   .if \entry < TURN - 1
    ldrd Y0, Y1, [Y3], #8 + HALF
   .else
    ldr Y1, [Y3, #4]
    ldr Y0, [Y3], #8 + HALF
    ldr Y2, [sp, #TABLE_END]
   .endif
    keep Z2, Z3
  .endr
    lsr lr, lr, #TURN
    cmp Y3, Y2
    blo .Lturn

    /* The first pass stops right at the end of the table, and the second one beyond it. */
    ldrd Y0, Y3, [sp, #OUTPUT]
    stm Y0!, {X0-X3, Z0-Z3}
    str Y0, [sp, #OUTPUT]
    add Y3, Y3, #HALF
    beq .Lpass
    add sp, #FRAME
    pop {r4-r11, pc}
end_function mk_lookup

#endif
