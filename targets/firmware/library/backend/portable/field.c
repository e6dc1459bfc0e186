/* Arithmetic modulo q = 2^127 - 1, where 2^127 = 1 and 2^128 = 2. */
#include "bytes.h"
#if MK_FIELD == MK_BY_PORTABLE

#if MK_LIMB_BITS == 8
typedef uint16_t two_limbs;
#elif MK_LIMB_BITS == 32
typedef uint64_t two_limbs;
#else
__extension__ typedef unsigned __int128 two_limbs;
#endif

#define TOP_LIMB (MK_LIMBS - 1)
#define TOP_BIT (MK_LIMB_BITS - 1)
#define ONES ((mk_limb)-1)
#define SMALL_LIMBS ((16 + TOP_BIT) / MK_LIMB_BITS) /* of a 16-bit constant */

static two_limbs product(mk_limb a, mk_limb b)
{
#if MK_LIMB_BITS == 32 && defined(MK_CORTEX_M) && !defined(__ARM_FEATURE_DSP)
    /* On the M0 and M23, the compiler's own long multiplication branches on a carry. On the M3,
     * UMULL ends early for small operands. */
    uint32_t a0 = a & 0xffff, a1 = a >> 16, b0 = b & 0xffff, b1 = b >> 16;
    uint32_t low = a0 * b0, middle = a1 * b0 + (low >> 16), cross = a0 * b1 + (middle & 0xffff);
    uint32_t high = a1 * b1 + (middle >> 16) + (cross >> 16);
    return (two_limbs)high << 32 | cross << 16 | (low & 0xffff);
#elif defined(MK_NO_MULTIPLIER)
    return mk_byte_product(a, b);
#else
    return (two_limbs)((two_limbs)a * b);
#endif
}

/* x += t a, and the limb that is carried out. */
static mk_limb add_multiple(mk_limb x[MK_LIMBS], const mk_fe *a, mk_limb t)
{
    mk_limb carry = 0;
    for (uint8_t i = 0; i < MK_LIMBS; i++) {
        two_limbs sum = (two_limbs)(product(a->limb[i], t) + x[i] + carry);
        x[i] = (mk_limb)sum;
        carry = (mk_limb)(sum >> MK_LIMB_BITS);
    }
    return carry;
}

/* r = a + extra, with bit 127 of a moved to bit 0. So r is at most 2^127 + extra. */
static void fold(mk_fe *r, const mk_fe *a, mk_limb extra)
{
    mk_limb top = a->limb[TOP_LIMB], carry = (mk_limb)(extra + (top >> TOP_BIT));
    for (uint8_t i = 0; i < TOP_LIMB; i++) {
        two_limbs sum = (two_limbs)((two_limbs)a->limb[i] + carry);
        r->limb[i] = (mk_limb)sum;
        carry = (mk_limb)(sum >> MK_LIMB_BITS);
    }
    r->limb[TOP_LIMB] = (mk_limb)((top & ONES >> 1) + carry);
}

/* r = a b, for b of `count` limbs. */
static void multiply(mk_fe *r, const mk_fe *a, const mk_limb *b, uint8_t count)
{
    mk_limb x[2 * MK_LIMBS], carry = 0;
    for (uint8_t i = 0; i < 2 * MK_LIMBS; i++)
        x[i] = 0;
    for (uint8_t i = 0; i < count; i++)
        x[MK_LIMBS + i] = add_multiple(x + i, a, b[i]);
    for (uint8_t i = 0; i < MK_LIMBS; i++) {
        two_limbs sum = (two_limbs)(((two_limbs)x[MK_LIMBS + i] << 1) + x[i] + carry);
        r->limb[i] = (mk_limb)sum;
        carry = (mk_limb)(sum >> MK_LIMB_BITS);
    }
    fold(r, r, (mk_limb)(2 * carry));
}

void mk_fe_add(mk_fe *r, const mk_fe *a, const mk_fe *b)
{
    mk_limb carry = 0;
    for (uint8_t i = 0; i < MK_LIMBS; i++) {
        two_limbs sum = (two_limbs)((two_limbs)a->limb[i] + b->limb[i] + carry);
        r->limb[i] = (mk_limb)sum;
        carry = (mk_limb)(sum >> MK_LIMB_BITS);
    }
    fold(r, r, (mk_limb)(2 * carry));
}

void mk_fe_neg(mk_fe *r, const mk_fe *a)
{
    /* Two folds leave at most q, and q less that is its complement. */
    fold(r, a, 0);
    fold(r, r, 0);
    for (uint8_t i = 0; i < TOP_LIMB; i++)
        r->limb[i] ^= ONES;
    r->limb[TOP_LIMB] ^= ONES >> 1;
}

void mk_fe_sub(mk_fe *r, const mk_fe *a, const mk_fe *b)
{
    mk_fe negated;
    mk_fe_neg(&negated, b);
    mk_fe_add(r, a, &negated);
}

void mk_fe_mul(mk_fe *r, const mk_fe *a, const mk_fe *b)
{
    multiply(r, a, b->limb, MK_LIMBS);
}

void mk_fe_sqr(mk_fe *r, const mk_fe *a)
{
    multiply(r, a, a->limb, MK_LIMBS);
}

void mk_fe_mul_small(mk_fe *r, const mk_fe *a, uint16_t c)
{
    const mk_limb limbs[2] = {(mk_limb)c, (mk_limb)(c >> 8)}; /* only bytes need the second */
    multiply(r, a, limbs, SMALL_LIMBS);
}

void mk_fe_freeze(mk_fe *r, const mk_fe *a)
{
    /* r is at most q + 1. It is q or more if r + 1 has bit 127, and then r + 1 - 2^127 is r - q. */
    fold(r, a, 0);
    mk_limb carry = 1;
    for (uint8_t i = 0; i < TOP_LIMB; i++)
        carry = (mk_limb)(((two_limbs)r->limb[i] + carry) >> MK_LIMB_BITS);
    carry = (mk_limb)(r->limb[TOP_LIMB] + carry) >> TOP_BIT;
    for (uint8_t i = 0; i < MK_LIMBS; i++) {
        two_limbs sum = (two_limbs)((two_limbs)r->limb[i] + carry);
        r->limb[i] = (mk_limb)sum;
        carry = (mk_limb)(sum >> MK_LIMB_BITS);
    }
    r->limb[TOP_LIMB] &= ONES >> 1;
}

/* (a + b, a - b) */
static void butterfly(mk_fe *sum, mk_fe *difference, const mk_fe *a, const mk_fe *b)
{
    mk_fe_add(sum, a, b);
    mk_fe_sub(difference, a, b);
}

void mk_hadamard(mk_fe r[4], const mk_fe a[4])
{
    mk_fe t[4];
    butterfly(&t[0], &t[1], &a[0], &a[1]);
    butterfly(&t[2], &t[3], &a[2], &a[3]);
    butterfly(&r[0], &r[1], &t[0], &t[2]);
    butterfly(&r[2], &r[3], &t[1], &t[3]);
}

#endif
