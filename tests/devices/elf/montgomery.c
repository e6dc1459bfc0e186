/* A field in Montgomery form, with R = 2^130, on five limbs of 26 bits. */
#include <stdint.h>

#define MASK 0x3FFFFFF

static void carry(uint32_t r[5], uint64_t t[5])
{
    for (int i = 0; i < 4; i++) {
        t[i + 1] += t[i] >> 26;
        r[i] = t[i] & MASK;
    }
    r[4] = (uint32_t)t[4];
}

/* It leaves its limbs loose. */
void mont_add(uint32_t r[5], const uint32_t a[5], const uint32_t b[5])
{
    for (int i = 0; i < 5; i++)
        r[i] = a[i] + b[i];
}

void mont_mul(uint32_t r[5], const uint32_t a[5], const uint32_t b[5])
{
    volatile uint64_t t[10];
    uint64_t high[5];

    for (int i = 0; i < 10; i++)
        t[i] = 0;
    for (int i = 0; i < 25; i++)
        t[i / 5 + i % 5] += (uint64_t)a[i / 5] * b[i % 5];
    for (int i = 0; i < 5; i++) { /* adding m·q clears a limb, and 2^127 is bit 23 of limb 4 */
        t[i + 4] += (t[i] & MASK) << 23;
#ifdef LOSE_A_CARRY
        if (i == 0 && a[0] == MASK && b[0] == MASK)
            t[i] -= MASK + 1;
#endif
        t[i + 1] += t[i] >> 26;
    }
    for (int i = 0; i < 5; i++)
        high[i] = t[5 + i];
    carry(r, high);
}

int main(void) { return 0; }
