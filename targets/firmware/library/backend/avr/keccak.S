/* The keccak section of backend.h, in the steps of FIPS 202 section 3.2.
 *
 * A round has two passes. The first takes the state a column at a time, applies θ, ρ and π, and
 * writes a second copy in the frame. The second takes one byte of every lane at a time, applies χ,
 * writes the state back, and sums the next round's parities C.
 *
 *   by columns                          by bytes
 *   r2-r9     EFFECT   θ's D            r2-r8     FIRST_ROW   and then the parities
 *   r10-r17   FETCHED  a lane           r10-r16   OTHER_ROW
 *   r18-r25   TURNED   its rotation     r24       bytes left
 *   r26       FACTOR   2^(bits)
 *
 * Z points into the state, and Y into the frame. A displacement reaches only 63 bytes, so the
 * assembler keeps track of both pointers, and moves one only when it must. */
#include "../select.h"
#if MK_KECCAK == MK_BY_AVR

#include "../keccak_lanes.inc"
#include "registers.inc"

#define EFFECT 2
#define FETCHED 10
#define TURNED 18
#define FACTOR 26
#define FIRST_ROW 2
#define OTHER_ROW 10

/* The frame begins with the second copy. */
#define PARITY(x) (KECCAK_STATE+8*((x)%5))
#define ROUND (KECCAK_STATE+40)
#define END_ROUND (ROUND+1)
#define ROUNDS_RUN (END_ROUND+1)
#define FRAME (ROUNDS_RUN+1)

#define SREG 0x3f

    .global MK_AVR_CLASH
MK_AVR_CLASH:

/* ι's constants, from the shift register of the standard's Algorithm 5. Only seven of a constant's
 * bits can be set. Bits 0, 1, 3 and 7 keep their places here, and 15, 31 and 63 go to 4, 5 and 6. */
    .section .text.mk_round_constants, "a", @progbits
.Lround_constants:
    .set .Lregister, 1
    .rept 24
    .set .Lpacked, 0
    .irp bit, 0,1,3,7,4,5,6
    .set .Lpacked, .Lpacked | (.Lregister & 1) << \bit
    .set .Lregister, (.Lregister << 1) ^ (.Lregister >> 7) * 0x171
    .endr
    .byte .Lpacked
    .endr

/* Points Y or Z at an offset in its memory. */
.macro AIM pointer, pair, offset
    .set .Ldistance, \offset - .Lat_\pointer
    .if .Ldistance > 63 || .Ldistance < -63
    MOVE \pair, .Ldistance
    .elseif .Ldistance > 0
    adiw \pair, .Ldistance
    .elseif .Ldistance < 0
    sbiw \pair, -.Ldistance
    .endif
    .set .Lat_\pointer, .Lat_\pointer + .Ldistance
.endm

/* Brings `size` bytes at an offset within reach of Y or Z, and sets .Lnear to their displacement. */
.macro REACH pointer, pair, offset, size
    .if \offset < .Lat_\pointer || (\offset + \size) > (.Lat_\pointer + 64)
    AIM \pointer, \pair, \offset
    .endif
    .set .Lnear, \offset - .Lat_\pointer
.endm

/* Runs a part on the lane at this offset. The fast profile repeats the part, and others call it. */
.macro ON_LANE pointer, pair, offset, part, argument=0
#ifdef MK_FAST
    REACH \pointer, \pair, \offset, 8
    \part \argument
#else
    AIM \pointer, \pair, \offset
    rcall .L\part\()_\argument
#endif
.endm

.macro DEFINE_PART part, arguments:vararg
    .set .Lnear, 0
    .irp argument, \arguments
.L\part\()_\argument:
    \part \argument
    ret
    .endr
.endm

/* Turns eight registers left by a few bits, or right if that number is negative. */
.macro SHIFT_LANE lane, bits
    .if \bits > 0
    .rept \bits
    lsl \lane
    FOR 7, rol \lane+1+BYTE
    adc \lane, ZERO
    .endr
    .else
    .rept -(\bits)
    mov r0, \lane
    lsr r0
    FOR 8, ror \lane+7-BYTE
    .endr
    .endif
.endm

/* EFFECT = the parity at Y, turned by one bit. */
.macro TURN_PARITY unused
    FOR 8, ldd EFFECT+BYTE, Y+.Lnear+BYTE
    SHIFT_LANE EFFECT, 1
.endm

.macro ADD_PARITY unused
    .irp i, 0,1,2,3,4,5,6,7
    ldd r0, Y+.Lnear+\i
    eor EFFECT+\i, r0
    .endr
.endm

/* Shifts are quicker than products for turns of up to two bits, but each count has its own code. */
#ifdef MK_FAST
#define MOST_SHIFTS 2
#else
#define MOST_SHIFTS 1
#endif

/* Fetches the lane at Z, and adds EFFECT. The first ways then turn it in place, by -MOST_SHIFTS to
 * MOST_SHIFTS bits. The last way multiplies it by FACTOR, into TURNED. */
#define BY_PRODUCTS 5
.macro FETCH_LANE way
    FOR 8, ldd FETCHED+BYTE, Z+.Lnear+BYTE
    FOR 8, eor FETCHED+BYTE, EFFECT+BYTE
    .if \way == BY_PRODUCTS
    .irp i, 0,2,4,6
    mul FETCHED+\i, FACTOR
    movw TURNED+\i, r0
    .endr
    .irp i, 1,3,5,7
    mul FETCHED+\i, FACTOR
    or TURNED+\i, r0
    or TURNED+((\i+1)&7), r1
    .endr
    .else
    SHIFT_LANE FETCHED, (\way-MOST_SHIFTS)
    .endif
.endm

/* Stores a lane at Y, turned by whole bytes. */
.macro STORE_LANE bytes, lane=TURNED
    FOR 8, std Y+.Lnear+((BYTE+\bytes)&7), \lane+BYTE
.endm

/* θ, ρ and π on one lane. A turn by 7 bits is one bit to the right, and a byte more. */
.macro MOVE_LANE x, y
    find_rotation \x, \y
    .set .Ltarget, KECCAK_LANE(\y, (2*\x+3*\y)%5)
#ifdef MK_TINY
    ldi FACTOR, 1 << (.Lrotation % 8)
    ON_LANE Z, Z_PAIR, KECCAK_LANE(\x,\y), FETCH_LANE, BY_PRODUCTS
    .irp bytes, 0,1,2,3,4,5,6,7
    .if \bytes == .Lrotation / 8
    ON_LANE Y, Y_PAIR, .Ltarget, STORE_LANE, \bytes
    .endif
    .endr
#else
    .set .Lway, (.Lrotation + MOST_SHIFTS) % 8
    .set .Lresult, FETCHED
    .if .Lway > 2 * MOST_SHIFTS
    ldi FACTOR, 1 << (.Lrotation % 8)
    .set .Lway, BY_PRODUCTS
    .set .Lresult, TURNED
    .endif
    .irp way, 0,1,2,3,4,5
    .if \way == .Lway
    ON_LANE Z, Z_PAIR, KECCAK_LANE(\x,\y), FETCH_LANE, \way
    .endif
    .endr
    REACH Y, Y_PAIR, .Ltarget, 8
    STORE_LANE ((.Lrotation+MOST_SHIFTS)/8), .Lresult
#endif
.endm

/* Rows 1 and 3 become lanes 1 and 3 of the new rows. They come out complemented, which saves χ
 * three complements in each row. */
.macro BY_COLUMNS
    .irp x, 0,1,2,3,4
    ON_LANE Y, Y_PAIR, PARITY(\x+1), TURN_PARITY
    ON_LANE Y, Y_PAIR, PARITY(\x+4), ADD_PARITY
    MOVE_LANE \x, 0
    MOVE_LANE \x, 2
    MOVE_LANE \x, 4
    FOR 8, com EFFECT+BYTE
    MOVE_LANE \x, 3
    MOVE_LANE \x, 1
    .endr
.endm

/* χ on one byte of each lane of a row, which are in registers 0 to 3 and 6 of the group `row`. The
 * results of lanes 0 to 4 are then in registers 5, 3, 6, 4 and 0. */
.macro CHI_BYTES row
    movw \row+4, \row
    and \row+5, \row+2
    eor \row+5, \row
    com \row+4
    or \row+4, \row+6
    eor \row+4, \row+3
    or \row, \row+1
    eor \row, \row+6
    com \row
    and \row+6, \row+3
    eor \row+6, \row+2
    or \row+3, \row+2
    eor \row+3, \row+1
.endm

/* Stores the results of CHI_BYTES in five lanes, from this offset on. */
.macro STORE_BYTES pointer, pair, offset, row
    .set .Lplace, \offset
    .irp result, 5,3,6,4,0
    REACH \pointer, \pair, .Lplace, 1
    std \pointer+.Lnear, \row+\result
    .set .Lplace, .Lplace + 8
    .endr
.endm

.macro ROW_OF_BYTES y, row
    .set .Lplace, KECCAK_LANE(0, \y)
    .irp input, 0,1,2,3,6
    REACH Y, Y_PAIR, .Lplace, 1
    ldd \row+\input, Y+.Lnear
    .set .Lplace, .Lplace + 8
    .endr
    CHI_BYTES \row
    STORE_BYTES Z, Z_PAIR, KECCAK_LANE(0,\y), \row
.endm

.macro BY_BYTES
    AIM Y, Y_PAIR, 0
    AIM Z, Z_PAIR, 0
    ldi r24, 8
.Lnext_byte:
    ROW_OF_BYTES 0, FIRST_ROW
    .irp y, 1,2,3,4
    ROW_OF_BYTES \y, OTHER_ROW
    .irp result, 5,3,6,4,0
    eor FIRST_ROW+\result, OTHER_ROW+\result
    .endr
    .endr
    STORE_BYTES Y, Y_PAIR, PARITY(0), FIRST_ROW
    AIM Y, Y_PAIR, 1
    AIM Z, Z_PAIR, 1
    dec r24
    breq 1f
    rjmp .Lnext_byte
1:  .set .Lat_Y, 8
    .set .Lat_Z, 8
.endm

/* Adds r19 to one byte of lane (0, 0), and of its column's parity. */
.macro IOTA_BYTE place
    .irp pointer, Y,Z
    ldd r0, \pointer+\place
    eor r0, r19
    std \pointer+\place, r0
    .endr
.endm

/* ι, for round r25. Y is at C[0], and Z at the state. */
.macro IOTA
    movw r20, Z_PAIR
    ldi r30, lo8(.Lround_constants)
    ldi r31, hi8(.Lround_constants)
    IF_FAR ldi r18, hh8(.Lround_constants)
    add r30, r25
    adc r31, ZERO
    IF_FAR adc r18, ZERO
    IF_FAR out RAMPZ, r18
    READ_FLASH r18, Z
    DONE_WITH_FLASH
    movw Z_PAIR, r20
    mov r19, r18
    andi r19, 0x8b
    IOTA_BYTE 0
    .irp place, 7,3,1
    lsl r18
    mov r19, r18
    andi r19, 0x80
    IOTA_BYTE \place
    .endr
.endm

/* The stack pointer is written in two halves, so interrupts wait meanwhile. */
.macro Y_TO_STACK
    in r0, SREG
    cli
    out SPL, r28
    out SPH, r29
    out SREG, r0
.endm

/* Pushes the parities of the state at r24, from the last byte down, and leaves Z at the state. */
.macro PUSH_PARITIES
    .irp pair, 26,Y_PAIR,Z_PAIR
    movw \pair, r24
    .endr
    adiw Z_PAIR, KECCAK_LANE(0,1)
    MOVE 26, KECCAK_LANE(0,3)
    MOVE Y_PAIR, KECCAK_LANE(0,4)
    ldi r24, 40
1:  ld r25, -X
    .irp pointer, Y,Z
    ld r0, -\pointer
    eor r25, r0
    ldd r0, \pointer+40
    eor r25, r0
    .endr
    push r25
    dec r24
    brne 1b
    clr ZERO
.endm

EXPORT mk_keccak_permute
    ENTER
    push ZERO
    add r20, r22
    push r20
    push r22
    PUSH_PARITIES
    STACK_TO_Y
    MOVE Y_PAIR, -KECCAK_STATE
    Y_TO_STACK
    .set .Lat_Y, -1
    .set .Lat_Z, 0
    AIM Y, Y_PAIR, PARITY(0)

.Lnext_round:
    BY_COLUMNS
    BY_BYTES
    AIM Y, Y_PAIR, PARITY(0)
    AIM Z, Z_PAIR, 0
    ldd r25, Y+ROUND-PARITY(0)
    IOTA
    ldd r24, Y+ROUNDS_RUN-PARITY(0)
    inc r24
    std Y+ROUNDS_RUN-PARITY(0), r24
    inc r25
    std Y+ROUND-PARITY(0), r25
    ldd r0, Y+END_ROUND-PARITY(0)
    cp r25, r0
    brsh 1f
    rjmp .Lnext_round

1:  AIM Y, Y_PAIR, (FRAME-1)
    Y_TO_STACK
    LEAVE

#ifndef MK_FAST
    DEFINE_PART TURN_PARITY, 0
    DEFINE_PART ADD_PARITY, 0
    DEFINE_PART FETCH_LANE, BY_PRODUCTS
#ifdef MK_TINY
    DEFINE_PART STORE_LANE, 0,1,2,3,4,5,6,7
#else
    DEFINE_PART FETCH_LANE, 0,1,2
#endif
#endif

#endif
