/* Several field operations in one call. registers.inc has the register plan and the bounds. */
#include "../select.h"
#if MK_COMPOUND == MK_BY_AVR

#include "registers.inc"

/* The result is tight. mk_avr_minus_square negates each square, but squaring again undoes that,
 * so only the last needs correcting. */
EXPORT mk_fe_sqr_times
    ENTER
    PUSH_PAIR 24
    movw Z_PAIR, r22
    rjmp 2f
1:  FOLD
    POP_PAIR Z_PAIR
    PUSH_PAIR Z_PAIR
    STORE
mk_square_again:            /* the prover states its invariant here */
    mov r20, r29
2:  push r20
    call mk_avr_minus_square
    pop r29
    dec r29
    brne 1b
    COMPLEMENT
    FOLD 1
    POP_PAIR Z_PAIR
    STORE
    LEAVE

#ifdef MK_FAST

/* The running value is loose, and its sums move OVER by at most 8, which FOLD has room for. It is
 * stored tight. Z is always at some slot, and the assembler keeps track of which. */

.macro SEEK slot
    .if \slot != .Lat
    MOVE Z_PAIR, 16*(\slot-.Lat)
    .endif
    .set .Lat, \slot
.endm

.macro NO_OVERFLOW
    clr MIDDLE
    clr OVER
.endm

.macro GET_SLOT a
    SEEK \a
    FOR 16, ldd LOW+BYTE, Z+BYTE
    NO_OVERFLOW
.endm

.macro MULTIPLY_SLOTS a, b
    SEEK \a
    movw Y_PAIR, Z_PAIR
    SEEK \b
    call mk_avr_product
.endm

ROUTINE square
    call mk_avr_minus_square
    COMPLEMENT
    FOLD 1
    NO_OVERFLOW
    ret

.macro SQUARE_SLOT a
    SEEK \a
    call square
.endm

.macro APPLY_SLOT first, rest, a
    SEEK \a
    CHAIN_FROM 16, \first, \rest, LOW, Z+0
    \rest OVER, ZERO
.endm

.macro TAKE_FROM_SLOT a
    SEEK \a
    neg MIDDLE
    neg OVER
    clc
    .irp i, 0,2,4,6,8,10,12,14
    FOR 2, ldd BYTE, Z+\i+BYTE
    CHAIN 2, sbc, sbc, 0, LOW+\i
    movw LOW+\i, r0
    .endr
    sbc OVER, ZERO
.endm

.macro PUT_SLOT r
    SEEK \r
    FOLD
    STORE
    NO_OVERFLOW
.endm

#define GET(a) GET_SLOT a $
#define PRODUCT(a, b) MULTIPLY_SLOTS a, b $
#define SQUARE(a) SQUARE_SLOT a $
#define PLUS(a) APPLY_SLOT add, adc, a $
#define MINUS(a) APPLY_SLOT sub, sbc, a $
#define TAKE_FROM(a) TAKE_FROM_SLOT a $
#define PUT(r) PUT_SLOT r $
#define PASS PUT

EXPORT mk_comb_add
    ENTER
    movw Z_PAIR, r24
    .set .Lat, 0
#include "comb_add.h"
    LEAVE

#endif

#endif
