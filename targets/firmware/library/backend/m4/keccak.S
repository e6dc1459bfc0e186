/* The keccak section of backend.h: Keccak-f[1600], in the steps of FIPS 202 section 3.2. A round
 * reads one copy of the state and writes the other, a row at a time. The second copy is in the
 * frame, and after an even number of rounds the result is in the caller's.
 *
 *   r0-r9           five lanes, low word first: theta's parities C, and then each row
 *   r10             the address of the copy that is read
 *   r11, r12, lr    temporaries
 */
#include "../select.h"
#if MK_KECCAK == MK_BY_M4

#include "../keccak_lanes.inc"
#include "routine.inc"

#define LANE 8
#define ROW (5*LANE)

/* The frame. */
#define EFFECT 0 /* theta's D */
#define WRITTEN ROW /* the address of the copy that is written */
#define NEXT_CONSTANT (WRITTEN+4)
#define END_OF_CONSTANTS (NEXT_CONSTANT+4)
#define ROUNDS_RUN (END_OF_CONSTANTS+4)
#define SECOND_COPY (ROUNDS_RUN+4)
#define RETURN_ADDRESS (SECOND_COPY+KECCAK_STATE)
#define FRAME (RETURN_ADDRESS+4)

.macro name_lane x, low, high
low\x .req \low
high\x .req \high
.endm

    name_lane 0, r0, r1
    name_lane 1, r2, r3
    name_lane 2, r4, r5
    name_lane 3, r6, r7
    name_lane 4, r8, r9

/* Adds the next three words at r10 to these registers. */
.macro add_words first, second, third
    ldm r10!, {r11, r12, lr}
    eor \first, \first, r11
    eor \second, \second, r12
    eor \third, \third, lr
.endm

/* From the first row, which is in r0-r9 already, and the 40 words at r10. It leaves r10 at the
 * first row. */
.macro parities
    add_words r0, r1, r2
    add_words r3, r4, r5
    add_words r6, r7, r8
    add_words r9, r0, r1
    add_words r2, r3, r4
    add_words r5, r6, r7
    add_words r8, r9, r0
    add_words r1, r2, r3
    add_words r4, r5, r6
    add_words r7, r8, r9
    add_words r0, r1, r2
    add_words r3, r4, r5
    add_words r6, r7, r8
    ldr r11, [r10], #4 - 5 * ROW
    eor r9, r9, r11
.endm

/* D[x] = C[x - 1] + (C[x + 1] rotated by 1), in (low, high) and in the frame. */
.macro effect x, before, after, low, high
    eor \low, low\before, low\after, lsl #1
    eor \low, \low, high\after, lsr #31
    eor \high, high\before, high\after, lsl #1
    eor \high, \high, low\after, lsr #31
    store_pair \low, \high, sp, (EFFECT+LANE*\x)
.endm

/* In this order, each D but the first can take the place of C[x - 1], which is then spent. */
.macro effects
    effect 0, 4, 1, r11, r12
    effect 2, 1, 3, low1, high1
    effect 4, 3, 0, low3, high3
    effect 1, 0, 2, low0, high0
    effect 3, 2, 4, low2, high2
.endm

/* Before pi, lane (x, y) was at (x + 3y, x). */
#define SOURCE_COLUMN(x, y) (((x)+3*(y))%5)

.macro fetch_lane x, y
    load_pair low\x, high\x, r10, KECCAK_LANE(SOURCE_COLUMN(\x,\y),\x)
.endm

.macro fetch_effect x, y, low, high
    load_pair \low, \high, sp, (EFFECT+LANE*SOURCE_COLUMN(\x,\y))
.endm

/* Theta and rho, given the lane and its D. Either is in (low, high), and the other in lane x. A
 * product by 2^n gives both parts of a word that is rotated by n, and the parts of the two words do
 * not overlap. */
.macro finish_lane x, y, low, high
    find_rotation SOURCE_COLUMN(\x,\y), \x
  .if .Lrotation == 0
    eors low\x, low\x, \low
    eors high\x, high\x, \high
  .else
    eors \low, \low, low\x
    eors \high, \high, high\x
    mov lr, #1 << (.Lrotation % 32)
   .if .Lrotation < 32
    umull low\x, high\x, \low, lr
    umlal high\x, low\x, \high, lr
   .else
    umull high\x, low\x, \low, lr
    umlal low\x, high\x, \high, lr
   .endif
  .endif
.endm

/* On the low or the high words of a row, in place. */
.macro chi half
    bic r11, \half\()0, \half\()4
    bic r12, \half\()1, \half\()0
    bic lr, \half\()2, \half\()1
    eors \half\()0, \half\()0, lr
    bic lr, \half\()3, \half\()2
    eors \half\()1, \half\()1, lr
    bic lr, \half\()4, \half\()3
    eors \half\()2, \half\()2, lr
    eors \half\()3, \half\()3, r11
    eors \half\()4, \half\()4, r12
.endm

/* Each run of loads costs one cycle more than its length, so the runs are as long as the free
 * registers allow. */
.macro row y
  .irp x, 0, 1, 2
    fetch_lane \x, \y
  .endr
    fetch_effect 0, \y, low3, high3
    fetch_effect 1, \y, low4, high4
    fetch_effect 2, \y, r11, r12
    finish_lane 0, \y, low3, high3
    finish_lane 1, \y, low4, high4
    finish_lane 2, \y, r11, r12
    fetch_lane 3, \y
    fetch_lane 4, \y
  .irp x, 3, 4
    fetch_effect \x, \y, r11, r12
    finish_lane \x, \y, r11, r12
  .endr
    chi low
    chi high
.endm

/* Lane x of row 2 needs D[x + 1], which is just where `effects` has left it. */
.macro row_from_effects
    fetch_lane 4, 2
    finish_lane 4, 2, r11, r12
  .irp x, 0, 1, 2, 3
    load_pair r11, r12, r10, KECCAK_LANE(SOURCE_COLUMN(\x,2),\x)
    finish_lane \x, 2, r11, r12
  .endr
    chi low
    chi high
.endm

/* Stores the row in the copy at r11. */
.macro store_row y
  .irp x, 0, 1, 2, 3, 4
    store_pair low\x, high\x, r11, KECCAK_LANE(\x,\y)
  .endr
.endm

/* Makes the frame, and runs the rounds that r0, r1 and r2 ask for. */
.macro permute
    sub sp, #FRAME
    mov r10, r0
    mov r4, r1
    mov r5, r2
    bl mk_keccak_constants
    add r1, r0, r4, lsl #3
    add r2, r1, r5, lsl #3
    add r0, sp, #SECOND_COPY
    movs r3, #0
    strd r0, r1, [sp, #WRITTEN]
    strd r2, r3, [sp, #END_OF_CONSTANTS]
    bl keccak_rounds
.endm

/* Runs in its caller's frame, from the copy at r10, and returns the count of rounds so far. */
local_function keccak_rounds
    str lr, [sp, #RETURN_ADDRESS]
    ldm r10!, {r0-r9}
.Lround:
    parities
    effects
    row_from_effects
    ldr r11, [sp, #WRITTEN]
    ldr r12, [sp, #ROUNDS_RUN]
    store_row 2
    add r12, r12, #1
    str r12, [sp, #ROUNDS_RUN]
  .irp y, 1, 3, 4
    row \y
    ldr r11, [sp, #WRITTEN]
    store_row \y
  .endr
    row 0

    /* Iota, and the copies change roles. */
    ldr lr, [sp, #NEXT_CONSTANT]
    ldm lr!, {r11, r12}
    eor low0, low0, r11
    eor high0, high0, r12
    ldr r11, [sp, #WRITTEN]
    ldr r12, [sp, #END_OF_CONSTANTS]
    stm r11, {r0-r9}
    store_pair r10, lr, sp, WRITTEN
    add r10, r11, #ROW
    cmp lr, r12
    blo .Lround
    ldr r0, [sp, #ROUNDS_RUN]
    ldr pc, [sp, #RETURN_ADDRESS]
    udf #0
end_function keccak_rounds

function mk_keccak_permute
    push {r4-r11, lr}
    permute
    add sp, #FRAME
    pop {r4-r11, pc}
end_function mk_keccak_permute

/* The second copy still holds what the last round read. */
function mk_keccak_permute_and_repeat
    push {r2-r11, lr}
    permute
    add r10, sp, #SECOND_COPY
    ldr r0, [sp, #FRAME + 4]
    ldr r1, [sp, #END_OF_CONSTANTS]
    subs r1, #LANE
    store_pair r0, r1, sp, WRITTEN
    bl keccak_rounds
    add sp, #FRAME + 8
    pop {r4-r11, pc}
end_function mk_keccak_permute_and_repeat

#endif
