/* The product and the square that field.S and ladder.S share. See registers.inc for the plan.
 *
 * Both use one level of Karatsuba, reduced as it goes. For A = A0 + A1 x and B = B0 + B1 x,
 *
 *   T0 + T1 x = A0 B0 + x A1 B1
 *   A B       = (1 + x)(T0 + T1 x) + x M  =  V + x (U + M)
 *
 * where M = (A0 - A1)(B1 - B0), U = T0 + T1 and V = U + T1. Each of the three half-size products
 * is accumulated on a half that the one before left in registers, so only two halves ever wait on
 * the stack. LOW and HIGH serve as a ring of 16 columns, which starts at either of them.
 */
#include "../select.h"
#if MK_FIELD == MK_BY_AVR

#include "registers.inc"

#define COLUMN(k) (LOW + ((k) & 15))

/* --- Rows: n bytes from register a on, times register b, added at `column` ---
 *
 * MUL overwrites the carry, so a carry chain can use only one product straight from r1:r0. Each
 * chain here takes that one, and one that MOVW has parked, and stops in the parked high byte: that
 * is at most 0xFE, so no carry leaves it. The next chain adds it in. A product costs five cycles.
 *
 * Rows come in twos. The first leaves its top byte in the high register of the pair `held`. The
 * second takes it from there, and parks its last product in the two columns that are new.
 * The pair `spare` is scratch.
 */

.macro ADD_PRODUCT a, b, column
    mul \a, \b
    add COLUMN(\column), r0
    adc COLUMN(\column+1), r1
.endm

.macro PARK pair, a, b
    mul \a, \b
    movw \pair, r0
.endm

/* The chains for the lower part of a row of 3 to 8. The caller ends the last, whose parked high
 * byte is in the pair `last`. */
.macro CHAINS n, a, b, column, last, other
    .irp j, 2,4,6
    .if \j < \n
        .if ((\n-1-\j) & 2) == 0
            .set .Lparked, \last
            .set .Lbefore, \other
        .else
            .set .Lparked, \other
            .set .Lbefore, \last
        .endif
        .if \j == 2
            PARK .Lparked, \a+2, \b
            ADD_PRODUCT \a, \b, \column
        .else
            adc .Lbefore+1, ZERO
            PARK .Lparked, \a+\j, \b
            ADD_PRODUCT \a+\j-3, \b, \column+\j-3
            adc COLUMN(\column+\j-1), .Lbefore+1
        .endif
        adc COLUMN(\column+\j), .Lparked
    .endif
    .endr
.endm

.macro FIRST_ROW n, a, b, column, held, spare
    .if \n & 1
    CHAINS \n, \a, \b, \column, \held, \spare
    adc \held+1, ZERO
    ADD_PRODUCT \a+\n-2, \b, \column+\n-2
    adc \held+1, ZERO
    .else
    CHAINS \n, \a, \b, \column, \spare, \held
    adc \spare+1, ZERO
    clr \held+1
    ADD_PRODUCT \a+\n-3, \b, \column+\n-3
    adc COLUMN(\column+\n-1), \spare+1
    adc \held+1, ZERO
    mul \a+\n-1, \b
    add COLUMN(\column+\n-1), r0
    adc \held+1, r1
    .endif
.endm

.macro SECOND_ROW n, a, b, column, held, spare
    .set .Lnew, COLUMN(\column+\n-1)
    PARK .Lnew, \a+\n-1, \b
    ADD_PRODUCT \a+\n-3, \b, \column+\n-3
    adc .Lnew, \held+1
    adc .Lnew+1, ZERO
    CHAINS \n, \a, \b, \column, \held, \spare
    adc .Lnew, \held+1
    adc .Lnew+1, ZERO
.endm

/* The rest of a row of 8 that has nothing to add to, from the carry into column 3. */
.macro FRESH_ROW_TAIL b, held
    adc COLUMN(3), ZERO
    .irp j, 3,5
    PARK COLUMN(\j+1), HALF+\j+1, \b
    ADD_PRODUCT HALF+\j, \b, \j
    adc COLUMN(\j+2), ZERO
    .endr
    PARK \held, HALF+7, \b
    add COLUMN(7), \held
    adc \held+1, ZERO
.endm

/* --- Both routines --- */

.macro PUSH_LOW
    FOR 8, push LOW+7-BYTE
.endm

/* Pop eight bytes, and add or subtract them with the carry. */
.macro POP_INTO_LOW first, rest
    pop r0
    \first LOW, r0
    .irp i, 1,2,3,4,5,6,7
    pop r0
    \rest LOW+\i, r0
    .endr
.endm

/* From T0 in HIGH, and T1 in LOW and the carry: U in HIGH and OVER, and V on the stack, in nine
 * bytes. OVER is at most 2, and V's ninth byte at most 4. */
.macro COMBINE
    clr MIDDLE
    rol MIDDLE
    CHAIN 8, add, adc, HIGH, LOW
    mov OVER, MIDDLE
    adc OVER, ZERO
    CHAIN 8, add, adc, LOW, HIGH
    adc MIDDLE, OVER
    push MIDDLE
    PUSH_LOW
.endm

/* HALF = |HALF - the half at `address`|. The carry and all of r1 are set if it was negative. */
.macro DISTANCE address
    CHAIN_FROM 8, sub, sbc, HALF, \address
    sbc r1, r1
    FOR 8, eor HALF+BYTE, r1
    CHAIN 8, sub, sbc, HALF, 1, 0
.endm

/* --- The product --- */

/* Byte i of the multiplier waits in a column that is not yet in use. The last is in OVER. */
#define MULTIPLIER(start, i) COLUMN(start+9+i)

.macro LOAD_MULTIPLIER start, offset
    FOR 7, ldd MULTIPLIER(\start,BYTE), Z+\offset+BYTE
    ldd OVER, Z+\offset+7
.endm

/* HALF times the multiplier, plus the first eight columns unless `fresh`. Y and Z are scratch. */
.macro HALF_PRODUCT start, fresh=0
    .irp i, 0,2,4,6
    .if \fresh && \i == 0
        PARK COLUMN(0), HALF, MULTIPLIER(0,0)
        PARK COLUMN(2), HALF+2, MULTIPLIER(0,0)
        ADD_PRODUCT HALF+1, MULTIPLIER(0,0), 1
        FRESH_ROW_TAIL MULTIPLIER(0,0), Y_PAIR
    .else
        FIRST_ROW 8, HALF, MULTIPLIER(\start,\i), \start+\i, Y_PAIR, Z_PAIR
    .endif
    .if \i < 6
        SECOND_ROW 8, HALF, MULTIPLIER(\start,\i+1), \start+\i+1, Y_PAIR, Z_PAIR
    .else
        SECOND_ROW 8, HALF, OVER, \start+7, Y_PAIR, Z_PAIR
    .endif
    .endr
.endm

.macro PUSH_POINTERS
    PUSH_PAIR Y_PAIR
    PUSH_PAIR Z_PAIR
.endm

.macro POP_POINTERS
    POP_PAIR Z_PAIR
    POP_PAIR Y_PAIR
.endm

/* Multiplies the plain elements at Y and Z, to a loose result.
 * Each HALF_PRODUCT fits its 16 columns, since
 * (x - 1)^2 + (x - 1) < x^2. */
EXPORT mk_avr_product
    /* A1 B1. Its high half wraps round, doubled; the T flag keeps the bit that falls off. */
    FOR 8, ldd HALF+BYTE, Y+8+BYTE
    LOAD_MULTIPLIER 0, 8
    PUSH_POINTERS
    HALF_PRODUCT 0, fresh=1
    POP_POINTERS
    PUSH_LOW
    bst TOP, 7
    CHAIN 8, add, adc, HIGH, HIGH

    /* Plus A0 B0. */
    FOR 8, ldd HALF+BYTE, Y+BYTE
    LOAD_MULTIPLIER 8, 0
    PUSH_POINTERS
    HALF_PRODUCT 8
    POP_POINTERS
    bld r0, 0
    lsr r0
    POP_INTO_LOW adc, adc
    movw r0, Y_PAIR         /* MIDDLE is part of Y */
    COMBINE
    movw Y_PAIR, r0
    push OVER

    /* M = |A0 - A1| t, where t = ±(B1 - B0) has eight bytes and a sign. Negating t is only a
     * complement, because its borrow can be taken first. */
    DISTANCE Y+8
    LOAD_MULTIPLIER 8, 8
    .irp i, 0,1,2,3,4,5,6
    ldd r0, Z+\i
    sbc MULTIPLIER(8,\i), r0
    eor MULTIPLIER(8,\i), r1
    .endr
    ldd r0, Z+7
    sbc OVER, r0
    eor OVER, r1
    sbc r0, r0
    eor r0, r1
    push r0
    PUSH_PAIR Z_PAIR
    HALF_PRODUCT 8
    POP_PAIR Z_PAIR

    /* The top half of U + M, corrected for the sign of t, wraps round doubled to join V. */
    pop r0
    pop OVER
    FOR 8, and HALF+BYTE, r0
    CHAIN 8, sub, sbc, LOW, HALF
    sbc MIDDLE, MIDDLE
    CHAIN 8, add, adc, LOW, LOW
    rol MIDDLE
    POP_INTO_LOW add, adc
    pop r0
    adc MIDDLE, r0
    ret

/* --- The square --- */

/* HALF squared, plus twice the first eight columns unless `fresh`, plus the T flag if `plus_t`.
 * It overwrites Y and the first two bytes of HALF. */
.macro HALF_SQUARE start, fresh=0, plus_t=0
    /* The products of two different bytes: a triangle of rows. */
    .set .Lheld, COLUMN(\start+14)
    .if \fresh
    PARK COLUMN(2), HALF+2, HALF
    mul HALF+1, HALF
    mov COLUMN(1), r0
    add COLUMN(2), r1
    FRESH_ROW_TAIL HALF, .Lheld
    .else
    FIRST_ROW 7, HALF+1, HALF, \start+1, .Lheld, Y_PAIR
    .endif
    SECOND_ROW 6, HALF+2, HALF+1, \start+3, .Lheld, Y_PAIR
    FIRST_ROW 5, HALF+3, HALF+2, \start+5, .Lheld, Y_PAIR
    SECOND_ROW 4, HALF+4, HALF+3, \start+7, .Lheld, Y_PAIR
    FIRST_ROW 3, HALF+5, HALF+4, \start+9, .Lheld, Y_PAIR
    PARK COLUMN(\start+12), HALF+7, HALF+5
    ADD_PRODUCT HALF+6, HALF+5, \start+11
    adc COLUMN(\start+13), ZERO
    mul HALF+7, HALF+6
    add COLUMN(\start+12), .Lheld+1
    adc COLUMN(\start+13), r0
    clr COLUMN(\start+14)
    adc COLUMN(\start+14), r1
    clr COLUMN(\start+15)

    /* Twice that. */
    .if \fresh
    clr COLUMN(0)           /* the carry is clear: the triangle fits its columns */
    .elseif \plus_t
    bld r0, 0
    lsr r0
    rol COLUMN(\start)
    .else
    lsl COLUMN(\start)
    .endif
    FOR 15, rol COLUMN(\start+1+BYTE)

    /* Plus the squares of the bytes. No square ends in 0xFF, so chains stop in a low byte. */
    PARK Y_PAIR, HALF+1, HALF+1
    ADD_PRODUCT HALF, HALF, \start
    ADD_SQUARES \start, 2, Y_PAIR, HALF
    ADD_SQUARES \start, 4, HALF, Y_PAIR
    ADD_SQUARES \start, 6, Y_PAIR, HALF
    adc COLUMN(\start+14), HALF
    adc COLUMN(\start+15), HALF+1
.endm

/* Add the square of byte i - 1, which is parked, and that of byte i. Park that of byte i + 1. */
.macro ADD_SQUARES start, i, parked, next
    adc \parked, ZERO
    PARK \next, HALF+\i+1, HALF+\i+1
    mul HALF+\i, HALF+\i
    add COLUMN(\start+2*\i-2), \parked
    adc COLUMN(\start+2*\i-1), \parked+1
    adc COLUMN(\start+2*\i), r0
    adc COLUMN(\start+2*\i+1), r1
.endm

/* Gives minus the square of the plain element at Z, as a loose result.
 * Here M = -(A0 - A1)^2, and it is cheaper to
 * negate U and V than M. */
EXPORT mk_avr_minus_square
    FOR 8, ldd HALF+BYTE, Z+8+BYTE
/* This entry does the same, when the high half is already in HALF. */
    .global mk_avr_minus_square_loaded
mk_avr_minus_square_loaded:
    HALF_SQUARE 0, fresh=1
    PUSH_LOW

    /* The high half of A1^2 wraps round doubled, just as HALF_SQUARE takes it. */
    FOR 8, ldd HALF+BYTE, Z+BYTE
    HALF_SQUARE 8
    POP_INTO_LOW add, adc
    COMBINE

    /* -U = ~U + 1, and ~U goes in halved because HALF_SQUARE doubles it. */
    FOR 8, com HIGH+BYTE
    com OVER
    bst HIGH, 0
    lsr TOP
    FOR 7, ror TOP-1-BYTE
    FOR 2, ldd HALF+BYTE, Z+BYTE  /* the rest of A0 is still there */
    DISTANCE Z+8
    HALF_SQUARE 8, plus_t=1

    /* The top half wraps round doubled to join -V. MIDDLE starts as that 1. */
    ldi MIDDLE, 1
    CHAIN 8, add, adc, LOW, LOW
    adc MIDDLE, ZERO
    POP_INTO_LOW sub, sbc
    pop r0
    sbc MIDDLE, r0
    ret

#endif
