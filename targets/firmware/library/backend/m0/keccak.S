/* The keccak section of backend.h, in the steps of FIPS 202 section 3.2.
 *
 * A round has two passes. The first takes the state a column at a time, applies theta, rho and pi,
 * and writes a second copy in the frame. The second applies chi, and writes the state back. In the
 * second copy, the low words of a row lie together and so do the high ones, so LDM can fetch them.
 *
 *   r0, r1       theta's D for this column, low word first
 *   r2, r3       a lane, or a column's parity C
 *   r4, r5       temporaries
 *   r6, r7       the addresses of lanes 16 and 0, since an offset reaches only 124 bytes
 *   r8, r10      the last parity
 *   r11, r12     the first parity
 */
#include "../select.h"
#if MK_KECCAK == MK_BY_M0

#include "../keccak_lanes.inc"
#include "routine.inc"

#define ROW 40

/* The frame begins with the second copy. */
#define NEXT_CONSTANT KECCAK_STATE
#define END_OF_CONSTANTS (NEXT_CONSTANT+4)
#define ROUNDS_RUN (END_OF_CONSTANTS+4)
#define FRAME (ROUNDS_RUN+4)

.macro load_lane low, high, x, y
    .set .Lplace, KECCAK_LANE(\x, \y)
  .if .Lplace < 128
    ldr \low, [r7, #.Lplace]
    ldr \high, [r7, #.Lplace + 4]
  .else
    ldr \low, [r6, #.Lplace - 128]
    ldr \high, [r6, #.Lplace - 124]
  .endif
.endm

/* (r2, r3) = C[x]. */
.macro column_parity x
    load_lane r2, r3, \x, 0
  .irp y, 1, 2, 3, 4
    load_lane r4, r5, \x, \y
    eors r2, r2, r4
    eors r3, r3, r5
  .endr
.endm

/* Turns (r2, r3) left by 0 to 31 bits. */
.macro turn_lane bits
  .if \bits == 1
    movs r4, #0
    adds r2, r2, r2
    adcs r3, r3, r3
    adcs r2, r2, r4
  .elseif \bits
    lsrs r4, r3, #32 - \bits
    lsrs r5, r2, #32 - \bits
    lsls r2, r2, #\bits
    lsls r3, r3, #\bits
    orrs r2, r2, r4
    orrs r3, r3, r5
  .endif
.endm

/* Theta, rho and pi on column x, given C[x - 1] in (r0, r1) and C[x + 1] in (r2, r3). The second
 * copy has the lanes of a row in the order 2, 3, 0, 1, 4, which suits chi_half_row. */
.macro move_column x
    turn_lane 1
    eors r0, r0, r2
    eors r1, r1, r3
  .irp y, 0, 1, 2, 3, 4
    load_lane r2, r3, \x, \y
    eors r2, r2, r0
    eors r3, r3, r1
    find_rotation \x, \y
    turn_lane (.Lrotation%32)
    .set .Lplace, ROW * ((2 * \x + 3 * \y) % 5) + 4 * (\y ^ (2 - \y / 4 * 2))
    str r2, [sp, #.Lplace + ROW / 2 * (.Lrotation / 32)]
    str r3, [sp, #.Lplace + ROW / 2 * (1 - .Lrotation / 32)]
  .endr
.endm

/* The columns go two apart, so that each D needs only the last two parities. */
.macro by_columns
    column_parity 0
    mov r11, r2
    mov r12, r3
    movs r0, r2
    movs r1, r3
  .irp x, 1, 3, 0, 2
    column_parity ((\x+1)%5)
    mov r8, r2
    mov r10, r3
    move_column \x
    mov r0, r8
    mov r1, r10
  .endr
    mov r2, r11
    mov r3, r12
    move_column 4
.endm

/* Turns c into a ^ (~b & c), and stores it as one word of lane x in the row at r7. */
.macro chi_word x, half, a, b, c
    bics \c, \c, \b
    eors \c, \c, \a
    str \c, [r7, #8 * \x + 4 * \half]
.endm

/* Wherever c is 1, chi leaves b as it was. So b's new value serves as well as its old one, and only
 * one word needs a copy. */
.macro chi_half_row half
    ldm r6!, {r0-r4} /* lanes 2, 3, 0, 1 and 4 */
    movs r5, r4
    chi_word 2, \half, r0, r1, r5
    chi_word 0, \half, r2, r3, r0
    chi_word 3, \half, r1, r4, r2
    chi_word 1, \half, r3, r5, r1
    chi_word 4, \half, r4, r0, r3
.endm

.macro by_rows
    adds r6, #KECCAK_STATE - 128
    mov lr, r6
    mov r6, sp
1:  chi_half_row 0
    chi_half_row 1
    adds r7, #ROW
    cmp r7, lr
    blo 1b
    subs r7, #KECCAK_STATE
.endm

public_function mk_keccak_permute
    save_registers
    sub sp, #FRAME
    movs r7, r0
    lsls r4, r1, #3
    lsls r5, r2, #3
    bl mk_keccak_constants
    adds r4, r0, r4
    adds r0, r4, r5
    str r0, [sp, #END_OF_CONSTANTS]
    movs r0, #0
.Lround:
    str r4, [sp, #NEXT_CONSTANT]
    str r0, [sp, #ROUNDS_RUN]
    movs r6, r7
    adds r6, #128
    by_columns
    by_rows

    /* Iota. */
    add r5, sp, #NEXT_CONSTANT
    ldm r5, {r4-r6}
    ldm r4!, {r2, r3}
    load_lane r0, r1, 0, 0
    eors r0, r0, r2
    eors r1, r1, r3
    str r0, [r7]
    str r1, [r7, #4]
    adds r0, r6, #1
    cmp r4, r5
    bhs .Llast_round
    b .Lround
.Llast_round:
    add sp, #FRAME
    restore_registers_and_return
end_function mk_keccak_permute

#endif
