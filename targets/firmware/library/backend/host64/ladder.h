/* What the three ladders share.
 *
 * Both sets of constants have the form (-a : b : c : d). So the ladders hold each point as
 * (-x, y, z, t), multiply by positive constants only, and let the Hadamard transform restore the
 * sign. That transform may also negate coordinates, which the next product undoes.
 *
 * A step's sum does not depend on the order of the points. So no ladder swaps them: it only
 * chooses which one to double, and the order is put right at the end. */
#ifndef MK_LADDER_H
#define MK_LADDER_H

#include "host64.h"

/* mk_ladder_steps on each path. Each returns the echo. */
u128 mk_ladder_scalar(mk_fe V[8], const mk_fe wrapped[3], const uint8_t *scalar, uint16_t bits);
u128 mk_ladder_avx2(mk_fe V[8], const mk_fe wrapped[3], const uint8_t *scalar, uint16_t bits);
u128 mk_ladder_ifma(mk_fe V[8], const mk_fe wrapped[3], const uint8_t *scalar, uint16_t bits);

static const uint64_t mk_inverse_dual_theta[4] = {833, 2499, 1617, 561};
static const uint64_t mk_inverse_theta[4] = {114, 57, 66, 418};

typedef struct {
    mk_fe V[8];
    mk_fe difference[4]; /* the sum's last factors: 1, and minus the wrapped point */
    u128 echo;
    uint8_t swapped;
} mk_ladder_state;

/* It leaves every value at most q. */
void mk_ladder_enter(mk_ladder_state *state, const mk_fe V[8], const mk_fe wrapped[3]);

u128 mk_ladder_leave(mk_fe V[8], const mk_ladder_state *state);

MK_INLINE u128 mk_ladder_echo(u128 echo, uint64_t mask)
{
    return echo << 1 | ((uint64_t)(echo >> 64) ^ mask) >> 63;
}

/* All ones if the step for this bit of the scalar doubles the second point. */
MK_INLINE uint64_t mk_ladder_swap(mk_ladder_state *state, const uint8_t *scalar, uint16_t place)
{
    uint8_t bit = scalar[place / 8] >> place % 8 & 1, change = state->swapped ^ bit;
    uint64_t mask = mk_mask(change);
    state->swapped = bit;
    if (MK_CHECKED)
        state->echo = mk_ladder_echo(state->echo, mask);
    return mask;
}

#endif
