/* Reduction, and the two stages of the Hadamard transform.
 *
 * An element has four words. A wide element has a fifth, which is small and may be negative.
 */
#define ELEMENT 16
#define WIDE 20

/* w0..w3 = (w0..w3, top), for 0 <= top < 2^31. The result is at most 2^127 + 2·top. */
.macro fold top, w0=r0, w1=r1, w2=r2, w3=r3
    adds \w3, \w3, \w3
    adcs \top, \top, \top
    lsrs \w3, \w3, #1
    adds \w0, \w0, \top
    movs \top, #0
    adcs \w1, \w1, \top
    adcs \w2, \w2, \top
    adcs \w3, \w3, \top
.endm

/* The same for |top| < 2^29. It adds q to a negative number, so the result may be anything below
 * 2^128. */
.macro fold_signed top=r4, w0=r0, w1=r1, w2=r2, w3=r3, sign=r5, top_sign=r6
    adds \w3, \w3, \w3
    adcs \top, \top, \top
    lsrs \w3, \w3, #1
    asrs \sign, \top, #31
    lsrs \top_sign, \sign, #1
    adds \top, \top, \sign
    adds \w0, \w0, \top
    adcs \w1, \w1, \sign
    adcs \w2, \w2, \sign
    adcs \w3, \w3, \top_sign
.endm

/* The first stage, on y in r0-r3 and x at the address in r7: stores the wide y + x at the address
 * in r6, and leaves the wide y - x in r0-r4. Uses r5-r7. */
.macro butterfly
    ldm r7!, {r4, r5}
    adds r4, r4, r0
    adcs r5, r5, r1
    stm r6!, {r4, r5}
    ldm r7!, {r4, r5}
    adcs r4, r4, r2
    adcs r5, r5, r3
    stm r6!, {r4, r5}
    movs r4, #0
    adcs r4, r4, r4
    str r4, [r6]
    subs r7, #ELEMENT
    ldm r7, {r4-r7}
    subs r0, r0, r4
    sbcs r1, r1, r5
    sbcs r2, r2, r6
    sbcs r3, r3, r7
    sbcs r4, r4, r4
.endm

/* The second stage: r0-r4 = the wide element at the address in r4, plus or minus the one at the
 * address in r7. `operation` is add or sub. Uses r5-r7. */
.macro combine operation
    ldm r4, {r0-r4}
    ldm r7!, {r5, r6}
    combine_loaded \operation
.endm

/* The same for two neighbours, from the address in r7. */
.macro combine_neighbours operation
    ldm r7!, {r0-r6}
    combine_loaded \operation
.endm

.macro combine_loaded operation
  .ifc \operation, add
    combine_words adds, adcs
  .else
    combine_words subs, sbcs
  .endif
.endm

.macro combine_words first, next
    \first r0, r0, r5
    \next r1, r1, r6
    ldm r7, {r5-r7}
    \next r2, r2, r5
    \next r3, r3, r6
    \next r4, r4, r7
.endm
