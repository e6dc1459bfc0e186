/* The keccak section of backend.h: Keccak-f[1600] in place, in the steps of FIPS 202 section 3.2.
 * The assembler works out the lane order and the rotations.
 *
 *   r0-r3        two lanes, low word first
 *   r4, r5       temporaries
 *   r6, r7       the addresses of lanes 0 and 16, since an offset reaches only 124 bytes
 *   r8-r12, lr   theta's D[0], D[1] and D[2]; the other two are in the frame, and so is
 *                D[0]'s high word if r9 is reserved
 */
#include "../select.h"
#if MK_KECCAK == MK_BY_M0

#include "routine.inc"

#define ROUNDS 24
#define ROW 40

/* The frame. */
#define D3 0
#define D4 8
#define NEXT_CONSTANT 16
#define END_OF_CONSTANTS 20
#define D0_HIGH 24
#define FRAME 28

/* Loads or stores word `half` of lane (x, y). */
.macro access instruction, register, x, y, half
  .if \x + 5 * \y < 16
    \instruction \register, [r6, #8 * (\x + 5 * \y) + 4 * \half]
  .else
    \instruction \register, [r7, #8 * (\x + 5 * \y - 16) + 4 * \half]
  .endif
.endm

/* (low, high) = C[x], the parity of a column. */
.macro parity low, high, x
    access ldr, \low, \x, 0, 0
    access ldr, \high, \x, 0, 1
  .irp y, 1, 2, 3, 4
    access ldr, r4, \x, \y, 0
    access ldr, r5, \x, \y, 1
    eors \low, \low, r4
    eors \high, \high, r5
  .endr
.endm

/* C[x - 1] in (low, high) becomes D[x], given C[x + 1]. */
.macro mix low, high, next_low, next_high
    adds r4, \next_low, \next_low
    eors \low, \low, r4
    movs r4, \next_high
    adcs r4, r4, r4
    eors \high, \high, r4
    lsrs r4, \next_high, #31
    eors \low, \low, r4
.endm

/* Takes the columns two apart, so that each D needs only the last two parities. */
.macro theta_effect
    parity r0, r1, 0
    str r0, [sp, #D4]
    str r1, [sp, #D4 + 4]
    parity r2, r3, 2
    mix r0, r1, r2, r3
    mov r10, r0
    mov r11, r1
    parity r0, r1, 4
    mix r2, r3, r0, r1
    str r2, [sp, #D3]
    str r3, [sp, #D3 + 4]
    parity r2, r3, 1
    mix r0, r1, r2, r3
    mov r8, r0
#ifdef MK_RESERVE_R9
    str r1, [sp, #D0_HIGH]
#else
    mov r9, r1
#endif
    parity r0, r1, 3
    mix r2, r3, r0, r1
    mov r12, r2
    mov lr, r3
    ldr r2, [sp, #D4]
    ldr r3, [sp, #D4 + 4]
    mix r0, r1, r2, r3
    str r0, [sp, #D4]
    str r1, [sp, #D4 + 4]
.endm

/* (low, high) = lane (x, y) after theta. */
.macro load_lane low, high, x, y
  .if \x == 0
    mov r4, r8
#ifdef MK_RESERVE_R9
    ldr r5, [sp, #D0_HIGH]
#else
    mov r5, r9
#endif
  .elseif \x == 1
    mov r4, r10
    mov r5, r11
  .elseif \x == 2
    mov r4, r12
    mov r5, lr
  .else
    ldr r4, [sp, #D3 + 8 * (\x - 3)]
    ldr r5, [sp, #D3 + 8 * (\x - 3) + 4]
  .endif
    access ldr, \low, \x, \y, 0
    access ldr, \high, \x, \y, 1
    eors \low, \low, r4
    eors \high, \high, r5
.endm

/* One move along the walk (x, y) -> (y, 2x + 3y), which passes every lane but (0, 0). The lane in
 * (low, high) is rotated and put down, and the one that was there is picked up. */
.macro move_lane low, high, next_low, next_high
    .set .Lmoves, .Lmoves + 1
    .set .Lrotation, (.Lrotation + .Lmoves) % 64
    .set .Lnext_y, (2 * .Lx + 3 * .Ly) % 5
    .set .Lx, .Ly
    .set .Ly, .Lnext_y
  .if .Lmoves < 24
    load_lane \next_low, \next_high, .Lx, .Ly
  .endif
    lsrs r4, \high, #32 - .Lrotation % 32
    lsrs r5, \low, #32 - .Lrotation % 32
    lsls \low, \low, #.Lrotation % 32
    lsls \high, \high, #.Lrotation % 32
    orrs \low, \low, r4
    orrs \high, \high, r5
    access str, \low, .Lx, .Ly, (.Lrotation/32)
    access str, \high, .Lx, .Ly, (1-.Lrotation/32)
.endm

.macro theta_rho_pi
    load_lane r0, r1, 0, 0
    access str, r0, 0, 0, 0
    access str, r1, 0, 0, 1
    .set .Lx, 1
    .set .Ly, 0
    .set .Lmoves, 0
    .set .Lrotation, 0
    load_lane r0, r1, .Lx, .Ly
  .rept 12
    move_lane r0, r1, r2, r3
    move_lane r2, r3, r0, r1
  .endr
.endm

/* Stores a ^ (~b & c) as one word of lane x in the row at r6. `result` is c or a temporary. */
.macro chi_word x, half, result, a, b, c
  .ifnc \result, \c
    movs \result, \c
  .endif
    bics \result, \result, \b
    eors \result, \result, \a
    access str, \result, \x, 0, \half
.endm

.macro chi_half_row half
  .irp x, 0, 1, 2, 3, 4
    access ldr, r\x, \x, 0, \half
  .endr
    chi_word 0, \half, r5, r0, r1, r2
    chi_word 1, \half, r5, r1, r2, r3
    chi_word 2, \half, r5, r2, r3, r4
    chi_word 4, \half, r1, r4, r0, r1
    chi_word 3, \half, r0, r3, r4, r0
.endm

/* From the last row down. Meanwhile r7 holds the address of lane 0. */
.macro chi
    movs r7, r6
    adds r6, #5 * ROW
1:  subs r6, #ROW
    chi_half_row 0
    chi_half_row 1
    cmp r6, r7
    bne 1b
.endm

public_function mk_keccak_permute
    save_registers
    sub sp, #FRAME
    movs r6, r0
    lsls r5, r1, #3
    bl mk_keccak_constants
    adds r0, #8 * ROUNDS
    subs r4, r0, r5
    str r0, [sp, #END_OF_CONSTANTS]
.Lround:
    str r4, [sp, #NEXT_CONSTANT]
    movs r7, r6
    adds r7, #128
    theta_effect
    theta_rho_pi
    chi

    /* Iota. */
    ldr r4, [sp, #NEXT_CONSTANT]
    ldm r4!, {r2, r3}
    ldm r7!, {r0, r1}
    eors r0, r0, r2
    eors r1, r1, r3
    subs r7, #8
    stm r7!, {r0, r1}
    ldr r0, [sp, #END_OF_CONSTANTS]
    cmp r4, r0
    beq .Ldone
    b .Lround
.Ldone:
    add sp, #FRAME
    restore_registers_and_return
end_function mk_keccak_permute

#endif
