/* A field on five signed limbs, in radix 2^25.4. */
#include <stdint.h>

typedef int32_t fe[5];

static const int start[10] = {0, 26, 51, 77, 102, 127, 153, 178, 204, 229};

static void carry(fe r, volatile int64_t t[5], int rounds)
{
    for (int n = 0; n < 5 * rounds; n++) {
        const int i = n % 5, width = start[i + 1] - start[i];
        t[(i + 1) % 5] += t[i] >> width;
        t[i] &= (1 << width) - 1;
    }
    for (int i = 0; i < 5; i++)
        r[i] = (int32_t)t[i];
}

void gfe_add(fe r, const fe a, const fe b)
{
    for (int i = 0; i < 5; i++)
        r[i] = a[i] + b[i];
}

void gfe_sub(fe r, const fe a, const fe b)
{
    for (int i = 0; i < 5; i++)
        r[i] = a[i] - b[i];
}

void gfe_mul(fe r, const fe a, const fe b)
{
    volatile int64_t t[5];

    for (int i = 0; i < 5; i++)
        t[i] = 0;
    for (int i = 0; i < 5; i++)
        for (int j = 0; j < 5; j++)
            t[(i + j) % 5] += (int64_t)a[i] * b[j] * (1 << (start[i] + start[j] - start[i + j]));
    carry(r, t, 2);
}

void gfe_pack(uint8_t r[16], const fe a)
{
    volatile int64_t t[5];
    fe limbs;
    int is_q = 1;

    for (int i = 0; i < 5; i++)
        t[i] = a[i];
    carry(limbs, t, 3);
    for (int i = 0; i < 5; i++)
        is_q &= limbs[i] == (1 << (start[i + 1] - start[i])) - 1;
    for (int bit = 0, i = 0, byte = 0; bit < 128; bit++) {
        i += bit == start[i + 1] && i < 4;
        byte = byte >> 1 | (limbs[i] >> (bit - start[i]) & !is_q) << 7;
        r[bit / 8] = (uint8_t)byte;
    }
}

int main(void) { return 0; }
