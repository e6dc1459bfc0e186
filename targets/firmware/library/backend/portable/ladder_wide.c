/* Algorithms 6 and 7 for a 32-bit CPU that gives the high word of a product, such as RV32IM.
 *
 * C has no carry flag, and nor have many of these CPUs. So an element here has five signed limbs,
 * at bits 0, 26, 51, 77 and 102, and no sum ever overflows a word. With w the width of a limb, which
 * is 26, 25, 26, 25 and 25, each limb is within one of these bounds:
 *
 *   tight   from -2^18 to 2^w + 2^18, after a small constant
 *   loose   at most 2^(w + 1) + 2^20 either side of 0, after a Hadamard transform
 *   rough   any word, after a product
 *
 * The words are unsigned only so that C lets them wrap. */
#include "backend/echo.h"
#include "backend/multiplier.h"
#if MK_LADDER == MK_BY_PORTABLE && defined(MK_WIDE_LADDER)

typedef struct {
    uint32_t limb[5];
} wide_element;

#define FOR_FIVE(i) MK_UNROLLED for (int i = 0; i < 5; i++)
#define WIDTH(i) ((i) == 0 || (i) == 2 ? 26 : 25)
#define LIMB_OF_Q(i) (((uint32_t)1 << WIDTH(i)) - 1)
#define LIMB_BEFORE(i) ((i) ? (i)-1 : 4) /* since 2^127 = 1, the limbs form a ring */

MK_HOT uint32_t shift_down(uint32_t x, int places)
{
    return (uint32_t)((int32_t)x >> places);
}

MK_HOT uint32_t word_of_product(uint32_t a, uint32_t b, int is_high)
{
    return is_high ? (uint32_t)((uint64_t)((int64_t)(int32_t)a * (int32_t)b) >> 32) : a * b;
}

/* The terms of a product that limbs i and j give, as their low or their high words. */
MK_HOT uint32_t wide_terms(const uint32_t *a, const uint32_t *b, int i, int j, int is_high)
{
    uint32_t terms = word_of_product(a[i], b[j], is_high);
    if (i == j)
        return terms;
    return b == a ? terms << 1 : terms + word_of_product(a[j], b[i], is_high);
}

/* x = a b, from loose to rough. It overwrites a and b, which are the same array for a square.
 *
 * Each column of the product is summed twice. The low words give it modulo 2^32. The high words, of
 * factors that are shifted up to suit, give its quotient by 2^w, less a rounding error below 6. The
 * low sum then tells the exact remainder. A quotient is within 25 * 2^26 of 0, and a remainder is
 * from 0 to 5 * 2^26, so their sum fits a word. */
MK_HOT void wide_product(uint32_t x[5], uint32_t *a, uint32_t *b)
{
#define LOW(i, j) wide_terms(a, b, i, j, 0)
#define HIGH(i, j) wide_terms(a, b, i, j, 1)
    /* A term is doubled where the places of its two limbs add up to one more than the column's. */
    x[0] = LOW(0, 0) + 2 * (LOW(1, 4) + LOW(2, 3));
    x[1] = LOW(0, 1) + LOW(2, 4) + 2 * LOW(3, 3);
    x[2] = LOW(0, 2) + 2 * (LOW(1, 1) + LOW(3, 4));
    x[3] = LOW(0, 3) + LOW(1, 2) + LOW(4, 4);
    x[4] = LOW(0, 4) + LOW(2, 2) + 2 * LOW(1, 3);
    FOR_FIVE(i) {
        a[i] <<= 29 - WIDTH(i);
        if (b != a)
            b[i] <<= 29 - WIDTH(i);
    }
    const uint32_t quotient[5] = {
        HIGH(0, 0) + HIGH(2, 3) + shift_down(HIGH(1, 4), 1),
        HIGH(0, 1) + HIGH(2, 4) + HIGH(3, 3),
        HIGH(0, 2) + shift_down(HIGH(1, 1) + HIGH(3, 4), 1),
        HIGH(0, 3) + HIGH(1, 2) + shift_down(HIGH(4, 4), 1),
        HIGH(0, 4) + HIGH(1, 3) + 2 * HIGH(2, 2),
    };
    FOR_FIVE(i)
        x[i] += quotient[LIMB_BEFORE(i)] - (quotient[i] << WIDTH(i));
#undef LOW
#undef HIGH
}

/* r = c x, from rough to tight, for c within 2,499 of 0. The constant is shifted up so that each
 * product parts between its two words just where its limb ends. */
MK_HOT void wide_scale(wide_element *r, const uint32_t x[5], int32_t c)
{
    uint32_t low[5], high[5];
    FOR_FIVE(i) {
        uint32_t shifted = (uint32_t)c << (32 - WIDTH(i));
        low[i] = x[i] * shifted >> (32 - WIDTH(i));
        high[i] = word_of_product(x[i], shifted, 1);
    }
    FOR_FIVE(i)
        r->limb[i] = low[i] + high[LIMB_BEFORE(i)];
}

/* Each element from r up to `end` is multiplied by one of `by` and one of the constants. */
static MK_NOINLINE void wide_multiply(wide_element *r, const wide_element *end,
                                      const wide_element *by, const int16_t *constants)
{
    do {
        uint32_t a[5], b[5], x[5];
        FOR_FIVE(i)
            a[i] = r->limb[i], b[i] = by->limb[i];
        wide_product(x, a, b);
        wide_scale(r, x, *constants++);
    } while (by++, ++r != end);
}

/* Each element from r up to `end` is squared, and multiplied by one of the constants. */
static MK_NOINLINE void wide_square(wide_element *r, const wide_element *end,
                                    const int16_t *constants)
{
    do {
        uint32_t a[5], x[5];
        FOR_FIVE(i)
            a[i] = r->limb[i];
        wide_product(x, a, a);
        wide_scale(r, x, *constants++);
    } while (++r != end);
}

/* One limb of a point's Hadamard transform, from tight to loose. Only the first output is a sum of
 * four, so only it needs 2q taken off. */
MK_HOT void wide_hadamard(uint32_t h[4], const wide_element P[4], int i)
{
    uint32_t x = P[0].limb[i], y = P[1].limb[i], z = P[2].limb[i], t = P[3].limb[i];
    h[0] = (x + y) + (z + t) - 2 * LIMB_OF_Q(i);
    h[1] = (x + y) - (z + t);
    h[2] = (x - y) + (z - t);
    h[3] = (x - y) - (z - t);
}

/* Transforms both points, and exchanges them if the mask is set. */
MK_HOT void wide_transform(wide_element V[8], uint32_t mask)
{
    FOR_FIVE(i) {
        uint32_t first[4], second[4];
        wide_hadamard(first, V, i);
        wide_hadamard(second, V + 4, i);
        MK_UNROLLED
        for (int k = 0; k < 4; k++) {
            uint32_t difference = (first[k] ^ second[k]) & mask;
            V[k].limb[i] = first[k] ^ difference;
            V[4 + k].limb[i] = second[k] ^ difference;
        }
    }
}

/* Algorithm 6, on the two points exchanged if the mask is set. V[8] to V[10] are `wrapped`. */
static MK_NOINLINE void wide_step(wide_element V[11], uint32_t mask, mk_fe *echo)
{
    /* Multiples of 1/(A : B : C : D), and of 1/(a : b : c : d) for the first point only. */
    static const int16_t dual[4] = {-833, 2499, 1617, 561};
    static const int16_t theta[8] = {-114, 57, 66, 418, 1, 1, 1, 1};

    wide_transform(V, mask);
    if (echo)
        mk_echo_swap(echo, mask);
    wide_multiply(V + 4, V + 8, V, dual);
    wide_square(V, V + 4, dual);
    wide_transform(V, 0);
    wide_square(V, V + 8, theta);
    wide_multiply(V + 5, V + 8, V + 8, theta + 5);
}

static void widen(wide_element *r, const mk_fe *a)
{
    const uint32_t *w = a->limb;
    r->limb[0] = (w[0] & LIMB_OF_Q(0)) + (w[3] >> 31);
    r->limb[1] = (w[0] >> 26 | w[1] << 6) & LIMB_OF_Q(1);
    r->limb[2] = (w[1] >> 19 | w[2] << 13) & LIMB_OF_Q(2);
    r->limb[3] = (w[2] >> 13 | w[3] << 19) & LIMB_OF_Q(3);
    r->limb[4] = w[3] >> 6 & LIMB_OF_Q(4);
}

static void widen_all(wide_element wide[11], const mk_fe V[8], const mk_fe wrapped[3])
{
    for (int i = 0; i < 11; i++)
        widen(wide + i, i < 8 ? V + i : wrapped + (i - 8));
}

/* r is the tight `other` if the mask is set, and otherwise the tight a. With q added, no limb is
 * negative. The top limb's excess goes to the bottom first, which leaves room for the last carry. */
static void narrow(mk_fe *r, const wide_element *a, const wide_element *other, uint32_t mask)
{
    uint32_t x[5];
    FOR_FIVE(i)
        x[i] = (a->limb[i] ^ ((a->limb[i] ^ other->limb[i]) & mask)) + LIMB_OF_Q(i);
    FOR_FIVE(i) {
        x[i] += x[LIMB_BEFORE(i)] >> WIDTH(LIMB_BEFORE(i));
        x[LIMB_BEFORE(i)] &= LIMB_OF_Q(LIMB_BEFORE(i));
    }
    r->limb[0] = x[0] | x[1] << 26;
    r->limb[1] = x[1] >> 6 | x[2] << 19;
    r->limb[2] = x[2] >> 13 | x[3] << 13;
    r->limb[3] = x[3] >> 19 | x[4] << 6;
}

static void wide_ladder(mk_fe *V, const mk_fe wrapped[3], const uint8_t *scalar, uint16_t bits,
                        uint8_t is_echoed)
{
    wide_element wide[11];
    widen_all(wide, V, wrapped);
    mk_fe *echo = is_echoed ? V + 8 : NULL;
    uint8_t swapped = 0;
    for (unsigned place = bits; place--;) {
        uint8_t bit = scalar[place / 8] >> place % 8 & 1;
        wide_step(wide, mk_mask(swapped ^ bit), echo);
        swapped = bit;
    }
    uint32_t mask = mk_mask(swapped);
    for (int i = 0; i < 8; i++)
        narrow(V + i, wide + i, wide + (i ^ 4), mask);
    if (echo)
        mk_echo_swap(echo, mask);
}

#ifdef MK_COUNTERMEASURES
void mk_ladder_masked_steps(mk_fe V[8], const mk_fe wrapped[3], struct mk_swaps *swaps, uint16_t bits)
{
    wide_element wide[11];
    widen_all(wide, V, wrapped);
    while (bits--) {
        mk_masked_swap(wide, 4 * 5, swaps);
        wide_step(wide, 0, NULL);
    }
    for (int i = 0; i < 8; i++)
        narrow(V + i, wide + i, wide + i, 0);
}
#endif

void mk_ladder_steps(mk_fe V[8], const mk_fe wrapped[3], const uint8_t *scalar, uint16_t bits)
{
    wide_ladder(V, wrapped, scalar, bits, 0);
}

void mk_ladder_echoed(mk_fe V[9], const mk_fe wrapped[3], const uint8_t *scalar, uint16_t bits)
{
    wide_ladder(V, wrapped, scalar, bits, 1);
}

#endif
