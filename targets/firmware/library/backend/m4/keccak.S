/* The keccak section of backend.h: Keccak-f[1600], in the steps of FIPS 202 section 3.2. A round
 * reads one copy of the state and writes the other, a row at a time. The second copy is in the
 * frame, and after an even number of rounds the result is in the caller's. The assembler works out
 * the lane order and the rotations.
 *
 *   r0-r9           five lanes, low word first: theta's parities C, and then each row
 *   r10             the address of the copy that is read
 *   r11, r12, lr    temporaries
 */
#include "../select.h"
#if MK_KECCAK == MK_BY_M4

#include "routine.inc"

#define ROUNDS 24
#define LANE 8
#define ROW (5*LANE)

/* The frame. */
#define EFFECT 0 /* theta's D */
#define WRITTEN ROW /* the address of the copy that is written */
#define NEXT_CONSTANT (WRITTEN+4)
#define END_OF_CONSTANTS (NEXT_CONSTANT+4)
#define SECOND_COPY (END_OF_CONSTANTS+4)
#define FRAME (SECOND_COPY+5*ROW)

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

/* From the first row, which is in r0-r9 already, and 40 more words. */
.macro parities
    add r10, r10, #ROW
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

/* D[x] = C[x - 1] + (C[x + 1] rotated by 1). */
.macro effect x, before, after
    eor r11, low\before, low\after, lsl #1
    eor r11, r11, high\after, lsr #31
    eor r12, high\before, high\after, lsl #1
    eor r12, r12, low\after, lsr #31
    strd r11, r12, [sp, #EFFECT + LANE * \x]
.endm

/* .Lrotation = rho's offset for a lane, by Algorithm 2's walk (x, y) -> (y, 2x + 3y). */
.macro find_rotation x, y
    .set .Lrotation, 0
    .set .Lx, 1
    .set .Ly, 0
    .set .Lt, 0
  .rept 24
    .set .Lt, .Lt + 1
   .if .Lx == \x && .Ly == \y
    .set .Lrotation, (.Lt * (.Lt + 1) / 2) % 64
   .endif
    .set .Lnext_y, (2 * .Lx + 3 * .Ly) % 5
    .set .Lx, .Ly
    .set .Ly, .Lnext_y
  .endr
.endm

/* Lane (x, y) after theta, rho and pi: before pi, it was at (x + 3y, x). A product by 2^n gives
 * both parts of a word that is rotated by n, and the parts of the two words do not overlap. */
.macro take_lane x, y
    .set .Lcolumn, (\x + 3 * \y) % 5
    find_rotation .Lcolumn, \x
    ldrd low\x, high\x, [r10, #ROW * \x + LANE * .Lcolumn]
    ldrd r11, r12, [sp, #EFFECT + LANE * .Lcolumn]
  .if .Lrotation == 0
    eor low\x, low\x, r11
    eor high\x, high\x, r12
  .else
    eor r11, r11, low\x
    eor r12, r12, high\x
    mov lr, #1 << (.Lrotation % 32)
   .if .Lrotation < 32
    umull low\x, high\x, r11, lr
    umlal high\x, low\x, r12, lr
   .else
    umull high\x, low\x, r11, lr
    umlal low\x, high\x, r12, lr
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

.macro row y
  .irp x, 0, 1, 2, 3, 4
    take_lane \x, \y
  .endr
    chi low
    chi high
.endm

function mk_keccak_permute
    push {r4-r11, lr}
    sub sp, #FRAME
    mov r10, r0
    mov r4, r1
    bl mk_keccak_constants
    add r0, r0, #ROUNDS * LANE
    str r0, [sp, #END_OF_CONSTANTS]
    sub r0, r0, r4, lsl #3
    add r1, sp, #SECOND_COPY
    strd r1, r0, [sp, #WRITTEN]
    ldm r10, {r0-r9}
.Lround:
    parities
    effect 0, 4, 1
    effect 1, 0, 2
    effect 2, 1, 3
    effect 3, 2, 4
    effect 4, 3, 0
  .irp y, 1, 2, 3, 4
    row \y
    ldr r11, [sp, #WRITTEN]
    add r11, r11, #ROW * \y
    stm r11, {r0-r9}
  .endr
    row 0

    /* Iota, and the copies change roles. */
    ldr lr, [sp, #NEXT_CONSTANT]
    ldm lr!, {r11, r12}
    eor low0, low0, r11
    eor high0, high0, r12
    ldr r11, [sp, #WRITTEN]
    stm r11, {r0-r9}
    strd r10, lr, [sp, #WRITTEN]
    mov r10, r11
    ldr r12, [sp, #END_OF_CONSTANTS]
    cmp lr, r12
    bne .Lround
    add sp, #FRAME
    pop {r4-r11, pc}
end_function mk_keccak_permute

#endif
