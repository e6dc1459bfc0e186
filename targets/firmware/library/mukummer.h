/* muKummer: signatures and key exchange on a genus-2 Kummer surface.
 *
 * There is no allocation, static state or stdio. Buffers may have any alignment, and an output may
 * be the same buffer as an input. No pointer may be NULL, except to a message of length 0.
 *
 * Every function returns MK_OK, which is zero, or MK_REFUSED. After MK_REFUSED its output is all
 * zeros. A glitch can give other results, so compare with MK_OK.
 *
 * "Constant time" below means that no secret steers a branch or indexes memory, and that the
 * function clears the stack that it used. "Variable time" functions take only public data.
 *
 * mukummer_config.h lists the switches, mukummer_image.h checks firmware images, and
 * qdsa/mukummer_qdsa.h has the successor scheme.
 */
#ifndef MUKUMMER_H
#define MUKUMMER_H

#include <stddef.h>
#include <stdint.h>

#include "mk_flash.h"
#include "mukummer_config.h"

#ifdef __cplusplus
extern "C" {
#endif

#define MK_SECRET_BYTES 32
#define MK_PUBLIC_BYTES 32
#define MK_SIGNATURE_BYTES 48
#define MK_POINT_BYTES 48
#define MK_ENTROPY_BYTES 64
#define MK_MAX_DERIVED_BYTES 8160

#define MK_OK 0
#define MK_REFUSED 1

/* The compiler warns if the result of such a function is ignored. */
#define MK_MUST_CHECK __attribute__((warn_unused_result))

/* --- Signatures --- */

/* A signing key, which may be stored as it is. Only mk_keygen and mk_key_upgrade may fill it. */
typedef struct {
    uint8_t expanded[64];                /* secret: H(d), the nonce prefix and then d' */
    uint8_t check[4];                    /* of the rest, the scheme and the format's version */
    uint8_t public_key[MK_PUBLIC_BYTES]; /* what verifiers need */
} mk_key;

/* Derives a signing key. Constant time.
 *
 *   key     out  the key, which holds a secret: clear it when you are done
 *   secret  in   32 random bytes, or the 8 bytes "mk-sign1" and then 24 random ones
 *
 * It refuses a secret that begins with qDSA's label "mk-qdsa1", after a glitch, if mk_random fails,
 * and otherwise with negligible probability. */
int mk_keygen(mk_key *key, const uint8_t secret[MK_SECRET_BYTES]) MK_MUST_CHECK;

/* Converts an mk_key of 96 bytes, which any build of an earlier release stored. It takes as long as
 * signing and verifying once, and its time shows only which kind of build that was.
 *
 *   key  out  the same key, in today's format; a refusal leaves it as it was
 *   old  in   the stored bytes, which may be at the start of `key`
 *
 * It refuses bytes whose secret and public halves do not belong together, or if mk_random fails. */
#define MK_OLD_KEY_BYTES 96
int mk_key_upgrade(mk_key *key, const uint8_t old[MK_OLD_KEY_BYTES]) MK_MUST_CHECK;

/* Signs a message. Constant time. The same key and message always give the same signature, except
 * with MK_COUNTERMEASURES, which mixes random bytes into the nonce.
 *
 *   signature  out  s and then h
 *   key        in   as mk_keygen left it
 *   message    in   in RAM, on a CPU that addresses its flash apart. It is read more than once.
 *   length     in   of the message, in bytes; it is public
 *
 * It refuses a key that is damaged or was refused, and a message that changes between its readings.
 * It also refuses after a glitch, if mk_random fails, and otherwise with negligible probability.
 * With MK_UNCHECKED, a glitch or a message that changes gives the secret away. */
int mk_sign(uint8_t signature[MK_SIGNATURE_BYTES], const mk_key *key, const uint8_t *message,
            size_t length) MK_MUST_CHECK;

/* Checks a signature. Variable time.
 *
 *   public_key  in  the signer's; any 32 bytes are safe to pass
 *   message     in  in RAM, on a CPU that addresses its flash apart
 *   length      in  of the message, in bytes
 *   signature   in  any 48 bytes are safe to pass
 *
 * It returns MK_OK if the signature is valid, and refuses any other, and any degenerate key. */
int mk_verify(const uint8_t public_key[MK_PUBLIC_BYTES], const uint8_t *message, size_t length,
              const uint8_t signature[MK_SIGNATURE_BYTES]) MK_MUST_CHECK;

/* --- Verifying a message in pieces, such as an image that is larger than RAM --- */

/* Room for a hash that is under way. */
typedef struct {
    uint64_t words[26];
} __attribute__((aligned(__alignof__(uint64_t)))) mk_hash_room;

/* Its fields are private. It holds no secret and no pointer, and needs no cleaning up. */
typedef struct {
    mk_hash_room hash;
    uint8_t h[16];
} __attribute__((aligned(__alignof__(uint64_t)))) mk_verifier;

/* Begins to check a signature, and does nearly all of the work. Variable time.
 *
 *   state       out  for the two functions below
 *   public_key  in   as for mk_verify; it is not needed after this call
 *   signature   in   likewise
 *
 * It refuses a key or a signature that no message could make valid. The later calls then refuse
 * too, so it is enough to check mk_verify_final. MK_OK from this call does not mean "valid". */
int mk_verify_init(mk_verifier *state, const uint8_t public_key[MK_PUBLIC_BYTES],
                   const uint8_t signature[MK_SIGNATURE_BYTES]);

/* Takes the next piece of the message. Call it any number of times. Variable time.
 *
 *   state   in, out  from mk_verify_init
 *   piece   in       in RAM, on a CPU that addresses its flash apart
 *   length  in       of the piece, in bytes; it may be 0
 *
 * It refuses a state that was refused or is finished. MK_OK does not mean "valid". */
int mk_verify_update(mk_verifier *state, const uint8_t *piece, size_t length);

/* Gives the verdict that mk_verify would give on the pieces joined. Variable time.
 *
 *   state  in, out  it is finished afterwards, and refuses until the next mk_verify_init
 *
 * Act on no part of the message before this returns MK_OK. */
int mk_verify_final(mk_verifier *state) MK_MUST_CHECK;

/* --- Verifying with a prepared key, in about half the time. These need MK_FAST. --- */

/* The two sizes of table. */
#define MK_PREPARED_BYTES 24896
#define MK_PREPARED_SMALL_BYTES 3904

/* As mk_verify, with the same verdict. Variable time.
 *
 *   table      in  MK_FLASH_ADDRESS(name), for a table of either size from `pymukummer pubkey
 *                  --prepared` or mk_prepare. It must be aligned to 8 bytes. It is not checked, so
 *                  guard it as you would the public key.
 *   message    in  as for mk_verify
 *   length     in  likewise
 *   signature  in  likewise */
int mk_verify_prepared(mk_flash_address table, const uint8_t *message, size_t length,
                       const uint8_t signature[MK_SIGNATURE_BYTES]) MK_MUST_CHECK;

/* As mk_verify_init: go on with mk_verify_update and mk_verify_final. Variable time.
 *
 *   state      out  for those two functions
 *   table      in   as for mk_verify_prepared; it is not needed after this call
 *   signature  in   likewise */
int mk_verify_prepared_init(mk_verifier *state, mk_flash_address table,
                            const uint8_t signature[MK_SIGNATURE_BYTES]);

/* Makes a table in RAM. Variable time. It is absent on AVR, where a table must be in flash.
 *
 *   table       out  pass it on as MK_FLASH_ADDRESS(*table)
 *   size        in   of the table: MK_PREPARED_BYTES or MK_PREPARED_SMALL_BYTES
 *   public_key  in   any 32 bytes are safe to pass
 *
 * It refuses any other size, and a degenerate key, for which nobody can sign. */
int mk_prepare(uint64_t *table, size_t size, const uint8_t public_key[MK_PUBLIC_BYTES])
    MK_MUST_CHECK;

/* --- Signing a message in pieces. ---
 *
 * Signing reads the message twice, so give it twice:
 *
 *   mk_sign_init, mk_sign_update..., mk_sign_rewind, mk_sign_update..., mk_sign_final
 *
 * The two readings may be cut differently. If their bytes differ, or the calls come in another
 * order, there is no signature: one nonce for two messages would give the secret away. It is enough
 * to check mk_sign_final. All four run in constant time. */

/* Its fields are private. It holds secrets until mk_sign_final, so call that to give up, too. */
typedef struct {
    mk_hash_room hashes[3];
    uint64_t words[42 + 2 * sizeof(void *)];
} __attribute__((aligned(__alignof__(uint64_t)))) mk_signer;

/* Begins the first reading.
 *
 *   state  out  for the three functions below
 *   key    in   as mk_keygen left it; it is copied */
int mk_sign_init(mk_signer *state, const mk_key *key);

/* Takes the next piece of the message, in either reading.
 *
 *   state   in, out  from mk_sign_init
 *   piece   in       in RAM, on a CPU that addresses its flash apart
 *   length  in       of the piece, in bytes; it is public, and may be 0 */
int mk_sign_update(mk_signer *state, const uint8_t *piece, size_t length);

/* Ends the first reading, does nearly all of the work, and begins the second.
 *
 *   state  in, out  from mk_sign_init */
int mk_sign_rewind(mk_signer *state);

/* Ends the second reading, and gives what mk_sign would.
 *
 *   state      in, out  it is all zeros afterwards
 *   signature  out      it may not overlap the state */
int mk_sign_final(mk_signer *state, uint8_t signature[MK_SIGNATURE_BYTES]) MK_MUST_CHECK;

/* --- Key exchange. N is the order of the group, just below 2^250. --- */

/* Makes a secret, as Python's ExchangeKey.generate does. Constant time.
 *
 *   secret   out  even, and below N
 *   entropy  in   unpredictable bytes, such as a hardware generator gives; clear them afterwards
 *
 * It refuses entropy that would give the secret 0, as all zeros does. It cannot tell whether any
 * other bytes are really unpredictable. */
int mk_dh_secret(uint8_t secret[MK_SECRET_BYTES], const uint8_t entropy[MK_ENTROPY_BYTES])
    MK_MUST_CHECK;

/* Derives the point to send to the peer. Constant time.
 *
 *   point   out  the public point
 *   secret  in   from mk_dh_secret
 *
 * It refuses a secret that is a multiple of N or is labelled for signing, or if mk_random fails. */
int mk_dh_keygen(uint8_t point[MK_POINT_BYTES], const uint8_t secret[MK_SECRET_BYTES])
    MK_MUST_CHECK;

/* Derives the point that both sides share. Constant time; the peer's point is public.
 *
 *   shared  out  a secret group element, and not a key: see mk_dh_derive_key
 *   secret  in   the one given to mk_dh_keygen
 *   peer    in   the point that the peer sent; any 48 bytes are safe to pass
 *
 * It refuses a peer that is not canonical or not on the surface, a peer or a result that has a zero
 * coordinate or an order of 1 or 2, a secret that is labelled for signing, or if mk_random
 * fails. */
int mk_dh_exchange(uint8_t shared[MK_POINT_BYTES], const uint8_t secret[MK_SECRET_BYTES],
                   const uint8_t peer[MK_POINT_BYTES]) MK_MUST_CHECK;

/* Derives the symmetric key that the peer derives too, with this function or with Python's
 * ExchangeKey.derive_key. Constant time; the two points and the info are public.
 *
 * An exchange alone authenticates nobody. The key is shared with whoever owns `peer`, so that point
 * must come from a source that you trust. The same points and info always give the same key.
 *
 *   key          out  if it has over 32 bytes, it may not overlap `info`
 *   length       in   of the key: from 1 to MK_MAX_DERIVED_BYTES
 *   secret       in   the one given to mk_dh_keygen
 *   own          in   the point that mk_dh_keygen gave for it
 *   peer         in   the peer's point; any 48 bytes are safe to pass
 *   info         in   what the key is for; in RAM, on a CPU that addresses its flash apart
 *   info_length  in   in bytes; it may be 0
 *
 * It refuses what mk_dh_exchange does, and any other length. */
int mk_dh_derive_key(uint8_t *key, size_t length, const uint8_t secret[MK_SECRET_BYTES],
                     const uint8_t own[MK_POINT_BYTES], const uint8_t peer[MK_POINT_BYTES],
                     const uint8_t *info, size_t info_length) MK_MUST_CHECK;

/* The bare ladder, with none of mk_dh_exchange's checks, as other Kummer software has it. Constant
 * time.
 *
 *   result  out  the multiple of the point
 *   scalar  in   little-endian; bits 0 to 250 are used, and it is not reduced mod N
 *   point   in   three little-endian field elements: x/y, x/z and x/t
 *
 * It refuses a point with an element of 2^127 - 1 or more, or if mk_random fails. */
int mk_scalarmult(uint8_t result[MK_POINT_BYTES], const uint8_t scalar[MK_SECRET_BYTES],
                  const uint8_t point[MK_POINT_BYTES]) MK_MUST_CHECK;

#ifdef MK_COUNTERMEASURES
/* You define this: the source of the countermeasures' randomness. Verifying never calls it.
 *
 *   bytes   out  unpredictable bytes
 *   length  in   how many
 *
 * Return 0 on success. After any other result, the operation that asked is refused. */
extern int mk_random(uint8_t *bytes, size_t length);
#endif

#ifdef __cplusplus
}
#endif

#endif
