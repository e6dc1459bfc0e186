/* Constant-time table look-up. It reads one element of every entry, then the next element, so that
 * the bytes being gathered stay in registers. Addresses depend only on the table and its size.
 *
 *   r2-r17    GATHERED     r22:r21:r20  the table      r18  count    X  the result
 *   r19       entries until the one wanted             r23  index    Z  the entry
 *   r24       elements left                            r25  the mask
 *   r1        entries left, and so zero at the end
 */
#include "../select.h"
#if MK_LOOKUP == MK_BY_AVR

#include "registers.inc"

#define GATHERED 2

EXPORT mk_lookup
    FOR 16, push GATHERED+BYTE
    movw r26, r24
    mov r23, r16
    ldi r24, 4
.Lnext_element:
    movw Z_PAIR, r20
    IF_FAR out RAMPZ, r22
    FOR 16, clr GATHERED+BYTE
    mov r19, r23
    mov r1, r18
1:  subi r19, 1             /* borrows at the entry wanted, and not again for 255 more */
    sbc r25, r25
    .irp i, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    READ_FLASH r0, Z+
    and r0, r25
    or GATHERED+\i, r0
    .endr
    adiw Z_PAIR, 48
    IF_FAR brcs .Lnext_page
.Lnext_entry:
    dec r1
    brne 1b
    FOR 16, st X+, GATHERED+BYTE
    MOVE 20, 16
    IF_FAR sbci r22, -1
    dec r24
    breq 2f
    rjmp .Lnext_element
#ifdef __AVR_HAVE_ELPM__
.Lnext_page:
    in r0, RAMPZ
    inc r0
    out RAMPZ, r0
    rjmp .Lnext_entry
#endif
2:  DONE_WITH_FLASH
    FOR 16, pop GATHERED+15-BYTE
    ret

#endif
