/* SHA-256 (FIPS 180-4) and its HMAC (RFC 2104), in constant time. Only the derived key uses them. */
#ifndef MK_SHA256_H
#define MK_SHA256_H

#include "backend.h"

#define MK_SHA256_BYTES 32
#define MK_SHA256_BLOCK_BYTES 64

/* The stack that these functions' own arrays take. */
#define MK_SHA256_STACK (MK_SHA256_BLOCK_BYTES + 2 * MK_SHA256_BYTES)

typedef struct {
    uint32_t word[8];
    uint32_t blocks; /* how many have been compressed */
    uint8_t block[MK_SHA256_BLOCK_BYTES];
    uint8_t used; /* bytes of that block, always fewer than all */
} MK_ALIGNED_AS(uint32_t) mk_sha256;

/* An HMAC is mk_hmac_start, mk_sha256_absorb any number of times, and mk_hmac_finish with the same
 * key. A shorter key is padded with zeros. */
void mk_hmac_start(mk_sha256 *hash, const uint8_t key[MK_SHA256_BYTES]);

void mk_sha256_absorb(mk_sha256 *hash, const uint8_t *bytes, size_t length);

/* The tag may be the same buffer as the key. */
void mk_hmac_finish(mk_sha256 *hash, const uint8_t key[MK_SHA256_BYTES],
                    uint8_t tag[MK_SHA256_BYTES]);

#endif
