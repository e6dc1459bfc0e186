/* The lookup section of backend.h: two passes over the table, each for half of every entry.
 *
 *   r0, r1, r8-r12, lr   the sums of the eight words, each masked; a reserved r9's is in the frame
 *   r2                   the mask: all ones at the wanted entry only
 *   r3                   counts down from the index, and so borrows at that entry
 *   r4-r6                words of the table
 *   r7                   the address in the table
 */
#include "../select.h"
#if MK_LOOKUP == MK_BY_M0

#include "routine.inc"

#define ENTRY 64
#define HALF 32
#define TURN 4 /* entries */

/* The frame. */
#define OUTPUT 0
#define TABLE 4
#define TABLE_END 8
#define INDEX 12
#define FRAME 16
#define SUM (FRAME + 4) /* where r9 was saved, which need not be restored if it is reserved */

.macro keep sum, word
    ands \word, \word, r2
    add \sum, \word
.endm

.macro half_entry
    subs r3, #1
    sbcs r2, r2, r2
    ldm r7!, {r4-r6}
    keep r0, r4
    keep r1, r5
    keep r8, r6
    ldm r7!, {r4-r6}
    keep r10, r5
    keep r11, r6
#ifdef MK_RESERVE_R9
    ldr r5, [sp, #SUM]
    keep r5, r4
    str r5, [sp, #SUM]
#else
    keep r9, r4
#endif
    ldm r7!, {r4, r5}
    keep r12, r4
    keep lr, r5
    adds r7, #HALF
.endm

public_function mk_lookup
    lsls r2, r2, #6
    adds r2, r1, r2
    save_registers r0-r3
    movs r7, r1
.Lpass:
    ldr r3, [sp, #INDEX]
    movs r0, #0
  .irp sum, r1, r8, r10, r11, r12, lr
    mov \sum, r0
  .endr
#ifdef MK_RESERVE_R9
    str r0, [sp, #SUM]
#else
    mov r9, r0
#endif
.Lturn:
  .rept TURN
    half_entry
  .endr
    ldr r4, [sp, #TABLE_END]
    subs r4, r7, r4
    blo .Lturn

    ldr r7, [sp, #OUTPUT]
    mov r2, r8
#ifdef MK_RESERVE_R9
    ldr r3, [sp, #SUM]
#else
    mov r3, r9
#endif
    stm r7!, {r0-r3}
    mov r0, r10
    mov r1, r11
    mov r2, r12
    mov r3, lr
    stm r7!, {r0-r3}
    str r7, [sp, #OUTPUT]

    /* The first pass stops right at the end of the table, and the second one beyond it. */
    ldr r7, [sp, #TABLE]
    adds r7, #HALF
    cmp r4, #0
    beq .Lpass
    add sp, #FRAME
    restore_registers_and_return
end_function mk_lookup

#endif
