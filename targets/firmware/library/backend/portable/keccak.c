/* The keccak section of backend.h, in one form for speed and one for size. */
#include "backend/keccak_round.h"
#if MK_KECCAK == MK_BY_PORTABLE && defined(MK_UNROLLED_KECCAK)

/* A round reads one copy of the state and writes the other. The number of rounds is even. */
uint8_t mk_keccak_permute(mk_keccak_state *state, uint8_t first, uint8_t count)
{
    uint64_t second_copy[25], *from = state->lane, *to = second_copy;
    volatile uint8_t rounds_run = 0;
    const uint64_t *end = mk_keccak_constants() + first + count;
    for (const uint64_t *constant = end - count; constant < end; constant++) {
        uint64_t *written = to;
        keccak_round(to, from, *constant);
        to = from;
        from = written;
        rounds_run++;
    }
    return rounds_run;
}

#elif MK_KECCAK == MK_BY_PORTABLE

/* This form goes step by step, as in FIPS 202 section 3.2. Lane (x, y) is A[x + 5 y]. */
typedef union {
    uint64_t whole;
    uint32_t half[2];
} split_lane;

/* It works on halves, since a shift of 64 bits would be a call into the compiler's runtime. n is
 * below 64, and is no multiple of 32. If it were inlined for n = 1, avr-gcc would test the top bit
 * with a conditional skip, and so it would in a copy for that n. */
#ifndef __clang__
__attribute__((noclone))
#endif
static MK_NOINLINE uint64_t rotate(uint64_t lane, uint8_t n)
{
    split_lane in = {lane}, out;
    for (uint8_t i = 0; i < 2; i++)
        out.half[i ^ n / 32] = in.half[i] << n % 32 | in.half[i ^ 1] >> (32 - n % 32);
    return out.whole;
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

static uint8_t next_register(uint8_t R)
{
    return (uint8_t)(R << 1 ^ (R & 0x80 ? 0x71 : 0));
}

/* Takes and returns the shift register that gives the round constants. */
static uint8_t iota(mk_keccak_state *state, uint8_t R)
{
    for (uint8_t place = 0; place < 64; place = (uint8_t)(2 * place + 1)) {
        state->byte[place / 8] ^= (uint8_t)((R & 1) << place % 8);
        R = next_register(R);
    }
    return R;
}

uint8_t mk_keccak_permute(mk_keccak_state *state, uint8_t first, uint8_t count)
{
    uint64_t *A = state->lane;
    uint8_t R = 1;
    for (; first; first--) {
        for (uint8_t step = 0; step < 7; step++)
            R = next_register(R);
    }
    volatile uint8_t rounds_run = 0;
    for (uint8_t round = 0; round < count; round++) {
        theta(A);
        rho_and_pi(A);
        chi(A);
        R = iota(state, R);
        rounds_run++;
    }
    return rounds_run;
}

#endif
