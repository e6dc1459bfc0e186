/* Four field elements at once on AVX-512 IFMA. A vector holds one limb of each.
 *
 * The limbs have 43, 42 and 42 bits. A multiplier takes 52 bits, and gives the low or the high 52
 * bits of the product. We shift the factors first, so that this cut falls at the end of a limb. The
 * low half then belongs to that limb and the high half to the next, and so a product does most of
 * its own carrying.
 *
 * Bounds are in multiples of a full limb, and "tight" is at most 1.01. The product of values below
 * A and B is below 5 A B + 3.
 *
 * The vectors have 256 bits. Most CPUs run those at the same rate for each bit as 512, and two
 * independent chains of them hide each other's delays. */
#ifndef MK_IFMA_H
#define MK_IFMA_H

#include "host64.h"

#ifdef MK_X86
#include <immintrin.h>

#define MK_TARGET_IFMA __attribute__((target("avx2,bmi,bmi2,avx512f,avx512vl,avx512ifma")))
#define IFMA_INLINE MK_INLINE MK_TARGET_IFMA

#define LIMB_WIDTH(i) ((i) ? 42 : 43)
#define LIMB_PLACE(i) (42 * (i) + ((i) > 0))
#define LIMB_FULL(i) ((UINT64_C(1) << LIMB_WIDTH(i)) - 1) /* these are also the limbs of q */
#define LIMB_SPARE(i) (52 - LIMB_WIDTH(i))

typedef uint64_t lanes __attribute__((vector_size(32)));

typedef struct {
    lanes limb[3];
} quad;

/* For each limb, the sums of the low and of the high halves of its products. */
typedef struct {
    lanes low[3], high[3];
} columns;

IFMA_INLINE void accumulate(columns *t, int k, lanes a, lanes b)
{
    t->low[k] = (lanes)_mm256_madd52lo_epu64((__m256i)t->low[k], (__m256i)a, (__m256i)b);
    t->high[k] = (lanes)_mm256_madd52hi_epu64((__m256i)t->high[k], (__m256i)a, (__m256i)b);
}

/* Adds 2^doublings a[i] b[j]. It shifts b as far as it can if b is below 2^b_bits, and a takes the
 * rest. Where the places of two limbs add up to one more than a limb's, that is one more shift. */
IFMA_INLINE void add_term(columns *t, quad a, int i, quad b, int j, int b_bits, int doublings)
{
    int k = (i + j) % 3, excess = (LIMB_PLACE(i) + LIMB_PLACE(j)) % 127 - LIMB_PLACE(k);
    int shift = LIMB_SPARE(k) + excess + doublings, of_b = LIMB_SPARE(j) - b_bits;
    accumulate(t, k, a.limb[i] << (shift - of_b), b.limb[j] << of_b);
}

IFMA_INLINE quad gather(columns t)
{
    quad r;
    MK_UNROLLED
    for (int k = 0; k < 3; k++)
        r.limb[k] = (t.low[k] >> LIMB_SPARE(k)) + t.high[(k + 2) % 3];
    return r;
}

/* For b below 2^b_bits, and a below 2^(8 - b_bits). */
IFMA_INLINE quad quad_mul(quad a, quad b, int b_bits)
{
    columns t = {{{0}}, {{0}}};
    MK_UNROLLED
    for (int i = 0; i < 3; i++) {
        MK_UNROLLED
        for (int j = 0; j < 3; j++)
            add_term(&t, a, i, b, j, b_bits, 0);
    }
    return gather(t);
}

/* For a below 8. */
IFMA_INLINE quad quad_sqr(quad a)
{
    columns t = {{{0}}, {{0}}};
    MK_UNROLLED
    for (int i = 0; i < 3; i++) {
        MK_UNROLLED
        for (int j = i; j < 3; j++)
            add_term(&t, a, i, a, j, 4, i != j);
    }
    return gather(t);
}

/* For a below 512 and constants below 2^16. The result is tight. */
IFMA_INLINE quad quad_mul_small(quad a, lanes constants)
{
    columns t = {{{0}}, {{0}}};
    MK_UNROLLED
    for (int i = 0; i < 3; i++)
        accumulate(&t, i, a.limb[i], constants << LIMB_SPARE(i));
    return gather(t);
}

/* One round of carries, of every limb at once. The result is tight. */
IFMA_INLINE quad quad_carry(quad a)
{
    quad r;
    MK_UNROLLED
    for (int i = 0; i < 3; i++)
        r.limb[i] = (a.limb[i] & LIMB_FULL(i)) + (a.limb[(i + 2) % 3] >> LIMB_WIDTH((i + 2) % 3));
    return r;
}

/* Makes a quad from four values of at most q. */
IFMA_INLINE quad quad_of(const mk_fe x[4])
{
    lanes low = {x[0].limb[0], x[1].limb[0], x[2].limb[0], x[3].limb[0]};
    lanes high = {x[0].limb[1], x[1].limb[1], x[2].limb[1], x[3].limb[1]};
    return (quad){{low & LIMB_FULL(0), (low >> 43 | high << 21) & LIMB_FULL(1), high >> 21}};
}

/* Takes one of the four values out of a tight quad. */
IFMA_INLINE mk_fe quad_lane(quad a, int lane)
{
    return mk_element(a.limb[0][lane] + ((u128)a.limb[1][lane] << LIMB_PLACE(1)) +
                      ((u128)a.limb[2][lane] << LIMB_PLACE(2)));
}

#endif
#endif
