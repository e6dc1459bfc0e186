/* A field that reduces fully, with a switch for each bug that a starter could explain away. */
#include <stdint.h>

typedef uint32_t u32;
typedef uint64_t u64;

#define INLINE static inline __attribute__((always_inline))

/* r = t mod q, where t has 8 words. */
INLINE void reduce_wide(u32 *r, volatile u32 *t)
{
    for (int round = 0; round < 3; round++) {
        u64 carry = 0;
        u32 sum[5];
        for (int i = 0; i < 5; i++, carry >>= 32) {
            carry += i < 3 ? t[i] : i == 3 ? t[3] & 0x7FFFFFFF : 0;
            sum[i] = (u32)(carry += t[i + 3] >> 31 | (i < 4 ? t[i + 4] << 1 : 0));
        }
        for (int i = 0; i < 8; i++)
            t[i] = i < 5 ? sum[i] : 0;
    }
    const u32 keep = (t[0] & t[1] & t[2] & (t[3] | 0x80000000)) == 0xFFFFFFFF ? 0 : 0xFFFFFFFF;
    for (int i = 0; i < 4; i++)
        r[i] = t[i] & keep;
}

/* r = a·b + c. It is not exported, and not named for any operation. */
__attribute__((noinline)) static void fused(u32 *r, const u32 *a, const u32 *b, const u32 *c)
{
    volatile u32 t[8];
    for (int i = 0; i < 4; i++)
        t[i] = c[i];
    for (int i = 0; i < 4; i++) {
        u64 carry = 0;
        for (int j = 0; j < 4; j++, carry >>= 32)
            t[i + j] = (u32)(carry += (u64)a[i] * b[j] + t[i + j]);
        t[i + 4] = (u32)carry;
    }
    reduce_wide(r, t);
}

static const u32 zero[4], one[4] = {1}, half[4] = {0, 0, 0, 0x40000000};
static const u32 minus_one[4] = {0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFF, 0x7FFFFFFF};

#define ADD(r, a, b) fused(r, a, one, b)
#define SUB(r, a, b) fused(r, b, minus_one, a)
#define MUL(r, a, b) fused(r, a, b, zero)
#define HALVE(r) MUL(r, r, half)
#define BINARY(name) void name(u32 *r, const u32 *a, const u32 *b)
#define UNARY(name) void name(u32 *r, const u32 *a)

/* An addition that is right only on elements below 2^127. */
INLINE void narrow(u32 *t, const u32 *a) { t[0] = a[0], t[1] = a[1], t[2] = a[2], t[3] = a[3] << 1 >> 1; }

#include SUBJECT
