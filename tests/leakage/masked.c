/* A negation modulo 2^127 - 1 on two shares. Each macro plants one kind of leak. */
#include <stddef.h>
#include <stdint.h>

#define APART __attribute__((noinline, noclone, used))

static volatile uint8_t share[16], mask[16], spare[16], sink;

APART int randombytes(volatile uint8_t *bytes, size_t length)
{
    while (length--)
        *bytes++ = sink;
    return 0;
}

APART static void add_mask(volatile uint8_t *to, const volatile uint8_t *from)
{
    for (uint8_t i = 0; i < 16; i++)
        to[i] = from[i] ^ mask[i];
}

/* The second call clears the registers and the bus. */
APART void load_key(const uint8_t *a) { add_mask(share, a), add_mask(spare, spare), sink = 0; }

APART void write_result(uint8_t *r) { add_mask(r, share), add_mask(spare, spare), sink = 0; }

/* It has the arguments of our ladder, so that a test can give it that name. */
APART void work(void *points, void *difference, volatile uint8_t *scalar, uint16_t bits)
{
    for (uint8_t i = 0; i < 16; i++)
        share[i] ^= i < 15 ? 0xFF : 0x7F;
    (void)points, (void)difference, (void)scalar, (void)bits;
#ifdef RECOMBINES
    sink = share[3] ^ mask[3]; /* planted */
#endif
#ifdef BRANCHES
    if ((share[0] ^ mask[0]) & 1)
        sink = 1, sink = 2;
#endif
#ifdef DELAYS
    for (uint8_t i = mask[0] & 7; i; i--)
        sink = i;
#endif
#ifdef WRONG
    share[0] ^= 1;
#endif
}

int negate(uint8_t *r, const uint8_t *a, const uint8_t *given)
{
#ifdef TAKES_MASK
    for (uint8_t i = 0; i < 16; i++)
        mask[i] = given[i];
#else
    if (randombytes(mask, 16) != 0)
        return 1;
#endif
    load_key(a);
    work(0, 0, spare, 1);
    write_result(r);
    return 0;
}
