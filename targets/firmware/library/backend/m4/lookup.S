/* The lookup section of backend.h: two passes over the table, each for half of every entry, and
 * eight entries to a turn of the loop. Every word is multiplied by a bit and added up.
 *
 *   X, Y     the sums of the eight words
 *   Z0, Z1   words of the table, and so is lr
 *   Z2       the bit: 1 at the wanted entry only
 *   Z3       those bits for the entries that are left, the next one lowest
 *   r12      the address in the table
 */
#include "../select.h"
#if MK_LOOKUP == MK_BY_M4

#include "routine.inc"

#define ENTRY 64
#define HALF 32
#define TURN 8

/* The frame. */
#define OUTPUT 0
#define TABLE 4
#define TABLE_END 8
#define WANTED 12 /* 2^index */
#define FRAME 16

/* UMLAL is here for its low word. Its high word falls on the operand, which is spent. */
.macro keep offset, first, second, third
    load_pair Z0, Z1, r12, \offset
  .ifnb \third
    ldr lr, [r12, #\offset + 8]
    umlal \third, lr, lr, Z2
  .endif
    umlal \first, Z0, Z0, Z2
    umlal \second, Z1, Z1, Z2
.endm

function mk_lookup
    add r2, r1, r2, lsl #6
    mov r12, #1
    lsl r3, r12, r3
    push {r0-r11, lr}
    mov r12, r1
.Lpass:
    ldr Z3, [sp, #WANTED]
  .irp sum, X0, X1, X2, X3, Y0, Y1, Y2, Y3
    movs \sum, #0
  .endr
.Lturn:
  .irp entry, 0, 1, 2, 3, 4, 5, 6, 7
    ubfx Z2, Z3, #\entry, #1
    keep (ENTRY*\entry), X0, X1, X2
    keep (ENTRY*\entry+12), X3, Y0, Y1
    keep (ENTRY*\entry+24), Y2, Y3
  .endr
    ldr lr, [sp, #TABLE_END]
    lsr Z3, Z3, #TURN
    add r12, r12, #TURN * ENTRY
    cmp r12, lr
    blo .Lturn

    /* The first pass stops right at the end of the table, and the second one beyond it. */
    ldrd Z0, r12, [sp, #OUTPUT]
    stm Z0!, {X0-Y3}
    str Z0, [sp, #OUTPUT]
    add r12, r12, #HALF
    beq .Lpass
    add sp, #FRAME
    pop {r4-r11, pc}
end_function mk_lookup

#endif
