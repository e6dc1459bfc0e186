/* Arithmetic modulo q = 2^127 - 1 on groups of registers. A value takes one of these forms:
 *
 *   plain     below 2^128: every input, and every output unless it is said to be tight
 *   tight     below 2^127 + 2^108
 *   loose     128 bits and a small fifth word, which is signed after a subtraction
 *   product   256 bits: the low half in a group, and the high half in S0, r12, lr and S1,
 *             where S is the scratch group. S2 and S3 are free.
 *
 * UMAAL lo, hi, a, b sets (hi : lo) to a·b + lo + hi, which always fits, and takes one cycle.
 * So products have no carries to propagate.
 */

/* R = A·B, as a product. A may be S, and is then lost. Each line ends with the word that it adds
 * to: UMULL opens a second partial sum for that word, and UMAAL closes one.
 *
 * A square is the same sixteen steps. Doubling the six mixed terms would cost what it saves. */
.macro multiply R, A, B, S
    umull \R\()0, \R\()1, \A\()0, \B\()0 /* 0 */
    umull \R\()2, r12,    \A\()0, \B\()1 /* 1 */
    umaal \R\()1, \R\()2, \A\()1, \B\()0 /* 1 */
    umaal \R\()2, r12,    \A\()0, \B\()2 /* 2 */
    umull \R\()3, \S\()0, \A\()0, \B\()3 /* 3 */
    umaal \R\()3, r12,    \A\()1, \B\()2 /* 3 */
    umaal \S\()0, r12,    \A\()1, \B\()3 /* 4 */
    umull lr,     \S\()1, \A\()1, \B\()1 /* 2 */
    umaal \R\()2, lr,     \A\()2, \B\()0 /* 2 */
    umaal \R\()3, lr,     \A\()2, \B\()1 /* 3 */
    umaal \S\()0, lr,     \A\()2, \B\()2 /* 4 */
    umaal r12,    lr,     \A\()2, \B\()3 /* 5 */
    umaal \R\()3, \S\()1, \A\()3, \B\()0 /* 3 */
    umaal \S\()0, \S\()1, \A\()3, \B\()1 /* 4 */
    umaal r12,    \S\()1, \A\()3, \B\()2 /* 5 */
    umaal lr,     \S\()1, \A\()3, \B\()3 /* 6 */
.endm

/* As 2^128 = 2, the high half of a product counts twice. This adds it to three words of R. */
.macro add_high_words R, S, two, carry
    umaal \R\()0, \carry, \S\()0, \two
    umaal \R\()1, \carry, r12, \two
    umaal \R\()2, \carry, lr, \two
.endm

/* From a product to a loose value, whose fifth word is at most 2. */
.macro loosen_product R, S, two, fifth
    movs \two, #2
    movs \fifth, #0
    add_high_words \R, \S, \two, \fifth
    umaal \R\()3, \fifth, \S\()1, \two
.endm

/* From a product to a tight value, in one pass, because the top word goes first. Doubled, it parts
 * at bit 127: what is above, at most 5, is carried into word 0, and 31 bits stay. */
.macro reduce_product R, S, two, carry
    movs \two, #2
    umull \R\()3, \carry, \R\()3, \two
    umlal \R\()3, \carry, \S\()1, \two
    umlal \R\()3, \carry, \S\()1, \two
    add_high_words \R, \S, \two, \carry
    add \R\()3, \carry, \R\()3, lsr #1
.endm

/* R = A + B or A - B, with the carry in the flag. */
.macro chain first, next, R, A, B
    \first \R\()0, \A\()0, \B\()0
    \next \R\()1, \A\()1, \B\()1
    \next \R\()2, \A\()2, \B\()2
    \next \R\()3, \A\()3, \B\()3
.endm

/* Moves bit 127 of a loose value into its fifth word, which then counts in units of 2^127 = 1. */
.macro part_at_127 R, fifth
    adds \R\()3, \R\()3, \R\()3
    adcs \fifth, \fifth, \fifth
    lsrs \R\()3, \R\()3, #1
.endm

/* From a loose value whose fifth word c is not negative to at most q + 2c + 1. */
.macro fold R, fifth
    part_at_127 \R, \fifth
    adds \R\()0, \R\()0, \fifth
    adcs \R\()1, \R\()1, #0
    adcs \R\()2, \R\()2, #0
    adc \R\()3, \R\()3, #0
.endm

/* From any loose value to a plain one. If the fifth word is negative, q is added with it. */
.macro fold_signed R, fifth, sign
    part_at_127 \R, \fifth
    asrs \sign, \fifth, #31
    add \fifth, \fifth, \sign
    adds \R\()0, \R\()0, \fifth
    adcs \R\()1, \R\()1, \sign
    adcs \R\()2, \R\()2, \sign
    adc \R\()3, \R\()3, \sign, lsr #1
.endm
