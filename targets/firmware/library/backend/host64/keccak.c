/* The keccak section of backend.h, two rounds to a turn of the loop. */
#include "backend/keccak_round.h"
#if MK_KECCAK == MK_BY_HOST64

#include "host64.h"

MK_INLINE uint8_t keccak_rounds(uint64_t A[25], uint8_t first, uint8_t count)
{
    uint64_t other[25];
    const uint64_t *constants = mk_keccak_constants();
    volatile uint8_t rounds_run = 0;
    for (int round = first; round < first + count; round += 2) {
        keccak_round(other, A, constants[round]);
        keccak_round(A, other, constants[round + 1]);
        rounds_run += 2;
    }
    return rounds_run;
}

#ifdef MK_X86
/* This is the same code, compiled with BMI's and-not and rotation. */
MK_TARGET_AVX2 static uint8_t keccak_rounds_bmi(uint64_t A[25], uint8_t first, uint8_t count)
{
    return keccak_rounds(A, first, count);
}
#endif

uint8_t mk_keccak_permute(mk_keccak_state *state, uint8_t first, uint8_t count)
{
#ifdef MK_X86
    if (mk_chosen_path != MK_SCALAR)
        return keccak_rounds_bmi(state->lane, first, count);
#endif
    return keccak_rounds(state->lane, first, count);
}

#endif
