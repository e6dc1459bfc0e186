/* Keccak-f[1600] (FIPS 202 section 3.2), a row at a time. Lane (x, y) is A[x + 5 y]. */
#include "bytes.h"
#if MK_KECCAK == MK_BY_HOST64

#include "host64.h"

static const uint64_t round_constants[24] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

static const uint8_t rho_offsets[25] = {
    0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14,
};

MK_INLINE uint64_t rotate(uint64_t lane, unsigned n)
{
    return lane << n | lane >> (-n & 63);
}

/* C holds the parities of the columns: of A before, and of the result after. */
MK_INLINE void keccak_round(uint64_t *result, const uint64_t *A, uint64_t C[5], uint64_t constant)
{
    uint64_t D[5], row[5];
    MK_UNROLLED
    for (int x = 0; x < 5; x++)
        D[x] = C[(x + 4) % 5] ^ rotate(C[(x + 1) % 5], 1);
    MK_UNROLLED
    for (int y = 0; y < 5; y++) {
        MK_UNROLLED
        for (int x = 0; x < 5; x++) {
            int column = (x + 3 * y) % 5, from = column + 5 * x;
            row[x] = rotate(A[from] ^ D[column], rho_offsets[from]);
        }
        MK_UNROLLED
        for (int x = 0; x < 5; x++) {
            uint64_t lane = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
            lane ^= x + y ? 0 : constant;
            result[x + 5 * y] = lane;
            C[x] = y ? C[x] ^ lane : lane;
        }
    }
}

MK_INLINE void keccak_rounds(uint64_t A[25], uint8_t rounds)
{
    uint64_t other[25], C[5];
    MK_UNROLLED
    for (int x = 0; x < 5; x++)
        C[x] = A[x] ^ A[x + 5] ^ A[x + 10] ^ A[x + 15] ^ A[x + 20];
    for (int round = 24 - rounds; round < 24; round += 2) {
        keccak_round(other, A, C, round_constants[round]);
        keccak_round(A, other, C, round_constants[round + 1]);
    }
}

#ifdef MK_X86
/* The same code, with BMI's and-not and rotation. */
MK_TARGET_AVX2 static void keccak_rounds_bmi(uint64_t A[25], uint8_t rounds)
{
    keccak_rounds(A, rounds);
}
#endif

void mk_keccak_permute(mk_keccak_state *state, uint8_t rounds)
{
#ifdef MK_X86
    if (mk_chosen_path != MK_SCALAR) {
        keccak_rounds_bmi(state->lane, rounds);
        return;
    }
#endif
    keccak_rounds(state->lane, rounds);
}

#endif
