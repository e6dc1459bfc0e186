/* Keccak-f[1600] (FIPS 202), in place, with θ's five lanes D on the stack.
 *
 * A round has two passes. One follows π's cycle of 24 lanes, adding D and rotating as it goes. The
 * other takes one byte of every lane at a time, applies χ and ι, and finds the next round's D.
 * The small profile calls one routine for each lane. The fast one unrolls the cycle, so that a lane
 * can be rotated by shifts where they are quicker.
 *
 *   by lanes                        by bytes
 *   r2-r9    FETCHED  a lane        r2-r6    ROW     five bytes, and r8-r12 their new values
 *   r10-r17  ROTATED  the last one  r13-r17  PARITY  of the five columns
 *   r18      FACTOR   2^(bits)      r18-r22  BEFORE  the parities of the byte before
 *   Y        the state              r24              bytes left
 *   Z        D, byte by byte        r25              rounds left; X is D, and Z the constants
 */
#include "../select.h"
#if MK_KECCAK == MK_BY_AVR

#include "registers.inc"

#define FETCHED 2
#define ROTATED 10
#define FACTOR 18

#define ROW 2
#define NEW 8
#define PARITY 13
#define BEFORE 18
#define PAGE r23 /* the third byte of the constants' address */
#define BYTES r24
#define ROUNDS r25

#define D_SIZE 40

    .global MK_AVR_CLASH
MK_AVR_CLASH:

/* ι's constants, from the shift register of the standard's Algorithm 5. */
    .section .text.mk_round_constants, "a", @progbits
    .set .Lregister, 1
    .rept 24
    .set .Llow, 0
    .irp bit, 0,1,3,7,15,31
    .set .Llow, .Llow | (.Lregister & 1) << \bit
    .set .Lregister, (.Lregister << 1) ^ (.Lregister >> 7) * 0x171
    .endr
    .long .Llow, (.Lregister & 1) << 31
    .set .Lregister, (.Lregister << 1) ^ (.Lregister >> 7) * 0x171
    .endr
.Lend_of_round_constants:

/* ROTATED = FETCHED, turned by the bits of FACTOR. */
.macro TURN_BY_PRODUCTS from=FETCHED, to=ROTATED
    .irp i, 0,2,4,6
    mul \from+\i, FACTOR
    movw \to+\i, r0
    .endr
    .irp i, 1,3,5,7
    mul \from+\i, FACTOR
    or \to+\i, r0
    or \to+((\i+1)&7), r1
    .endr
.endm

.macro ADD_D lane, address
    .irp i, 0,1,2,3,4,5,6,7
    ldd r0, \address+5*\i
    eor \lane+\i, r0
    .endr
.endm

/* VISIT fetches the lane at Y, and puts the one before there, turned by whole bytes. Then it adds
 * column .Lx of D to the one fetched, and turns it by the bits of .Loffset that make no whole byte. */
#ifdef MK_FAST

/* Shifts turn a lane in place, so the two groups of registers change roles: .Lheld is the one that
 * waits to be stored. A turn by 6 or 7 bits is one to the right, and a byte more. */
.macro VISIT
    .if .Lt == 1
    .set .Lheld, ROTATED
    .endif
    .set .Lfree, FETCHED + ROTATED - .Lheld
    .if .Lt < 25
    FOR 8, ldd .Lfree+BYTE, Y+BYTE
    .endif
    .if .Lt > 1
    FOR 8, std Y+((BYTE+.Lwhole_bytes)&7), .Lheld+BYTE
    .endif
    .if .Lt < 25
    ADD_D .Lfree, Z+.Lx
    .set .Lwhole_bytes, (.Loffset + 2) >> 3
    .set .Lbits, .Loffset - 8 * .Lwhole_bytes
    .if .Lbits > 2
    ldi FACTOR, 1 << .Lbits
    TURN_BY_PRODUCTS .Lfree, .Lheld
    .else
    .set .Lheld, .Lfree
    SHIFT_HELD
    .endif
    .endif
.endm

.macro SHIFT_HELD
    .if .Lbits > 0
    .rept .Lbits
    lsl .Lheld
    FOR 7, rol .Lheld+1+BYTE
    adc .Lheld, BYTES       /* which is zero between passes */
    .endr
    .else
    .rept -.Lbits
    mov r0, .Lheld
    lsr r0
    FOR 8, ror .Lheld+7-BYTE
    .endr
    .endif
.endm

#else

/* Z is at the column of D. */
ROUTINE exchange_lanes
    .irp bytes, 0,1,2,3,4,5,6,7
.Lexchange_\bytes:
    FOR 8, ldd FETCHED+BYTE, Y+BYTE
    FOR 8, std Y+((BYTE+\bytes)&7), ROTATED+BYTE
    .if \bytes < 7
    rjmp 1f
    .endif
    .endr
1:  ADD_D FETCHED, Z
    TURN_BY_PRODUCTS
    ret

.macro VISIT
    .if .Lx > .Lx_before
    adiw Z_PAIR, .Lx-.Lx_before
    .elseif .Lx < .Lx_before
    sbiw Z_PAIR, .Lx_before-.Lx
    .endif
    ldi FACTOR, 1 << (.Loffset & 7)
    .irp bytes, 0,1,2,3,4,5,6,7
    .if \bytes == .Lwhole_bytes
    call .Lexchange_\bytes
    .endif
    .endr
    .set .Lwhole_bytes, (.Loffset >> 3) & 7
.endm

#endif

/* θ, ρ and π, by the walk of the standard's Algorithm 2. Y is at the state before and after. */
.macro BY_LANES
    .irp i, 0,1,2,3,4,5,6,7
    ldd r0, Z+5*\i
    ldd r1, Y+\i
    eor r0, r1
    std Y+\i, r0
    .endr

    /* The first lane is visited twice: the first visit only fetches, and the last only stores. */
    .set .Lx, 1
    .set .Ly, 0
    .set .Lx_before, 0
    .set .Llane_before, 0
    .set .Loffset, 0
    .set .Lwhole_bytes, 0
    .set .Lt, 0
    .rept 25
    MOVE Y_PAIR, 8*(.Lx+5*.Ly-.Llane_before)
    .set .Lt, .Lt + 1
    .set .Loffset, .Loffset + .Lt
    VISIT
    .set .Lx_before, .Lx
    .set .Llane_before, .Lx + 5 * .Ly
    .set .Lx, .Ly
    .set .Ly, (2 * .Lx_before + 3 * .Ly) % 5
    .endr
    sbiw Y_PAIR, 8
.endm

/* χ and ι unless the T flag is set, then D. Y is at the state before and after. */
.macro BY_BYTES
    FOR 5, clr BEFORE+BYTE
    ldi BYTES, 8
.Lnext_byte:
    .irp y, 0,1,2,3,4
    FOR 5, ldd NEW+BYTE, Y+8*BYTE
    brts 2f
    movw ROW, NEW
    movw ROW+2, NEW+2
    mov ROW+4, NEW+4
    FOR 5, com ROW+BYTE
    FOR 5, and ROW+BYTE, NEW+(BYTE+1)%5
    FOR 5, eor NEW+BYTE, ROW+(BYTE+1)%5
    FOR 5, std Y+8*BYTE, NEW+BYTE
2:  .if \y == 0
    FOR 5, mov PARITY+BYTE, NEW+BYTE
    .else
    FOR 5, eor PARITY+BYTE, NEW+BYTE
    .endif
    .if \y < 4
    adiw Y_PAIR, 40
    .endif
    .endr
    MOVE Y_PAIR, -160

    ld r1, Y
    brts 3f
    READ_FLASH r0, Z+
    eor r1, r0
    eor PARITY, r0
3:  st Y+, r1

    .irp x, 0,1,2,3,4
    mov r0, PARITY+(\x+1)%5
    lsl BEFORE+(\x+1)%5
    rol r0
    eor r0, PARITY+(\x+4)%5
    st X+, r0
    .endr
    FOR 5, mov BEFORE+BYTE, PARITY+BYTE
    dec BYTES
    breq 4f
    rjmp .Lnext_byte
4:  sbiw Y_PAIR, 8

    /* The bits that left the top byte enter the bottom one. */
    sbiw r26, D_SIZE
    .irp x, 0,1,2,3,4
    ld r0, X
    lsl BEFORE+(\x+1)%5
    clr r1
    rol r1
    eor r0, r1
    st X+, r0
    .endr
    sbiw r26, 5
.endm

EXPORT mk_keccak_permute
    ENTER
    ldi r23, D_SIZE
1:  push r1
    dec r23
    brne 1b
    STACK_TO_Y
    movw r26, Y_PAIR
    adiw r26, 1
    movw Y_PAIR, r24
    mov ROUNDS, r22
    ldi r30, lo8(.Lend_of_round_constants)
    ldi r31, hi8(.Lend_of_round_constants)
    IF_FAR ldi PAGE, hh8(.Lend_of_round_constants)
    .rept 3
    lsl r22
    .endr
    sub r30, r22
    sbci r31, 0
    IF_FAR sbci PAGE, 0
    set

.Lnext_round:
    IF_FAR out RAMPZ, PAGE
    BY_BYTES
    IF_FAR in PAGE, RAMPZ
    DONE_WITH_FLASH
    clt
    subi ROUNDS, 1
    brcc 1f
    rjmp .Ldone
1:  movw r20, Z_PAIR
    movw Z_PAIR, r26
    BY_LANES
    movw Z_PAIR, r20
    rjmp .Lnext_round

.Ldone:
    ldi r23, D_SIZE
1:  pop r0
    dec r23
    brne 1b
    LEAVE

#endif
