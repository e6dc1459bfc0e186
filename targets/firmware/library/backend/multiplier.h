/* Products and carries that take the same time for all values, on any CPU.
 *
 * Where a CPU lacks an instruction, the compiler calls a routine of its own runtime, and those
 * routines branch on their operands. So the C multiplies only as widely as the CPU is known to. */
#ifndef MK_MULTIPLIER_H
#define MK_MULTIPLIER_H

#include "bytes.h"

/* For the helpers of an inner loop. Without optimisation, each inlined copy would get stack of its
 * own, and a product's frame would reach far below the wipe. */
#ifdef __OPTIMIZE__
#define MK_HOT MK_INLINE
#else
#define MK_HOT static inline
#endif

/* The width of the factors whose whole product the CPU finds in constant time: 32, 16, 8 or 0. */
#ifndef MK_MULTIPLIER_BITS
#if defined(__AVR_HAVE_MUL__)
#define MK_MULTIPLIER_BITS 8
#elif defined(__riscv_mul) || defined(__riscv_zmmul)
#define MK_MULTIPLIER_BITS 32
#elif defined(__AVR__) || defined(__riscv)
#define MK_MULTIPLIER_BITS 0
#elif __SIZEOF_POINTER__ == 8 || defined(__x86_64__) || defined(__i386__) || \
    defined(__mips__) || defined(__powerpc__) || defined(__wasm__) ||        \
    (defined(__ARM_FEATURE_DSP) && (defined(__thumb2__) || !defined(__thumb__)))
#define MK_MULTIPLIER_BITS 32
#elif defined(__XTENSA_WINDOWED_ABI__) && defined(ESP_PLATFORM) /* the ESP32, S2 and S3 */
#define MK_MULTIPLIER_BITS 32
/* The Cortex-M0 and the ESP8266 give only a product's low word. The Cortex-M3 gives the high word
 * too, but sooner for small factors. */
#elif defined(__XTENSA__) || (defined(__arm__) && __ARM_ARCH >= 6)
#define MK_MULTIPLIER_BITS 16
#else
#define MK_MULTIPLIER_BITS 0
#define MK_UNKNOWN_MULTIPLIER
#endif
#endif

/* Whether the portable ladder is that of ladder_wide.c. */
#if MK_LIMB_BITS == 32 && MK_MULTIPLIER_BITS == 32 && !defined(MK_TINY)
#define MK_WIDE_LADDER
#endif

/* Xtensa has no carry flag, so its compilers branch in a sum of 64 bits. An unknown CPU may too. */
#if MK_LIMB_BITS == 32 && (defined(__XTENSA__) || defined(MK_UNKNOWN_MULTIPLIER))
#define MK_CARRIES_BY_LOGIC
#endif

#if MK_LIMB_BITS == 8
typedef uint16_t mk_two_limbs;
typedef uint8_t mk_short_factor;
typedef uint16_t mk_short_product;
#else
#if MK_LIMB_BITS == 32
typedef uint64_t mk_two_limbs;
#else
__extension__ typedef unsigned __int128 mk_two_limbs;
#endif
typedef uint16_t mk_short_factor;
typedef uint32_t mk_short_product;
#endif

/* The product of two bytes if limbs are bytes, and otherwise of two 16-bit numbers. */
#if MK_MULTIPLIER_BITS
MK_HOT mk_short_product mk_multiply_short(mk_short_factor a, mk_short_factor b)
{
    return (mk_short_product)((mk_short_product)a * b);
}
#else
static inline mk_short_product mk_multiply_short(mk_short_factor a, mk_short_factor b)
{
    mk_short_product product = 0, shifted = a;
    for (uint8_t i = 0; i < 8 * sizeof b; i++, b >>= 1, shifted <<= 1) {
        /* The volatile hides that this is a mask, so that no compiler makes a branch of it. */
        volatile mk_short_product mask = (mk_short_product)(0 - (mk_short_product)(b & 1));
        product += shifted & mask;
    }
    return product;
}
#endif

/* Returns the low limb of a + b, and adds the bit that is carried out to *carry. */
MK_HOT mk_limb mk_add_limbs(mk_limb a, mk_limb b, mk_limb *carry)
{
    mk_limb sum = (mk_limb)(a + b);
#if defined(MK_CARRIES_BY_LOGIC)
    *carry += ((a & b) | ((a | b) & ~sum)) >> (MK_LIMB_BITS - 1);
#elif defined(__riscv) || defined(__mips__) /* which compare in one instruction, with no branch */
    *carry += sum < b;
#else
    *carry += (mk_limb)(((mk_two_limbs)a + b) >> MK_LIMB_BITS);
#endif
    return sum;
}

/* Returns the low limb of a b + c + *carry, whose high limb becomes the carry. */
MK_HOT mk_limb mk_multiply_limbs(mk_limb a, mk_limb b, mk_limb c, mk_limb *carry)
{
#if MK_LIMB_BITS == 8
    mk_two_limbs sum = (mk_two_limbs)(mk_multiply_short(a, b) + c + *carry);
    *carry = (mk_limb)(sum >> 8);
    return (mk_limb)sum;
#elif MK_LIMB_BITS == 32 && MK_MULTIPLIER_BITS < 32
    /* A product of two halves leaves room for two more halves, so none of these sums overflows. */
    uint16_t a0 = (uint16_t)a, a1 = a >> 16, b0 = (uint16_t)b, b1 = b >> 16;
    uint32_t low = mk_multiply_short(a0, b0) + (c & 0xffff) + (*carry & 0xffff);
    uint32_t middle = mk_multiply_short(a1, b0) + (low >> 16) + (c >> 16);
    uint32_t cross = mk_multiply_short(a0, b1) + (middle & 0xffff) + (*carry >> 16);
    *carry = mk_multiply_short(a1, b1) + (middle >> 16) + (cross >> 16);
    return cross << 16 | (low & 0xffff);
#else
    mk_two_limbs product = (mk_two_limbs)a * b;
    mk_limb high = (mk_limb)(product >> MK_LIMB_BITS);
    mk_limb low = mk_add_limbs(mk_add_limbs((mk_limb)product, c, &high), *carry, &high);
    *carry = high;
    return low;
#endif
}

#endif
