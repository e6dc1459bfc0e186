#include "bytes.h"
#if MK_COMPOUND == MK_BY_PORTABLE

void mk_fe_sqr_times(mk_fe *r, const mk_fe *a, uint8_t times)
{
    mk_fe_sqr(r, a);
    while (--times)
        mk_fe_sqr(r, r);
}

#ifdef MK_FAST

/* Each operation waits until the next macro says where its result goes, so that no result is
 * copied. The compiler resolves all of this, and leaves a plain list of calls. */
#define FINISH_INTO(place)           \
    if (waiting) {                   \
        waiting(place, left, right); \
        x = place;                   \
    }
#define WAIT(operation, first, second) \
    FINISH_INTO(&unnamed)              \
    waiting = operation, left = first, right = second;

#define GET(a) x = slot + a;
#define PRODUCT(a, b) WAIT(mk_fe_mul, slot + a, slot + b)
#define SQUARE(a) PRODUCT(a, a)
#define PLUS(a) WAIT(mk_fe_add, x, slot + a)
#define MINUS(a) WAIT(mk_fe_sub, x, slot + a)
#define TAKE_FROM(a) WAIT(mk_fe_sub, slot + a, x)
/* The empty assembly makes the compiler forget the slots' addresses. It would keep them all on the
 * stack, and so push the field's frames deeper than mk_wipe_stack reaches. */
#define PUT(r)                         \
    FINISH_INTO(slot + r)              \
    else mk_copy_element(slot + r, x); \
    waiting = NULL;                    \
    __asm__("" : "+r"(slot));
#define PASS PUT

void mk_comb_add(mk_fe *slot)
{
    void (*waiting)(mk_fe *, const mk_fe *, const mk_fe *) = NULL;
    const mk_fe *x = NULL, *left = NULL, *right = NULL;
    mk_fe unnamed;
#include "comb_add.h"
}

#endif

#endif
