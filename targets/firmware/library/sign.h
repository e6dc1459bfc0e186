/* The steps of signing between its hashes: r = H(prefix || M) mod N, then mk_commit, then
 * h = H(R || Q || M), then mk_respond. Each returns 1 if all is well, and leaves secrets on the
 * stack, for mk_wipe_stack(MK_SIGN_STACK) to clear.
 */
#ifndef MK_SIGN_H
#define MK_SIGN_H

#include "base.h"
#include "shake.h"

#define MK_PREFIX_BYTES 32 /* at the start of mk_key.expanded */

#define MK_HASH_STACK (sizeof(mk_shake) + MK_KECCAK_STACK + 4 * MK_SCALAR_BYTES)
#define MK_COMMIT_STACK (MK_MULTIPLY_BASE_SLOTS * sizeof(mk_fe) + MK_BASE_STACK)
#define MK_SIGN_STACK (MK_MAX(MK_HASH_STACK, MK_COMMIT_STACK) + 2 * MK_SCALAR_BYTES)

/* H(secret). */
void mk_expand(uint8_t expanded[MK_DIGEST_BYTES], const uint8_t *secret);

/* r = H(prefix || M) mod N. */
void mk_nonce(uint8_t r[MK_SCALAR_BYTES], const uint8_t *prefix, const uint8_t *message,
              size_t length);

/* R = [r]P, encoded, for r below N. */
uint8_t mk_commit(uint8_t R[MK_PUBLIC_BYTES], const uint8_t r[MK_SCALAR_BYTES]);

/* The signature (s, h), where s = r - 16 h d' mod N. */
uint8_t mk_respond(uint8_t signature[MK_SIGNATURE_BYTES], const mk_key *key,
                   const uint8_t r[MK_SCALAR_BYTES], const uint8_t h[MK_CHALLENGE_BYTES]);

#endif
