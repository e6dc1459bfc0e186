#include "bytes.h"
#if MK_COMPOUND == MK_BY_PORTABLE

void mk_fe_sqr_times(mk_fe *r, const mk_fe *a, uint8_t times)
{
    mk_fe_sqr(r, a);
    while (--times)
        mk_fe_sqr(r, r);
}

#ifdef MK_FAST

#define GET(a) mk_copy_element(&x, slot + a);
#define PRODUCT(a, b) mk_fe_mul(&x, slot + a, slot + b);
#define SQUARE(a) mk_fe_sqr(&x, slot + a);
#define PLUS(a) mk_fe_add(&x, &x, slot + a);
#define MINUS(a) mk_fe_sub(&x, &x, slot + a);
#define TAKE_FROM(a) mk_fe_sub(&x, slot + a, &x);
/* The empty assembly makes the compiler forget the slots' addresses. It would keep them all on the
 * stack, and so push the field's frames deeper than mk_wipe_stack reaches. */
#define PUT(r)                     \
    mk_copy_element(slot + r, &x); \
    __asm__("" : "+r"(slot));
#define PASS PUT

void mk_comb_add(mk_fe *slot)
{
    mk_fe x;
#include "comb_add.h"
}

#endif

#endif
