/* The compound operations of backend.h, on tight values. */
#include "bytes.h"
#if MK_COMPOUND == MK_BY_HOST64

#include "tight.h"

void mk_fe_sqr_times(mk_fe *r, const mk_fe *a, uint8_t times)
{
    mk_fe x = mk_tight(*a);
    while (times--)
        x = mk_squared(x);
    *r = x;
}

#ifdef MK_FAST

#define GET(a) x = slot[a];
#define PRODUCT(a, b) x = mk_times(slot[a], slot[b]);
#define SQUARE(a) x = mk_squared(slot[a]);
#define PLUS(a) x = mk_plus(x, slot[a]);
#define MINUS(a) x = mk_minus(x, slot[a]);
#define TAKE_FROM(a) x = mk_minus(slot[a], x);
#define PUT(r) slot[r] = x;
#define PASS PUT

#define COMB_ADD_INPUTS 14

void mk_comb_add(mk_fe *slot)
{
    mk_fe x;
    MK_UNROLLED
    for (int i = 0; i < COMB_ADD_INPUTS; i++)
        slot[i] = mk_tight(slot[i]);
#include "comb_add.h"
}

#endif

#endif
