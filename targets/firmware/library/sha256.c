#include "sha256.h"

#include "bytes.h"

/* The first 32 bits of the fractional parts of the primes' square roots, and of their cube roots. */
static const uint32_t sha256_initial_words[8] MK_FLASH = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};
static const uint32_t sha256_round_constants[64] MK_FLASH = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

#define ROTATED(x, n) ((x) >> (n) | (x) << (32 - (n)))

/* Unrolled, the rounds keep their eight words in registers and never move them. */
#if MK_LIMB_BITS == 64 && !defined(__OPTIMIZE_SIZE__)
#define EVERY_ROUND _Pragma("GCC unroll 64")
#else
#define EVERY_ROUND
#endif

static uint32_t sha256_round_constant(uint8_t round)
{
#ifdef __AVR__
    uint32_t constant;
    mk_load(&constant, MK_FLASH_ADDRESS(sha256_round_constants) + 4 * round, sizeof constant);
    return constant;
#else
    return sha256_round_constants[round];
#endif
}

static void put_big_endian(uint8_t *bytes, uint32_t word)
{
    bytes[0] = (uint8_t)(word >> 24), bytes[1] = (uint8_t)(word >> 16);
    bytes[2] = (uint8_t)(word >> 8), bytes[3] = (uint8_t)word;
}

/* The names are those of section 6.2.2. W holds only the latest 16 words of the schedule. */
static MK_NOINLINE void sha256_compress(mk_sha256 *hash)
{
    uint32_t W[16], *H = hash->word;
    uint32_t a = H[0], b = H[1], c = H[2], d = H[3], e = H[4], f = H[5], g = H[6], h = H[7];

    EVERY_ROUND
    for (uint8_t t = 0; t < 64; t++) {
        uint32_t *w = W + t % 16;
        if (t < 16) {
            const uint8_t *in = hash->block + 4 * t;
            *w = (uint32_t)in[0] << 24 | (uint32_t)in[1] << 16 | (uint32_t)in[2] << 8 | in[3];
        } else {
            uint32_t x = W[(t + 1u) % 16], y = W[(t + 14u) % 16];
            *w += (ROTATED(x, 7) ^ ROTATED(x, 18) ^ x >> 3) + W[(t + 9u) % 16] +
                  (ROTATED(y, 17) ^ ROTATED(y, 19) ^ y >> 10);
        }
        uint32_t T1 = h + sha256_round_constant(t) + *w + (g ^ (e & (f ^ g))) +
                      (ROTATED(e, 6) ^ ROTATED(e, 11) ^ ROTATED(e, 25));
        uint32_t T2 = (ROTATED(a, 2) ^ ROTATED(a, 13) ^ ROTATED(a, 22)) + (b ^ ((a ^ b) & (b ^ c)));
        h = g, g = f, f = e, e = d + T1, d = c, c = b, b = a, a = T1 + T2;
    }
    H[0] += a, H[1] += b, H[2] += c, H[3] += d, H[4] += e, H[5] += f, H[6] += g, H[7] += h;
    hash->blocks++;
    hash->used = 0;
}

void mk_sha256_absorb(mk_sha256 *hash, const uint8_t *bytes, size_t length)
{
    while (length) {
        uint8_t room = (uint8_t)(MK_SHA256_BLOCK_BYTES - hash->used);
        uint8_t size = length < room ? (uint8_t)length : room;
        mk_copy(hash->block + hash->used, bytes, size);
        hash->used = (uint8_t)(hash->used + size), bytes += size, length -= size;
        if (size == room)
            sha256_compress(hash);
    }
}

static void sha256_finish(mk_sha256 *hash, uint8_t digest[MK_SHA256_BYTES])
{
    const uint8_t used = hash->used, length_at = MK_SHA256_BLOCK_BYTES - 8;
    const uint32_t blocks = hash->blocks;

    mk_clear(hash->block + used, MK_SHA256_BLOCK_BYTES - used);
    hash->block[used] = 0x80;
    if (used >= length_at) {
        sha256_compress(hash);
        mk_clear(hash->block, length_at);
    }
    put_big_endian(hash->block + length_at, blocks >> 23);
    put_big_endian(hash->block + length_at + 4, blocks << 9 | (uint32_t)used << 3);
    sha256_compress(hash);
    for (uint8_t i = 0; i < 8; i++)
        put_big_endian(digest + 4 * i, hash->word[i]);
}

enum { HMAC_INNER_PAD = 0x36, HMAC_OUTER_PAD = 0x5c };

static void start_with_padded_key(mk_sha256 *hash, const uint8_t key[MK_SHA256_BYTES], uint8_t pad)
{
    mk_load(hash->word, MK_FLASH_ADDRESS(sha256_initial_words), sizeof hash->word);
    hash->blocks = 0;
    for (uint8_t i = 0; i < MK_SHA256_BYTES; i++) {
        hash->block[i] = key[i] ^ pad;
        hash->block[MK_SHA256_BYTES + i] = pad;
    }
    sha256_compress(hash);
}

void mk_hmac_start(mk_sha256 *hash, const uint8_t key[MK_SHA256_BYTES])
{
    start_with_padded_key(hash, key, HMAC_INNER_PAD);
}

MK_NOINLINE void mk_hmac_finish(mk_sha256 *hash, const uint8_t key[MK_SHA256_BYTES],
                                uint8_t tag[MK_SHA256_BYTES])
{
    uint8_t inner[MK_SHA256_BYTES];
    sha256_finish(hash, inner);
    start_with_padded_key(hash, key, HMAC_OUTER_PAD);
    mk_sha256_absorb(hash, inner, sizeof inner);
    sha256_finish(hash, tag);
}
