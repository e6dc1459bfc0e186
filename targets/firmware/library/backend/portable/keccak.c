/* Keccak-f[1600], step by step as in FIPS 202 section 3.2. Lane (x, y) is A[x + 5 y]. */
#include "bytes.h"
#if MK_KECCAK == MK_BY_PORTABLE

/* n is from 1 to 63. */
static uint64_t rotate(uint64_t lane, uint8_t n)
{
    return lane << n | lane >> (64 - n);
}

static void theta(uint64_t A[25])
{
    uint64_t C[7]; /* columns -1 to 5 */
    for (uint8_t x = 0; x < 5; x++)
        C[1 + x] = A[x] ^ A[x + 5] ^ A[x + 10] ^ A[x + 15] ^ A[x + 20];
    C[0] = C[5];
    C[6] = C[1];
    for (uint8_t x = 0; x < 5; x++) {
        uint64_t D = C[x] ^ rotate(C[x + 2], 1);
        for (uint8_t i = x; i < 25; i += 5)
            A[i] ^= D;
    }
}

/* Both follow the walk (x, y) -> (y, 2x + 3y), which passes every lane but (0, 0). */
static void rho_and_pi(uint64_t A[25])
{
    static const uint8_t walk[24] MK_FLASH = {
        10, 7, 11, 17, 18, 3, 5, 16, 8, 21, 24, 4, 15, 23, 19, 13, 12, 2, 20, 14, 22, 9, 6, 1,
    };
    uint64_t moving = A[1];
    uint8_t offset = 0;
    for (uint8_t t = 0; t < 24; t++) {
        uint64_t *lane = &A[mk_flash_byte(MK_FLASH_ADDRESS(walk) + t)], displaced = *lane;
        offset = (offset + t + 1) & 63;
        *lane = rotate(moving, offset);
        moving = displaced;
    }
}

static void chi(uint64_t A[25])
{
    for (uint64_t *row = A; row < A + 25; row += 5) {
        uint64_t first = row[0], second = row[1];
        for (uint8_t x = 0; x < 3; x++)
            row[x] ^= ~row[x + 1] & row[x + 2];
        row[3] ^= ~row[4] & first;
        row[4] ^= ~first & second;
    }
}

/* Takes and returns the shift register that gives the round constants. */
static uint8_t iota(uint64_t A[25], uint8_t R)
{
    for (uint8_t j = 0; j < 7; j++) {
        A[0] ^= (uint64_t)(R & 1) << ((1 << j) - 1);
        R = (uint8_t)(R << 1 ^ (R >> 7) * 0x71);
    }
    return R;
}

void mk_keccak_permute(mk_keccak_state *state, uint8_t rounds)
{
    uint64_t *A = state->lane;
    uint8_t R = rounds == MK_SHAKE_ROUNDS ? 1 : 0xd5; /* before round 0, or round 12 */
    for (uint8_t round = 0; round < rounds; round++) {
        theta(A);
        rho_and_pi(A);
        chi(A);
        R = iota(A, R);
    }
}

#endif
