/* Algorithms 6 and 7 on AVX-512 IFMA, with a point's four coordinates in one quad.
 *
 * A step is a chain of four products, each of which waits for the one before, so it pays to leave
 * out carries. In the units of ifma.h, its values are bounded thus:
 *
 *   tight   1.01   a point between steps, or a product with small constants
 *   loose   7.01   the Hadamard transform of a tight point
 *   wide    249    a product of loose values
 *
 * Only a wide value times the difference needs a round of carries. */
#include "bytes.h"
#if MK_LADDER == MK_BY_HOST64

#include "ladder.h"

#ifdef MK_X86

#include "ifma.h"

#define LOOSE_BITS 4

/* bias - a in the lanes whose bits are set, and a in the others. */
IFMA_INLINE lanes negate_lanes(lanes a, __mmask8 which, uint64_t bias)
{
    __m256i x = (__m256i)a;
    return (lanes)_mm256_mask_sub_epi64(x, which, _mm256_set1_epi64x((long long)bias), x);
}

/* H(-x, y, z, t) up to signs, with its middle coordinates exchanged. It takes a point in that order
 * back to the usual one. */
IFMA_INLINE quad quad_transform(quad a)
{
    MK_UNROLLED
    for (int i = 0; i < 3; i++) {
        __m256i x = (__m256i)a.limb[i];
        lanes t = negate_lanes(a.limb[i], 0x9, 2 * LIMB_FULL(i)) +
                  (lanes)_mm256_permute2x128_si256(x, x, 1); /* (z, t, x, y) */
        a.limb[i] = negate_lanes(t, 0x6, 4 * LIMB_FULL(i)) +
                    (lanes)_mm256_shuffle_epi32((__m256i)t, 0x4e); /* (y, x, t, z) */
    }
    return a;
}

IFMA_INLINE quad quad_select(quad P, quad Q, uint64_t mask)
{
    MK_UNROLLED
    for (int i = 0; i < 3; i++)
        P.limb[i] ^= (P.limb[i] ^ Q.limb[i]) & mask;
    return P;
}

/* Unless it is asked, GCC does not interleave the two points' chains, and a step takes 3% longer. */
#ifndef __clang__
__attribute__((optimize("schedule-insns", "sched-pressure")))
#endif
MK_TARGET_IFMA u128 mk_ladder_ifma(mk_fe V[8], const mk_fe wrapped[3], const uint8_t *scalar,
                                   uint16_t bits)
{
    mk_ladder_state state;
    mk_ladder_enter(&state, V, wrapped);
    const uint64_t *c = mk_inverse_dual_theta, *k = mk_inverse_theta;
    const lanes dual = {c[0], c[2], c[1], c[3]}, theta = {k[0], k[1], k[2], k[3]};
    quad P = quad_of(state.V), Q = quad_of(state.V + 4), difference = quad_of(state.difference);

    while (bits--) {
        uint64_t mask = mk_ladder_swap(&state, scalar, bits);
        P = quad_transform(P);
        Q = quad_transform(Q);
        quad doubled = quad_select(P, Q, mask);
        Q = quad_mul(Q, P, LOOSE_BITS);
        P = quad_sqr(doubled);
        Q = quad_transform(quad_mul_small(Q, dual));
        P = quad_transform(quad_mul_small(P, dual));
        Q = quad_sqr(Q);
        P = quad_sqr(P);
        Q = quad_carry(quad_mul(Q, difference, 0));
        P = quad_mul_small(P, theta);
    }
    MK_UNROLLED
    for (int i = 0; i < 4; i++) {
        state.V[i] = quad_lane(P, i);
        state.V[4 + i] = quad_lane(Q, i);
    }
    return mk_ladder_leave(V, &state);
}

#endif

#endif
