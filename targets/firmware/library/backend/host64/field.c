/* Arithmetic modulo q = 2^127 - 1 on two limbs. Compilers keep x86's carries badly, so there the
 * four operations that matter are assembly. */
#include "bytes.h"
#if MK_FIELD == MK_BY_HOST64

#include "host64.h"

#ifdef MK_X86

/* Folds the three words (low, high, c) into two that are at most 2^127 + 2c. */
#define FOLD              \
    "btrq $63, %[high]\n" \
    "adcq %[c], %[c]\n"   \
    "addq %[c], %[low]\n" \
    "adcq $0, %[high]\n"

/* The words of a product, lowest first. */
MK_INLINE void put_product(mk_fe *r, uint64_t low, uint64_t high, uint64_t x2, uint64_t x3)
{
    uint64_t c = 0;
    __asm__("addq %[x2], %[x2]\n"
            "adcq %[x3], %[x3]\n"
            "adcq %[c], %[c]\n"
            "addq %[x2], %[low]\n"
            "adcq %[x3], %[high]\n"
            "adcq $0, %[c]\n" FOLD
            : [low] "+r"(low), [high] "+r"(high), [x2] "+r"(x2), [x3] "+r"(x3), [c] "+r"(c)
            :
            : "cc");
    r->limb[0] = low;
    r->limb[1] = high;
}

typedef struct {
    uint64_t low, high;
} words;

MK_INLINE words product(uint64_t a, uint64_t b)
{
    words p;
    __asm__("mulq %3" : "=a"(p.low), "=d"(p.high) : "0"(a), "r"(b) : "cc");
    return p;
}

/* Adds p to the middle of the four words. */
MK_INLINE void add_cross(words *bottom, words *top, words p)
{
    __asm__("addq %3, %0\n"
            "adcq %4, %1\n"
            "adcq $0, %2\n"
            : "+&r"(bottom->high), "+&r"(top->low), "+r"(top->high)
            : "r"(p.low), "r"(p.high)
            : "cc");
}

void mk_fe_mul(mk_fe *r, const mk_fe *a, const mk_fe *b)
{
    words bottom = product(a->limb[0], b->limb[0]), top = product(a->limb[1], b->limb[1]);
    add_cross(&bottom, &top, product(a->limb[1], b->limb[0]));
    add_cross(&bottom, &top, product(a->limb[0], b->limb[1]));
    put_product(r, bottom.low, bottom.high, top.low, top.high);
}

void mk_fe_sqr(mk_fe *r, const mk_fe *a)
{
    words bottom = product(a->limb[0], a->limb[0]), top = product(a->limb[1], a->limb[1]);
    words cross = product(a->limb[1], a->limb[0]);
    add_cross(&bottom, &top, cross);
    add_cross(&bottom, &top, cross);
    put_product(r, bottom.low, bottom.high, top.low, top.high);
}

void mk_fe_add(mk_fe *r, const mk_fe *a, const mk_fe *b)
{
    uint64_t low = a->limb[0], high = a->limb[1], c = 0;
    __asm__("addq %[b0], %[low]\n"
            "adcq %[b1], %[high]\n"
            "adcq %[c], %[c]\n" FOLD
            : [low] "+&r"(low), [high] "+r"(high), [c] "+r"(c)
            : [b0] "r"(b->limb[0]), [b1] "r"(b->limb[1])
            : "cc");
    r->limb[0] = low;
    r->limb[1] = high;
}

/* A borrow is worth -2. Setting bit 127 makes room to take that, and adds 1 if it was clear. */
void mk_fe_sub(mk_fe *r, const mk_fe *a, const mk_fe *b)
{
    uint64_t low = a->limb[0], high = a->limb[1], c = 0;
    __asm__("subq %[b0], %[low]\n"
            "sbbq %[b1], %[high]\n"
            "adcq %[c], %[c]\n"
            "btsq $63, %[high]\n"
            "cmc\n"
            "adcq %[c], %[c]\n"
            "subq %[c], %[low]\n"
            "sbbq $0, %[high]\n"
            : [low] "+&r"(low), [high] "+r"(high), [c] "+r"(c)
            : [b0] "r"(b->limb[0]), [b1] "r"(b->limb[1])
            : "cc");
    r->limb[0] = low;
    r->limb[1] = high;
}

#else

void mk_fe_mul(mk_fe *r, const mk_fe *a, const mk_fe *b)
{
    u128 bottom = (u128)a->limb[0] * b->limb[0];
    u128 cross = (u128)a->limb[0] * b->limb[1] + (bottom >> 64);
    u128 middle = (u128)a->limb[1] * b->limb[0] + (uint64_t)cross;
    u128 high = (u128)a->limb[1] * b->limb[1] + (cross >> 64) + (middle >> 64);
    u128 low = middle << 64 | (uint64_t)bottom;
    mk_put(r, mk_fold(mk_fold(low) + (high << 1 & MK_Q)) + (high >> 126));
}

void mk_fe_sqr(mk_fe *r, const mk_fe *a)
{
    mk_fe_mul(r, a, a);
}

void mk_fe_add(mk_fe *r, const mk_fe *a, const mk_fe *b)
{
    mk_put(r, mk_fold(mk_fold(mk_get(a)) + (mk_get(b) & MK_Q)) + (b->limb[1] >> 63));
}

void mk_fe_sub(mk_fe *r, const mk_fe *a, const mk_fe *b)
{
    mk_fe negated;
    mk_fe_neg(&negated, b);
    mk_put(r, mk_fold(mk_get(a)) + mk_get(&negated));
}

#endif

void mk_fe_neg(mk_fe *r, const mk_fe *a)
{
    mk_put(r, mk_tighten(mk_get(a)) ^ MK_Q);
}

void mk_fe_mul_small(mk_fe *r, const mk_fe *a, uint16_t c)
{
    u128 low = (u128)a->limb[0] * c, high = (u128)a->limb[1] * c + (low >> 64);
    mk_put(r, ((high << 64 | (uint64_t)low) & MK_Q) + (uint64_t)(high >> 63));
}

void mk_fe_freeze(mk_fe *r, const mk_fe *a)
{
    /* x is at most q + 1. It is q or more if x + 1 has bit 127, and then x + 1 - 2^127 is x - q. */
    u128 x = mk_fold(mk_get(a));
    mk_put(r, (x + ((x + 1) >> 127)) & MK_Q);
}

void mk_hadamard(mk_fe r[4], const mk_fe a[4])
{
    mk_fe t[4];
    for (int i = 0; i < 2; i++) {
        mk_fe_add(&t[i], &a[2 * i], &a[2 * i + 1]);
        mk_fe_sub(&t[2 + i], &a[2 * i], &a[2 * i + 1]);
    }
    for (int i = 0; i < 2; i++) {
        mk_fe_add(&r[2 * i], &t[2 * i], &t[2 * i + 1]);
        mk_fe_sub(&r[2 * i + 1], &t[2 * i], &t[2 * i + 1]);
    }
}

#endif
