/* qDSA: signatures and key exchange on muKummer's surface, with keys and points of 32 bytes.
 *
 * Add this folder's sources to the library's. Everything at the top of mukummer.h holds here too,
 * and each function is used as the one there whose name lacks "qdsa_".
 *
 * Never use one secret for both muKummer and qDSA. They derive the same nonce, so one message signed
 * under each gives the secret away. A secret that begins with one scheme's label is refused by the
 * other.
 */
#ifndef MUKUMMER_QDSA_H
#define MUKUMMER_QDSA_H

#include "../mukummer.h"

#ifdef __cplusplus
extern "C" {
#endif

#define MK_QDSA_SIGNATURE_BYTES 64
#define MK_QDSA_POINT_BYTES 32

/* --- Signatures --- */

/* A signing key. Only mk_qdsa_keygen and mk_qdsa_key_upgrade may fill it. */
typedef struct {
    uint8_t expanded[64];                /* secret */
    uint8_t check[4];                    /* so that muKummer's keys are refused too */
    uint8_t public_key[MK_PUBLIC_BYTES]; /* what verifiers need */
} mk_qdsa_key;

/* Derives a signing key. Constant time.
 *
 *   key     out  the key, which holds a secret: clear it when you are done
 *   secret  in   32 random bytes, or the 8 bytes "mk-qdsa1" and then 24 random ones
 *
 * It refuses a secret that begins with muKummer's label "mk-sign1", and where mk_keygen does. */
int mk_qdsa_keygen(mk_qdsa_key *key, const uint8_t secret[MK_SECRET_BYTES]) MK_MUST_CHECK;

/* Converts an mk_qdsa_key that an earlier release stored, as mk_key_upgrade does.
 *
 *   key  out  the same key, in today's format; a refusal leaves it as it was
 *   old  in   the stored bytes, which may be at the start of `key` */
int mk_qdsa_key_upgrade(mk_qdsa_key *key, const uint8_t old[MK_OLD_KEY_BYTES]) MK_MUST_CHECK;

/* Signs a message. Constant time. As with mk_sign, only MK_COUNTERMEASURES makes it random.
 *
 *   signature  out  R and then s
 *   key        in   as mk_qdsa_keygen left it
 *   message    in   it is read more than once
 *   length     in   of the message, in bytes; it is public
 *
 * It refuses where mk_sign does. */
int mk_qdsa_sign(uint8_t signature[MK_QDSA_SIGNATURE_BYTES], const mk_qdsa_key *key,
                 const uint8_t *message, size_t length) MK_MUST_CHECK;

/* Checks a signature. Variable time.
 *
 *   public_key  in  the signer's; any 32 bytes are safe to pass
 *   message     in  in RAM, on a CPU that addresses its flash apart
 *   length      in  of the message, in bytes
 *   signature   in  any 64 bytes are safe to pass
 *
 * It returns MK_OK if the signature is valid, and refuses any other, and any degenerate key. If
 * (R, s) is valid, then so is (R, N - s). */
int mk_qdsa_verify(const uint8_t public_key[MK_PUBLIC_BYTES], const uint8_t *message, size_t length,
                   const uint8_t signature[MK_QDSA_SIGNATURE_BYTES]) MK_MUST_CHECK;

/* --- Verifying a message in pieces --- */

/* Its fields are private, and hold nothing secret. */
typedef struct {
    mk_hash_room hash;
    uint8_t public_key[MK_PUBLIC_BYTES], signature[MK_QDSA_SIGNATURE_BYTES];
} __attribute__((aligned(__alignof__(uint64_t)))) mk_qdsa_verifier;

/* Begins. It checks nothing yet, so its MK_OK does not mean "valid".
 *
 *   state       out  for the two functions below
 *   public_key  in   as for mk_qdsa_verify; it is copied
 *   signature   in   likewise */
int mk_qdsa_verify_init(mk_qdsa_verifier *state, const uint8_t public_key[MK_PUBLIC_BYTES],
                        const uint8_t signature[MK_QDSA_SIGNATURE_BYTES]);

/* Takes the next piece of the message.
 *
 *   state   in, out  from mk_qdsa_verify_init
 *   piece   in       in RAM, on a CPU that addresses its flash apart
 *   length  in       of the piece, in bytes; it may be 0 */
int mk_qdsa_verify_update(mk_qdsa_verifier *state, const uint8_t *piece, size_t length);

/* Does all the work on the surface, and returns what mk_qdsa_verify would. Variable time.
 *
 *   state  in, out  it refuses everything afterwards, until the next mk_qdsa_verify_init */
int mk_qdsa_verify_final(mk_qdsa_verifier *state) MK_MUST_CHECK;

/* --- Key exchange --- */

/* Derives the point to send to the peer. Constant time.
 *
 *   point   out  the public point
 *   secret  in   a random little-endian integer; make it even and below 2^249
 *
 * It refuses a secret that is a multiple of N or is labelled for signing, or if mk_random fails. */
int mk_qdsa_dh_keygen(uint8_t point[MK_QDSA_POINT_BYTES], const uint8_t secret[MK_SECRET_BYTES])
    MK_MUST_CHECK;

/* Derives the point that both sides share. Constant time; the peer's point is public.
 *
 *   shared  out  a secret group element, not yet a key: hash it
 *   secret  in   the one given to mk_qdsa_dh_keygen
 *   peer    in   the point that the peer sent; any 32 bytes are safe to pass
 *
 * It refuses a peer that does not decompress or has a zero coordinate, a peer or a result of order
 * 1 or 2, a secret that is labelled for signing, or if mk_random fails. */
int mk_qdsa_dh_exchange(uint8_t shared[MK_QDSA_POINT_BYTES], const uint8_t secret[MK_SECRET_BYTES],
                        const uint8_t peer[MK_QDSA_POINT_BYTES]) MK_MUST_CHECK;

#ifdef __cplusplus
}
#endif

#endif
