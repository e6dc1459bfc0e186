/* Constant-time table look-up. It reads one element of every entry, then the next element, so that
 * the bytes being gathered stay in registers. Addresses depend only on the table and its size.
 *
 *   r2-r17   GATHERED    r18  index     r19  entries until the one wanted    X  the result
 *   r23:r22  the table   r20  count     r21  entries left                    Z  the entry
 *   r24      elements left              r25  the mask
 */
#include "registers.inc"

#define GATHERED 2

EXPORT mk_lookup
    FOR 16, push GATHERED+BYTE
    movw r26, r24
    ldi r24, 4
.Lnext_element:
    movw Z_PAIR, r22
    FOR 16, clr GATHERED+BYTE
    mov r19, r18
    mov r21, r20
1:  subi r19, 1             /* borrows at the entry wanted, and not again for 255 more */
    sbc r25, r25
    .irp i, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    lpm r0, Z+
    and r0, r25
    or GATHERED+\i, r0
    .endr
    adiw Z_PAIR, 48
    dec r21
    brne 1b
    FOR 16, st X+, GATHERED+BYTE
    MOVE 22, 16
    dec r24
    breq 2f
    rjmp .Lnext_element
2:  FOR 16, pop GATHERED+15-BYTE
    ret
