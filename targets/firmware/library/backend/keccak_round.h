/* One round of Keccak (FIPS 202 section 3.2) as straight-line C, a row at a time. Lane (x, y) is
 * A[x + 5 y]. */
#ifndef MK_KECCAK_ROUND_H
#define MK_KECCAK_ROUND_H

#include "bytes.h"

#if MK_KECCAK == MK_BY_HOST64 || (MK_KECCAK == MK_BY_PORTABLE && defined(MK_UNROLLED_KECCAK))

static const uint8_t rho_offsets[25] = {
    0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14,
};

MK_INLINE uint64_t rotate_lane(uint64_t lane, unsigned n)
{
    return lane << n | lane >> (-n & 63);
}

MK_INLINE void keccak_round(uint64_t *result, const uint64_t *A, uint64_t constant)
{
    uint64_t C[5], D[5], row[5];
    MK_UNROLLED
    for (int x = 0; x < 5; x++)
        C[x] = A[x] ^ A[x + 5] ^ A[x + 10] ^ A[x + 15] ^ A[x + 20];
    MK_UNROLLED
    for (int x = 0; x < 5; x++)
        D[x] = C[(x + 4) % 5] ^ rotate_lane(C[(x + 1) % 5], 1);
    MK_UNROLLED
    for (int y = 0; y < 5; y++) {
        /* Otherwise a compiler keeps lanes for the later rows, runs out of registers, and spills. */
        if (MK_KECCAK == MK_BY_HOST64)
            __asm__ volatile("" : : "r"(result) : "memory");
        MK_UNROLLED
        for (int x = 0; x < 5; x++) {
            int column = (x + 3 * y) % 5, from = column + 5 * x;
            row[x] = rotate_lane(A[from] ^ D[column], rho_offsets[from]);
        }
        MK_UNROLLED
        for (int x = 0; x < 5; x++) {
            uint64_t lane = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
            result[x + 5 * y] = lane ^ (x + y ? 0 : constant);
        }
    }
}

#endif

#endif
