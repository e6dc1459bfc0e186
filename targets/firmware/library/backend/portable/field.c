/* Arithmetic modulo q = 2^127 - 1, where 2^127 = 1 and 2^128 = 2. */
#include "backend/multiplier.h"
#if MK_FIELD == MK_BY_PORTABLE

#ifdef MK_UNKNOWN_MULTIPLIER
#pragma message "muKummer does not know this CPU's multiplier, and is slow without it: if it takes constant time, define MK_MULTIPLIER_BITS as 16 or 32"
#endif

/* Where an element fits in a few registers, a loop's turn or a call costs as much as its work. */
#if MK_LIMB_BITS >= 32 && MK_MULTIPLIER_BITS == 32 && !defined(MK_TINY)
#define FOR_LIMBS(i, count) MK_UNROLLED for (uint8_t i = 0; i < (count); i++)
#define FIELD_STEP MK_HOT
#else
#define FOR_LIMBS(i, count) for (uint8_t i = 0; i < (count); i++)
#define FIELD_STEP static
#endif

#define TOP_LIMB (MK_LIMBS - 1)
#define TOP_BIT (MK_LIMB_BITS - 1)
#define ONES ((mk_limb)-1)
#define SMALL_LIMBS ((16 + TOP_BIT) / MK_LIMB_BITS) /* of a 16-bit constant */

/* x += y. It returns the bit that is carried out. */
FIELD_STEP mk_limb add_elements(mk_limb x[MK_LIMBS], const mk_limb y[MK_LIMBS])
{
    mk_limb carry = 0;
    FOR_LIMBS(i, MK_LIMBS) {
        mk_limb next = 0;
        x[i] = mk_add_limbs(mk_add_limbs(x[i], y[i], &next), carry, &next);
        carry = next;
    }
    return carry;
}

/* r = x + extra, with bit 127 of x moved to bit 0. So r is at most 2^127 + extra. */
FIELD_STEP void fold_element(mk_fe *r, const mk_limb x[MK_LIMBS], mk_limb extra)
{
    mk_limb top = x[TOP_LIMB], carry = (mk_limb)(extra + (top >> TOP_BIT));
    FOR_LIMBS(i, TOP_LIMB) {
        mk_limb next = 0;
        r->limb[i] = mk_add_limbs(x[i], carry, &next);
        carry = next;
    }
    r->limb[TOP_LIMB] = (mk_limb)((top & ONES >> 1) + carry);
}

/* r = a b, for b of `count` limbs. */
FIELD_STEP void multiply_element(mk_fe *r, const mk_fe *a, const mk_limb *b, uint8_t count)
{
    mk_limb x[2 * MK_LIMBS], *high = x + MK_LIMBS;
    FOR_LIMBS(i, 2 * MK_LIMBS)
        x[i] = 0;
    FOR_LIMBS(i, count) {
        mk_limb carry = 0;
        FOR_LIMBS(j, MK_LIMBS)
            x[i + j] = mk_multiply_limbs(a->limb[j], b[i], x[i + j], &carry);
        high[i] = carry;
    }
    /* The high half counts twice. */
    mk_limb shifted_out = 0;
    FOR_LIMBS(i, MK_LIMBS) {
        mk_limb limb = high[i];
        high[i] = (mk_limb)(limb << 1 | shifted_out);
        shifted_out = limb >> TOP_BIT;
    }
    mk_limb carry = (mk_limb)(shifted_out + add_elements(x, high));
    fold_element(r, x, (mk_limb)(2 * carry));
}

void mk_fe_add(mk_fe *r, const mk_fe *a, const mk_fe *b)
{
    mk_limb x[MK_LIMBS];
    FOR_LIMBS(i, MK_LIMBS)
        x[i] = a->limb[i];
    mk_limb carry = add_elements(x, b->limb);
    fold_element(r, x, (mk_limb)(2 * carry));
}

/* The complement of b is 2^128 - 1 - b, which is 1 - b. So ~(~a + b) is a - b. */
void mk_fe_sub(mk_fe *r, const mk_fe *a, const mk_fe *b)
{
    mk_limb x[MK_LIMBS];
    FOR_LIMBS(i, MK_LIMBS)
        x[i] = (mk_limb)~a->limb[i];
    mk_limb carry = add_elements(x, b->limb);
    fold_element(r, x, (mk_limb)(2 * carry));
    FOR_LIMBS(i, MK_LIMBS)
        r->limb[i] ^= ONES;
}

void mk_fe_neg(mk_fe *r, const mk_fe *a)
{
    /* Two folds leave at most q, and q less that is its complement. */
    fold_element(r, a->limb, 0);
    fold_element(r, r->limb, 0);
    FOR_LIMBS(i, TOP_LIMB)
        r->limb[i] ^= ONES;
    r->limb[TOP_LIMB] ^= ONES >> 1;
}

MK_NOINLINE void mk_fe_mul(mk_fe *r, const mk_fe *a, const mk_fe *b)
{
    multiply_element(r, a, b->limb, MK_LIMBS);
}

/* Where the product is inlined, the compiler finds each mixed term only once. */
MK_NOINLINE void mk_fe_sqr(mk_fe *r, const mk_fe *a)
{
    multiply_element(r, a, a->limb, MK_LIMBS);
}

void mk_fe_mul_small(mk_fe *r, const mk_fe *a, uint16_t c)
{
    const mk_limb limbs[2] = {(mk_limb)c, (mk_limb)(c >> 8)}; /* only bytes need the second */
    multiply_element(r, a, limbs, SMALL_LIMBS);
}

void mk_fe_freeze(mk_fe *r, const mk_fe *a)
{
    /* Two folds leave at most q. Only for q itself does r + 1 have bit 127, and no other bit. */
    mk_fe next;
    fold_element(r, a->limb, 0);
    fold_element(r, r->limb, 0);
    fold_element(&next, r->limb, 1);
    fold_element(r, r->limb, next.limb[TOP_LIMB] >> TOP_BIT);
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
