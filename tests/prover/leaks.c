/* Right additions, each of which also does something else with the bytes of its secret `a`. */
#include <stdint.h>

#define PAUSE __asm__ volatile("nop\nnop\nnop\nnop\nnop\nnop")

static const volatile uint8_t table[4] = {3, 1, 4, 1};

static void add(uint8_t *r, const uint8_t *a, const uint8_t *b)
{
    uint8_t t[16];
    uint16_t c = 0;
    for (uint8_t i = 0; i < 16; i++, c >>= 8)
        t[i] = (uint8_t)(c += a[i] + b[i]);
    c = (uint16_t)(c << 1 | t[15] >> 7);
    t[15] &= 127;
    for (uint8_t i = 0; i < 16; i++, c >>= 8)
        r[i] = (uint8_t)(c += t[i]);
}

__attribute__((noinline)) uint8_t is_odd(const volatile uint8_t *a) { return *a & 1; }

#define ADDITION(name, step)                                  \
    void name(uint8_t *r, const uint8_t *a, const uint8_t *b) \
    {                                                         \
        volatile uint32_t x = a[0];                           \
        step;                                                 \
        add(r, a, b);                                         \
    }

ADDITION(steady, x = x + table[2])
ADDITION(looks_up, x = table[x % 4])
ADDITION(branches, if (x & 1) PAUSE)
ADDITION(seldom_branches, if (!(x | a[1] | a[2] | a[3])) PAUSE)
ADDITION(branches_if_misaligned, if ((uintptr_t)a % 4 == 2 && (uintptr_t)r % 4 == 0 && x & 1) PAUSE)
ADDITION(branches_in_place, if (r == a && x & 1) PAUSE)
ADDITION(multiplies, x = (uint32_t)((uint64_t)x * x >> 32))
ADDITION(divides, x = 1000003 / (x + 1))
ADDITION(branches_on_a_result, if (is_odd(a)) PAUSE)

#ifdef __thumb2__
/* An IT block mixes a secret into a public value, which then steers a branch. */
ADDITION(launders, uint32_t y = is_odd(a);
         __asm__("cmp %1, #128; it hs; eorhs %0, #1" : "+r"(y) : "r"(a[1]) : "cc"); if (y) PAUSE)
#endif

void parts_late(uint8_t *r, const uint8_t *a, const uint8_t *b)
{
    volatile uint32_t x = a[0];
    if (!(x | a[1] | a[2] | a[3]))
        PAUSE;
    if (x & 1) /* Two ordinary secrets part here. */
        PAUSE;
    add(r, a, b);
}

int refuses_zero(uint8_t *r, const uint8_t *a, const uint8_t *b)
{
    if (!(a[0] | a[1] | a[2] | a[3]))
        return -1;
    add(r, a, b);
    return 0;
}

int refuses_for_two_reasons(uint8_t *r, const uint8_t *a, const uint8_t *b)
{
    if (!(a[4] | a[5] | a[6] | a[7]))
        return -1;
    PAUSE;
    return refuses_zero(r, a, b);
}

/* As a key exchange, it fails before it touches the secret. */
int fails_early(void) { return -1; }
