/* Points of the Kummer surface and of the Jacobian.
 *
 * Like the programs of interpreter.h, these work in place on the caller's slots, so that no point
 * is on the stack twice. "P[4], wrapped[3] -> R[4]" means that a function finds P in slots 0 to 3
 * and `wrapped` in slots 4 to 6, and leaves R in slots 0 to 3. Its MK_..._SLOTS is how many it may
 * use. Algorithm numbers are those of the muKummer paper.
 *
 * A function that can fail returns 1 if its result is good. Throughout the library, a function runs
 * in constant time unless its name ends in _var or mukummer.h says otherwise.
 */
#ifndef MK_GROUP_H
#define MK_GROUP_H

#include "checks.h"
#include "formulas.h"
#include "scalar.h"

#define MK_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Bytes to elements. It fails unless all are below q. */
uint8_t mk_read_elements(mk_fe *slot, const uint8_t *bytes, uint8_t count);

/* Algorithm 7: wrapped[3] -> wrapped[3], [m]P[4], [m + 1]P[4], for m the lowest `bits` bits. It
 * fails only if an FPGA core does, and then leaves zeros. */
#define MK_LADDER_SLOTS MK_LADDER_START_SLOTS
uint8_t mk_ladder(mk_fe *slot, const uint8_t *scalar, uint16_t bits);

/* The same, and it leaves the echo of mk_ladder_echoed in the next slot. */
#define MK_ECHO_SLOT 11
#define MK_ECHOED_LADDER_SLOTS MK_MAX(MK_LADDER_SLOTS, MK_ECHO_SLOT + MK_CHECKED)
uint8_t mk_echoed_ladder(mk_fe *slot, const uint8_t *scalar, uint16_t bits);

/* Returns 1 if a ladder on this scalar leaves this echo. It adds the right echo to the one given.
 * The scalar has no bit set above its `bits`. */
uint8_t mk_is_echo(mk_fe *echo, const uint8_t *scalar, uint16_t bits);

/* mk_ladder for two views of a public scalar. It fails unless it took the second view's steps. */
uint8_t mk_checked_ladder_var(mk_fe *slot, const uint8_t *scalar, const uint8_t *second_view,
                              uint16_t bits);

/* Algorithm 13: P[4], wrapped[3] -> [m]P[4]. */
#define MK_MULTIPLY_SLOTS MK_MAX(4 + MK_LADDER_SLOTS, MK_RECOVER_WRAPPED_SLOTS)
uint8_t mk_multiply(mk_fe *slot, const uint8_t *scalar, uint16_t bits);

/* Algorithm 1: P[4] -> its encoding, which takes up the first two slots. */
const uint8_t *mk_compress(mk_fe *slot);

/* P[4] -> its encoding, once for each view. It fails if P is off the curve. */
uint8_t mk_encode_views(uint8_t first[MK_PUBLIC_BYTES], uint8_t second[MK_PUBLIC_BYTES], mk_fe *slot);

/* Algorithm 2: nothing -> P[4]. */
uint8_t mk_decompress(mk_fe *slot, const uint8_t encoded[MK_PUBLIC_BYTES]);

#endif
