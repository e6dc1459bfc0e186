/* What qDSA's functions share. pymukummer/schemes/qdsa/protocol.py is their model, and group.h explains the
 * slots and the notation. */
#ifndef MK_QDSA_H
#define MK_QDSA_H

#include "../base.h"
#include "../bytes.h"
#include "../hardened.h"
#include "../shake.h"
#include "mukummer_qdsa.h"
#include "qdsa_formulas.h"

/* P[4] -> its encoding, which takes up the first two slots. */
const uint8_t *mk_qdsa_compress(mk_fe *slot);

/* nothing -> P[4]. */
uint8_t mk_qdsa_decompress_var(mk_fe *slot, const uint8_t encoded[MK_QDSA_POINT_BYTES]);

/* nothing -> wrapped[3]. It also fails for a point that has a zero coordinate, or order 1 or 2. */
#define MK_QDSA_OPEN_KEY_SLOTS \
    MK_MAX(MK_QDSA_DECOMPRESS_SLOTS, MK_MAX(MK_CHECK_SHARED_SLOTS, MK_WRAP_SLOTS))
uint8_t mk_qdsa_open_key_var(mk_fe *slot, const uint8_t encoded[MK_QDSA_POINT_BYTES]);

/* The challenge is the hash of R, the public key, and then the message. This starts it. */
void mk_qdsa_start_challenge(mk_shake *shake, const uint8_t *R, const uint8_t *public_key);

/* This ends it. Of the hash mod N and its negative, h is the even one, and -h the odd one. */
enum { MK_EVEN, MK_ODD };
void mk_qdsa_finish_challenge(uint8_t h[MK_SCALAR_BYTES], mk_shake *shake, uint8_t parity);

/* Both, around a whole message. */
void mk_qdsa_challenge(uint8_t h[MK_SCALAR_BYTES], const uint8_t *R, const uint8_t *public_key,
                       const uint8_t *message, size_t length, uint8_t parity);

MK_DECLARE_ONCE(mk_qdsa_keygen);
MK_DECLARE_ONCE(mk_qdsa_sign);
MK_DECLARE_ONCE(mk_qdsa_verify);
MK_DECLARE_ONCE(mk_qdsa_verify_init);
MK_DECLARE_ONCE(mk_qdsa_verify_update);
MK_DECLARE_ONCE(mk_qdsa_verify_final);

#endif
