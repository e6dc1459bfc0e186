#include "scalar.h"

#include "backend/multiplier.h"
#include "formulas.h"

/* A digit is as wide as the CPU can multiply to full length in one instruction. */
#if MK_LIMB_BITS == 8
typedef uint8_t digit;
typedef uint16_t two_digits;
#elif MK_LIMB_BITS == 32 && (MK_MULTIPLIER_BITS < 32 || defined(MK_CARRIES_BY_LOGIC))
typedef uint16_t digit;
typedef uint32_t two_digits;
#elif MK_LIMB_BITS == 64 && !defined(MK_COUNTERMEASURES) /* A blind is not whole 64-bit digits. */
typedef uint64_t digit;
__extension__ typedef unsigned __int128 two_digits;
#else
typedef uint32_t digit;
typedef uint64_t two_digits;
#endif

#define DIGIT_BITS (8 * sizeof(digit))
#define DIGITS (MK_SCALAR_BYTES / sizeof(digit))
#define SPARE_BITS (8 * MK_SCALAR_BYTES - MK_SCALAR_BITS)
#define COFACTOR 16

#if MK_BEST == MK_BY_AVR

#ifdef MK_FAST
#define DIGITS_A_TURN 4
#else
#define DIGITS_A_TURN 1
#endif

/* Defines the two functions below, as one loop that adds or subtracts. Each carry or borrow goes to
 * the product's high byte, which has room for both. */
#define DEFINE_DIGIT_LOOP(name, instruction)                                               \
    static MK_NOINLINE digit name(digit x[DIGITS], const digit y[DIGITS], digit t)         \
    {                                                                                      \
        digit carry = 0, turns = DIGITS / DIGITS_A_TURN, sum;                              \
        __asm__ volatile("1:\t.rept %[repeats]\n\t"                                        \
                         "ld r0, X+\n\t"                                                   \
                         "mul r0, %[t]\n\t"                                                \
                         "ld %[sum], Z\n\t"                                                \
                         ".irp term, r0, %[carry]\n\t"                                     \
                         instruction " %[sum], \\term\n\t"                                 \
                         "adc r1, %[zero]\n\t"                                             \
                         ".endr\n\t"                                                       \
                         "st Z+, %[sum]\n\t"                                               \
                         "mov %[carry], r1\n\t"                                            \
                         ".endr\n\t"                                                       \
                         "dec %[turns]\n\t"                                                \
                         "brne 1b\n\t"                                                     \
                         "clr r1"                                                          \
                         : "+z"(x), "+x"(y), [carry] "+&r"(carry), [turns] "+&r"(turns),   \
                           [sum] "=&r"(sum)                                                \
                         : [t] "r"(t), [zero] "r"((digit)0), [repeats] "n"(DIGITS_A_TURN)  \
                         : "memory");                                                      \
        return carry;                                                                      \
    }

DEFINE_DIGIT_LOOP(add_scaled, "add")
DEFINE_DIGIT_LOOP(subtract_multiple, "sub")

#else

/* The low digit of a b + c + *carry, whose high digit becomes the carry. */
static inline __attribute__((always_inline)) digit product_digit(digit a, digit b, digit c,
                                                                 digit *carry)
{
#if MK_BEST == MK_BY_M4
    __asm__("umaal %0, %1, %2, %3" : "+r"(c), "+r"(*carry) : "r"(a), "r"(b));
    return c;
#else
#if !MK_MULTIPLIER_BITS && MK_LIMB_BITS < 64
    two_digits sum = (two_digits)(mk_multiply_short(a, b) + c + *carry);
#else
    two_digits sum = (two_digits)((two_digits)a * b + c + *carry);
#endif
    *carry = (digit)(sum >> DIGIT_BITS);
    return (digit)sum;
#endif
}

/* x += t y, and the digit that is carried out. */
static digit add_scaled(digit x[DIGITS], const digit y[DIGITS], digit t)
{
    digit carry = 0;
    MK_UNROLLED_IF_FAST
    for (uint8_t i = DIGITS; i; i--, x++)
        *x = product_digit(t, *y++, *x, &carry);
    return carry;
}

/* x -= t y, and the digit that is borrowed. It works on ~x, so that only carries arise. */
static digit subtract_multiple(digit x[DIGITS], const digit y[DIGITS], digit t)
{
    digit borrow = 0;
    MK_UNROLLED_IF_FAST
    for (uint8_t i = DIGITS; i; i--, x++)
        *x = (digit)~product_digit(t, *y++, (digit) ~*x, &borrow);
    return borrow;
}

#endif

/* x holds a scalar and then a t of `count` digits, and becomes the scalar + t y. */
static void multiply_add(digit *x, const digit y[DIGITS], uint8_t count)
{
    for (; count--; x++)
        x[DIGITS] = add_scaled(x, y, x[DIGITS]);
}

static void load_order(digit N[DIGITS])
{
    mk_load(N, MK_FLASH_ADDRESS(mk_order), MK_SCALAR_BYTES);
}

/* x - y mod N, for both below N. It overwrites y. */
static void subtract(digit x[DIGITS], digit y[DIGITS])
{
    digit is_negative = subtract_multiple(x, y, 1);
    load_order(y);
    add_scaled(x, y, is_negative);
}

/* Any 256-bit x into [0, N). As N is just below 2^250, x >> 250 is x / N or one less. */
static MK_NOINLINE void reduce(digit x[DIGITS])
{
    digit N[DIGITS];
    load_order(N);
    subtract_multiple(x, N, x[DIGITS - 1] >> (DIGIT_BITS - SPARE_BITS));
    add_scaled(x, N, subtract_multiple(x, N, 1));
}

/* x has DIGITS + `extra` digits, and its lowest DIGITS become x mod N.
 *
 * M = 64 N is within 2^192 of 2^256. So taking t M from a number with the leading digit t leaves
 * little more than 2^256 at worst: a spare 1 above a digit 0, for which the next t is all ones.
 * The excess grows by a digit each time, so a second round clears it after every 32 bits. A
 * digit of 64 bits leaves less than 2^257, which one more M brings below 2^256. */
static MK_NOINLINE void reduce_long(digit *x, uint8_t extra)
{
    digit M[DIGITS], spare = 0;
    load_order(M);
    add_scaled(M, M, (1 << SPARE_BITS) - 1);
    while (extra--) {
        digit leading = x[extra + DIGITS];
        spare = (digit)(leading - subtract_multiple(x + extra, M, (digit)(leading - spare)));
        if (extra % (DIGIT_BITS < 32 ? 32 / DIGIT_BITS : 1) == 0) {
            subtract_multiple(x + extra, M, spare);
            spare = 0;
        }
    }
    reduce(x);
}

MK_NOINLINE
uint8_t mk_scalar_is_reduced(const uint8_t s[MK_SCALAR_BYTES])
{
    digit x[DIGITS], N[DIGITS];
    mk_copy(x, s, sizeof x);
    load_order(N);
    return (uint8_t)subtract_multiple(x, N, 1);
}

MK_NOINLINE
void mk_scalar_reduce(uint8_t r[MK_SCALAR_BYTES], const uint8_t s[MK_SCALAR_BYTES])
{
    digit x[DIGITS];
    mk_copy(x, s, sizeof x);
    reduce(x);
    mk_copy(r, x, MK_SCALAR_BYTES);
}

MK_NOINLINE
void mk_scalar_reduce_wide(uint8_t r[MK_SCALAR_BYTES], const uint8_t wide[2 * MK_SCALAR_BYTES])
{
    digit x[2 * DIGITS];
    mk_copy(x, wide, sizeof x);
    reduce_long(x, DIGITS);
    mk_copy(r, x, MK_SCALAR_BYTES);
}

MK_NOINLINE
void mk_scalar_times_cofactor(uint8_t r[MK_SCALAR_BYTES], const uint8_t d[MK_SCALAR_BYTES])
{
    digit x[DIGITS];
    mk_copy(x, d, sizeof x);
    reduce(x);
    add_scaled(x, x, COFACTOR - 1);
    reduce(x);
    mk_copy(r, x, MK_SCALAR_BYTES);
}

MK_NOINLINE
void mk_scalar_response(uint8_t s[MK_SCALAR_BYTES], const uint8_t r[MK_SCALAR_BYTES],
                        const uint8_t h[MK_CHALLENGE_BYTES], const uint8_t d[MK_SCALAR_BYTES])
{
    digit product[DIGITS + DIGITS / 2], x[DIGITS];

    mk_scalar_times_cofactor((uint8_t *)x, d);
    mk_clear(product, MK_SCALAR_BYTES);
    mk_copy(product + DIGITS, h, MK_CHALLENGE_BYTES);
    multiply_add(product, x, DIGITS / 2);
    reduce_long(product, DIGITS / 2);

    mk_copy(x, r, sizeof x);
    subtract(x, product);
    mk_copy(s, x, MK_SCALAR_BYTES);
}

MK_NOINLINE
void mk_scalar_add_product(uint8_t r[MK_SCALAR_BYTES], const uint8_t a[MK_SCALAR_BYTES],
                           const uint8_t b[MK_SCALAR_BYTES])
{
    digit x[2 * DIGITS], y[DIGITS];
    mk_copy(x, r, MK_SCALAR_BYTES);
    mk_copy(x + DIGITS, a, MK_SCALAR_BYTES);
    mk_copy(y, b, MK_SCALAR_BYTES);
    multiply_add(x, y, DIGITS);
    reduce_long(x, DIGITS);
    mk_copy(r, x, MK_SCALAR_BYTES);
}

#if defined(MK_FAST) || defined(MK_COUNTERMEASURES)
MK_NOINLINE
void mk_scalar_subtract(uint8_t r[MK_SCALAR_BYTES], const uint8_t a[MK_SCALAR_BYTES],
                        const uint8_t b[MK_SCALAR_BYTES])
{
    digit x[DIGITS], y[DIGITS];
    mk_copy(x, a, sizeof x);
    mk_copy(y, b, sizeof y);
    subtract(x, y);
    mk_copy(r, x, MK_SCALAR_BYTES);
}
#endif

#ifdef MK_FAST
MK_NOINLINE
void mk_scalar_make_odd(uint8_t k[MK_SCALAR_BYTES], const uint8_t m[MK_SCALAR_BYTES])
{
    digit x[DIGITS], N[DIGITS];
    mk_copy(x, m, sizeof x);
    load_order(N);
    subtract_multiple(x, N, 1);
    add_scaled(x, N, m[0] & 1);
    mk_copy(k, x, MK_SCALAR_BYTES);
}
#endif

#ifdef MK_COUNTERMEASURES
MK_NOINLINE
void mk_scalar_blind(uint8_t blinded[MK_SCALAR_BYTES + MK_BLIND_BYTES], mk_flash_address order)
{
    digit x[DIGITS + MK_BLIND_BYTES / sizeof(digit)], n[DIGITS];
    mk_copy(x, blinded, sizeof x);
    mk_load(n, order, sizeof n);
    multiply_add(x, n, MK_BLIND_BYTES / sizeof(digit));
    mk_copy(blinded, x, sizeof x);
}
#endif
