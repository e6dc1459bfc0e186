/* What qDSA's functions share. pymukummer/schemes/qdsa/protocol.py is their model, and group.h
 * explains the slots and the notation. */
#ifndef MK_QDSA_H
#define MK_QDSA_H

#include "../base.h"
#include "mukummer_qdsa.h"
#include "qdsa_formulas.h"

/* P[4] -> its encoding, which takes up the first two slots. */
const uint8_t *mk_qdsa_compress(mk_fe *slot);

/* nothing -> P[4]. */
uint8_t mk_qdsa_decompress_var(mk_fe *slot, const uint8_t encoded[MK_QDSA_POINT_BYTES]);

/* P[4] -> nothing. It returns 1 if P has this encoding, but perhaps for the bit sigma. */
uint8_t mk_qdsa_fits(mk_fe *slot, const uint8_t encoded[MK_QDSA_POINT_BYTES]);

/* nothing -> wrapped[3]. It also fails for a point that has a zero coordinate, or order 1 or 2. */
#define MK_QDSA_OPEN_KEY_SLOTS \
    MK_MAX(MK_QDSA_DECOMPRESS_SLOTS, MK_MAX(MK_CHECK_SHARED_SLOTS, MK_WRAP_SLOTS))
uint8_t mk_qdsa_open_key_var(mk_fe *slot, const uint8_t encoded[MK_QDSA_POINT_BYTES]);

/* Reduces the challenge's digest, which may be where h is. Of the digest mod N and its negative, h
 * is the even one, and -h the odd one. */
enum { MK_EVEN, MK_ODD };
void mk_qdsa_reduce_challenge(uint8_t h[MK_SCALAR_BYTES], const uint8_t *digest, uint8_t parity);

#endif
