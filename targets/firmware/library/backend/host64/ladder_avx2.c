/* Algorithms 6 and 7 on AVX2: four coordinates at once, in five limbs of radix B = 2^26, where
 * B^5 = 8. A multiplier takes 32 bits, and a lane holds 64. Limbs are bounded thus:
 *
 *   tight   at most 1.2 B      what is squared, or multiplied by its like
 *   loose   below 48 B < 2^32  a product of tight values, after one round of carries
 *   wide    below 2^61.3       a loose value times a factor of at most q
 *
 * The Hadamard transform adds up to three values and takes away up to three, so it adds a multiple
 * of q whose limbs exceed three of its inputs. */
#include "bytes.h"
#if MK_LADDER == MK_BY_HOST64

#include "ladder.h"

#ifdef MK_X86

#include <immintrin.h>

#define AVX2_INLINE MK_INLINE MK_TARGET_AVX2
#define B26 (UINT64_C(1) << 26)

typedef uint64_t lanes4 __attribute__((vector_size(32)));

typedef struct {
    lanes4 limb[5];
} fe4;

/* This avoids the intrinsic, with which Clang makes the ladder a sixth slower. */
AVX2_INLINE lanes4 mul32(lanes4 a, lanes4 b)
{
    lanes4 r;
    __asm__("vpmuludq %2, %1, %0" : "=x"(r) : "x"(a), "x"(b));
    return r;
}

/* The empty statement fixes the order of the sum, so that no product waits on the stack. */
AVX2_INLINE void add_product(lanes4 *sum, lanes4 a, lanes4 b)
{
    *sum += mul32(a, b);
    __asm__("" : "+x"(*sum));
}

/* (a0, b0, a2, b2) and (a1, b1, a3, b3). Doing it twice restores both. */
AVX2_INLINE void interleave(lanes4 *a, lanes4 *b)
{
    __m256i first = (__m256i)*a, second = (__m256i)*b;
    *a = (lanes4)_mm256_unpacklo_epi64(first, second);
    *b = (lanes4)_mm256_unpackhi_epi64(first, second);
}

AVX2_INLINE fe4 mul4(fe4 a, fe4 b)
{
    fe4 r = {{{0}}};
    MK_UNROLLED
    for (int i = 0; i < 5; i++) {
        MK_UNROLLED
        for (int j = 0; j < 5; j++)
            add_product(&r.limb[(i + j) % 5], a.limb[i], i + j < 5 ? b.limb[j] : b.limb[j] << 3);
    }
    return r;
}

AVX2_INLINE fe4 sqr4(fe4 a)
{
    fe4 r = {{{0}}};
    MK_UNROLLED
    for (int i = 0; i < 5; i++) {
        MK_UNROLLED
        for (int j = i; j < 5; j++) {
            lanes4 left = i == j ? a.limb[i] : a.limb[i] + a.limb[i];
            add_product(&r.limb[(i + j) % 5], left, i + j < 5 ? a.limb[j] : a.limb[j] << 3);
        }
    }
    return r;
}

AVX2_INLINE fe4 scale4(fe4 a, lanes4 constants)
{
    MK_UNROLLED
    for (int i = 0; i < 5; i++)
        a.limb[i] = mul32(a.limb[i], constants);
    return a;
}

/* One round of carries, on every limb at once. */
AVX2_INLINE fe4 carry4(fe4 a)
{
    fe4 r;
    MK_UNROLLED
    for (int i = 0; i < 5; i++)
        r.limb[i] = (a.limb[i] & (B26 - 1)) + (i ? a.limb[i - 1] >> 26 : a.limb[4] >> 26 << 3);
    return r;
}

/* Two chains of carries side by side, from limbs 0 and 3: the result is tight. */
AVX2_INLINE fe4 ripple4(fe4 a)
{
    MK_UNROLLED
    for (int step = 0; step < 7; step++) {
        int i = 3 * step % 5;
        a.limb[(i + 1) % 5] += a.limb[i] >> 26 << (i == 4 ? 3 : 0);
        a.limb[i] &= B26 - 1;
    }
    return a;
}

/* The transform of both points, which come back interleaved. The bias is 2^shift (B^5 - 8). */
AVX2_INLINE void transform4(fe4 *P, fe4 *Q, int shift)
{
    MK_UNROLLED
    for (int i = 0; i < 5; i++) {
        lanes4 xz = P->limb[i], yt = Q->limb[i];
        interleave(&xz, &yt);
        lanes4 differences = yt - xz + ((B26 - (i ? 1 : 8)) << shift);
        lanes4 sums = (lanes4)_mm256_permute4x64_epi64((__m256i)(yt + xz), 0x4e);
        P->limb[i] = differences + sums;
        Q->limb[i] = differences - sums;
    }
}

AVX2_INLINE void separate4(fe4 *P, fe4 *Q)
{
    MK_UNROLLED
    for (int i = 0; i < 5; i++)
        interleave(&P->limb[i], &Q->limb[i]);
}

AVX2_INLINE fe4 select4(fe4 P, fe4 Q, uint64_t mask)
{
    MK_UNROLLED
    for (int i = 0; i < 5; i++)
        P.limb[i] ^= (P.limb[i] ^ Q.limb[i]) & mask;
    return P;
}

MK_INLINE uint64_t limb_of(mk_fe x, int i)
{
    return (uint64_t)(mk_get(&x) >> 26 * i) & (B26 - 1);
}

/* x + limb 2^place, for x at most q and a place below 127. */
MK_INLINE u128 add_limb(u128 x, uint64_t limb, int place)
{
    u128 rotated = ((u128)limb << place & MK_Q) | (u128)limb >> (127 - place);
    return mk_fold(x + rotated);
}

AVX2_INLINE fe4 split4(const mk_fe x[4])
{
    fe4 r;
    MK_UNROLLED
    for (int i = 0; i < 5; i++)
        r.limb[i] = (lanes4){limb_of(x[0], i), limb_of(x[1], i), limb_of(x[2], i), limb_of(x[3], i)};
    return r;
}

AVX2_INLINE void join4(mk_fe x[4], fe4 a)
{
    for (int lane = 0; lane < 4; lane++) {
        u128 sum = 0;
        MK_UNROLLED
        for (int i = 0; i < 5; i++)
            sum = add_limb(sum, a.limb[i][lane], 26 * i);
        mk_put(&x[lane], sum);
    }
}

MK_TARGET_AVX2 u128 mk_ladder_avx2(mk_fe V[8], const mk_fe wrapped[3], const uint8_t *scalar,
                                   uint16_t bits)
{
    mk_ladder_state state;
    mk_ladder_enter(&state, V, wrapped);
    fe4 P = split4(state.V), Q = split4(state.V + 4), difference = split4(state.difference);
    lanes4 dual = (lanes4)_mm256_loadu_si256((const void *)mk_inverse_dual_theta);
    lanes4 theta = (lanes4)_mm256_loadu_si256((const void *)mk_inverse_theta);

    while (bits--) {
        uint64_t mask = mk_ladder_swap(&state, scalar, bits);
        transform4(&P, &Q, 37);
        P = ripple4(P);
        Q = ripple4(Q);
        separate4(&P, &Q);
        fe4 doubled = select4(P, Q, mask);
        Q = scale4(carry4(mul4(P, Q)), dual);
        P = scale4(carry4(sqr4(doubled)), dual);
        transform4(&P, &Q, 19);
        P = carry4(sqr4(carry4(P)));
        Q = carry4(sqr4(carry4(Q)));
        separate4(&P, &Q);
        P = scale4(P, theta);
        Q = mul4(Q, difference);
    }
    join4(state.V, P);
    join4(state.V + 4, Q);
    return mk_ladder_leave(V, &state);
}

#endif

#endif
