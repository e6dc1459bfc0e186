/* Products of 128 bits by Karatsuba's method, in the ways that people write it. All are right. */
#include "styles.c"

/* r = a + (b & mask), and the carry. */
static u32 add(u32 *r, const u32 *a, const u32 *b, u32 mask, int n)
{
    u64 sum = 0;
    for (int i = 0; i < n; i++, sum >>= 32)
        r[i] = (u32)(sum += (u64)a[i] + (b[i] & mask));
    return (u32)sum;
}

/* r = a - b, and the borrow. */
static u32 subtract(u32 *r, const u32 *a, const u32 *b, int n)
{
    int64_t sum = 0;
    for (int i = 0; i < n; i++, sum >>= 32)
        r[i] = (u32)(sum += (int64_t)a[i] - b[i]);
    return (u32)sum & 1;
}

/* Adds the middle term, of n words and `top`, at half its length into x. */
static void add_middle(u32 *x, const u32 *middle, u32 top, int n)
{
    u64 sum = 0;
    for (int i = 0; i < n + n / 2; i++, sum >>= 32)
        x[n / 2 + i] = (u32)(sum += (u64)x[n / 2 + i] + (i < n ? middle[i] : i == n ? top : 0));
}

/* The middle is (a0 + a1)(b0 + b1) - L - H, and the two sums each have a carry. */
static void additive_of(u32 *x, const u32 *a, const u32 *b, int n)
{
    int h = n / 2;
    u32 sa[2], sb[2], m[4];
    u32 ca = add(sa, a, a + h, ~0u, h), cb = add(sb, b, b + h, ~0u, h), top = ca & cb;
    rows(x, a, b, h);
    rows(x + n, a + h, b + h, h);
    rows(m, sa, sb, h);
    top += add(m + h, m + h, sb, -ca, h);
    top += add(m + h, m + h, sa, -cb, h);
    top -= subtract(m, m, x, n);
    top -= subtract(m, m, x + n, n);
    add_middle(x, m, top, n);
}

void additive(u32 x[8], const u32 a[4], const u32 b[4]) { additive_of(x, a, b, 4); }

/* The same, with the sums kept in three words each. */
void additive_wide(u32 x[8], const u32 a[4], const u32 b[4])
{
    u32 sa[3], sb[3], m[6];
    sa[2] = add(sa, a, a + 2, ~0u, 2);
    sb[2] = add(sb, b, b + 2, ~0u, 2);
    rows(x, a, b, 2);
    rows(x + 4, a + 2, b + 2, 2);
    rows(m, sa, sb, 3);
    m[4] -= subtract(m, m, x, 4);
    m[4] -= subtract(m, m, x + 4, 4);
    add_middle(x, m, m[4], 4);
}

/* d = |a - b|, and a mask that says whether a is the smaller. */
static u32 distance_of(u32 *d, const u32 *a, const u32 *b, int n)
{
    u32 mask = -subtract(d, a, b, n);
    u64 sum = mask & 1;
    for (int i = 0; i < n; i++, sum >>= 32)
        d[i] = (u32)(sum += d[i] ^ mask);
    return mask;
}

/* The middle is L + H - (a0 - a1)(b0 - b1), at each of two levels. */
static void subtractive_of(u32 *x, const u32 *a, const u32 *b, int n)
{
    if (n == 1) {
        rows(x, a, b, 1);
        return;
    }
    int h = n / 2;
    u32 da[2], db[2], m[4];
    u32 subtracts = ~(distance_of(da, a, a + h, h) ^ distance_of(db, b, b + h, h));
    subtractive_of(x, a, b, h);
    subtractive_of(x + n, a + h, b + h, h);
    subtractive_of(m, da, db, h);
    u64 sum = subtracts & 1;
    for (int i = 0; i < n; i++, sum >>= 32)
        m[i] = (u32)(sum += (u64)x[i] + x[n + i] + (m[i] ^ subtracts));
    add_middle(x, m, (u32)sum + subtracts, n);
}

void two_levels(u32 x[8], const u32 a[4], const u32 b[4]) { subtractive_of(x, a, b, 4); }

/* Its carries come from comparisons, as in C that has no type of double width. */
static u32 add_with_carry(u32 *r, u32 a, u32 b, u32 carry)
{
    u32 t = a + carry;
    *r = t + b;
    return (t < carry) | (*r < t);
}

void by_comparisons(u32 x[8], const u32 a[4], const u32 b[4])
{
    for (int i = 0; i < 8; i++)
        x[i] = 0;
    for (int i = 0; i < 4; i++) {
        u32 above = 0;
        for (int j = 0; j < 4; j++) {
            u64 term = (u64)a[i] * b[j];
            u32 low, high = (u32)(term >> 32) + add_with_carry(&low, (u32)term, above, 0);
            above = high + add_with_carry(x + i + j, x[i + j], low, 0);
        }
        x[i + 4] = above;
    }
}

/* The same carries, from logic on the top bits, which no compiler turns into a branch. */
static u32 is_less(u32 x, u32 y) { return (x ^ ((x ^ y) | ((x - y) ^ y))) >> 31; }

void add_by_logic(u32 r[4], const u32 a[4], const u32 b[4])
{
    u32 carry = 0;
    for (int i = 0; i < 4; i++) {
        u32 t = a[i] + carry, sum = b[i] + t;
        carry = is_less(t, carry) | is_less(sum, t);
        r[i] = sum;
    }
    carry = r[3] >> 31;
    r[3] &= 0x7FFFFFFF;
    for (int i = 0; i < 4; i++) {
        r[i] += carry;
        carry = is_less(r[i], carry);
    }
}

void schoolbook(u32 x[8], const u32 a[4], const u32 b[4]) { rows(x, a, b, 4); }

#define FIELD_PRODUCT(product)                                         \
    void field_##product(u32 r[4], const u32 a[4], const u32 b[4])     \
    {                                                                  \
        u32 x[8];                                                      \
        product(x, a, b);                                              \
        reduce(r, x);                                                  \
    }

FIELD_PRODUCT(additive)
FIELD_PRODUCT(additive_wide)
FIELD_PRODUCT(two_levels)
FIELD_PRODUCT(by_comparisons)
FIELD_PRODUCT(schoolbook)
