/* Constant-time table look-up. It reads eight bytes of every entry, then the next eight, so that
 * the bytes being gathered stay in registers. Addresses depend only on the table and its size.
 *
 *   r8-r15   GATHERED       r20  count        r23:r22  this column of the first entry
 *   r18      index          r21  the mask     r24      columns left
 *   r19      the entry      X    the result   Z        the table
 */
#include "registers.inc"

#define GATHERED 10

EXPORT mk_lookup
    FOR 8, push GATHERED+BYTE
    movw r26, r24
    ldi r24, 8
1:  movw Z_PAIR, r22
    FOR 8, clr GATHERED+BYTE
    clr r19
2:  mov r21, r19
    eor r21, r18
    subi r21, 1
    sbc r21, r21
    .irp i, 0,1,2,3,4,5,6,7
    lpm r0, Z+
    and r0, r21
    or GATHERED+\i, r0
    .endr
    adiw Z_PAIR, 64-8
    inc r19
    cp r19, r20
    brne 2b
    FOR 8, st X+, GATHERED+BYTE
    subi r22, lo8(-8)
    sbci r23, hi8(-8)
    dec r24
    brne 1b
    FOR 8, pop GATHERED+7-BYTE
    ret
