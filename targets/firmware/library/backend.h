/* What a CPU's back end provides.
 *
 * backend/portable/ has all of it in C, one file for each section below. backend/select.h says which
 * folder serves each section on each CPU, so assembly can arrive one section at a time.
 *
 * Every routine keeps the C calling convention, keeps no static state, allows an output to be the
 * same object as any input, and runs the same instructions on the same addresses whatever the
 * values are. Only the arguments called public may steer it.
 *
 * Assembly must also suit any build. On AVR it reads constants with ELPM where there is one, as they
 * may lie anywhere. On ARM it holds no absolute address, reads no data from its own section, which
 * may be execute-only, and with MK_RESERVE_R9 never writes to r9.
 */
#ifndef MK_BACKEND_H
#define MK_BACKEND_H

#include <stddef.h>
#include <stdint.h>

#include "backend/select.h"
#include "mk_flash.h"

/* GCC would park secrets in the FPU's registers, which no wipe reaches. */
#if defined(MK_CORTEX_M) && defined(__ARM_FP) && !defined(__clang__) && __GNUC__ >= 9
#pragma GCC target("general-regs-only")
#endif

/* MK_FE writes a constant element from its 32-bit words, highest first. */
#if defined(__AVR__) || defined(MK_LIMB8)
typedef uint8_t mk_limb;
#define MK_LIMB_BITS 8
#define MK_BYTES(w) (uint8_t)(w), (uint8_t)((w) >> 8), (uint8_t)((w) >> 16), (uint8_t)((w) >> 24)
#define MK_FE(a, b, c, d) \
    {{MK_BYTES(d##UL), MK_BYTES(c##UL), MK_BYTES(b##UL), MK_BYTES(a##UL)}}
#elif defined(MK_LIMB64)
typedef uint64_t mk_limb;
#define MK_LIMB_BITS 64
#define MK_FE(a, b, c, d) {{(uint64_t)c << 32 | d, (uint64_t)a << 32 | b}}
#else
typedef uint32_t mk_limb;
#define MK_LIMB_BITS 32
#define MK_FE(a, b, c, d) {{d, c, b, a}}
#endif

#define MK_LIMBS (16 / sizeof(mk_limb))

/* Even under -fpack-struct. */
#define MK_ALIGNED_AS(type) __attribute__((aligned(__alignof__(type))))

/* An element of F_q, q = 2^127 - 1, lowest limb first. Every routine takes any value below 2^128,
 * and may return any value below 2^128 in the right residue class. */
typedef struct {
    mk_limb limb[MK_LIMBS];
} MK_ALIGNED_AS(mk_limb) mk_fe;

/* A statement that adds no instruction. It stops the link with one plain message if the assembly is
 * missing, or was built for another CPU or profile. */
#ifdef MK_ASSEMBLY
#ifdef __AVR__
#define MK_NO_RELOCATION "R_AVR_NONE"
#else
#define MK_NO_RELOCATION "R_ARM_NONE"
#endif
#define MK_NEEDS_ASSEMBLY                                   \
    __asm__(".global " MK_EXPANDED(MK_ASSEMBLY_MARK) "\n\t" \
            ".reloc ., " MK_NO_RELOCATION ", " MK_EXPANDED(MK_ASSEMBLY_MARK))
#else
#define MK_NEEDS_ASSEMBLY
#endif

/* --- field --- */

void mk_fe_add(mk_fe *r, const mk_fe *a, const mk_fe *b);
void mk_fe_sub(mk_fe *r, const mk_fe *a, const mk_fe *b);
void mk_fe_neg(mk_fe *r, const mk_fe *a);
void mk_fe_mul(mk_fe *r, const mk_fe *a, const mk_fe *b);
void mk_fe_sqr(mk_fe *r, const mk_fe *a);
void mk_fe_mul_small(mk_fe *r, const mk_fe *a, uint16_t c);
/* The one representative in [0, q). */
void mk_fe_freeze(mk_fe *r, const mk_fe *a);
/* (x + y + z + t, x + y - z - t, x - y + z - t, x - y - z + t), exactly. */
void mk_hadamard(mk_fe r[4], const mk_fe a[4]);

/* --- compound: several field operations in one call, so that registers are saved only once --- */

/* a, squared again and again. `times` is public and at least 1. */
void mk_fe_sqr_times(mk_fe *r, const mk_fe *a, uint8_t times);

/* With MK_FAST: the comb's addition, in place on slots as formulas.h describes. Its body is
 * comb_add.h, for which the back end defines these macros on a running value x and slot numbers:
 *
 *   GET(a)         x = a          PLUS(a)       x = x + a        PUT(r)   r = x
 *   PRODUCT(a, b)  x = a b        MINUS(a)      x = x - a        PASS(r)  r = x
 *   SQUARE(a)      x = a^2        TAKE_FROM(a)  x = a - x
 *
 * The middle column comes at most 8 times between two of the last. After a PASS, only the next
 * PRODUCT or SQUARE reads r, so it need not be stored. */
void mk_comb_add(mk_fe *slot);

#if MK_COMPOUND == MK_BY_M4
/* With MK_FAST, on the Cortex-M4, where a call costs half as much as a product: runs a program of
 * interpreter.h for as long as its steps are products, single squares, sums, differences, loads and
 * copies, and returns the first that is not. */
mk_flash_address mk_arithmetic_steps(mk_fe *slot, mk_flash_address program, const mk_fe *constants);
#endif

/* --- ladder --- */

/* The loop of Algorithm 7, in place, from bit `bits` - 1 of the little-endian scalar down to bit 0.
 * V holds two points, and `wrapped` their difference; it does not overlap V. Each point comes back
 * up to a fixed nonzero scale. `bits` is public and at least 1. */
void mk_ladder_steps(mk_fe V[8], const mk_fe wrapped[3], const uint8_t *scalar, uint16_t bits);

/* The same, and it echoes each swap of the two points in V[8], which must be 1 at first: it rotates
 * those 128 bits left, and adds the swap to the lowest. The last swap puts the points back in
 * order. The echo comes from the very mask that made the swap, so it shows what a skip did to the
 * steps. */
void mk_ladder_echoed(mk_fe V[9], const mk_fe wrapped[3], const uint8_t *scalar, uint16_t bits);

/* With MK_COUNTERMEASURES: `bits` steps, each after a call of mk_next_swap. `swaps` begins with two
 * masks, and a step first exchanges the bits of the two points that each picks. It never lets one
 * mask follow the other in a register or on the bus. No last swap is made. */
struct mk_swaps;
void mk_ladder_masked_steps(mk_fe V[8], const mk_fe wrapped[3], struct mk_swaps *swaps,
                            uint16_t bits);

/* countermeasures.c supplies that function where a back end has none, and always these two. The
 * second calls the first, and then applies both masks to two points of so many limbs, which lie end
 * to end. */
void mk_next_swap(struct mk_swaps *swaps);
void mk_masked_swap(void *points, uint8_t limbs, struct mk_swaps *swaps);

/* --- keccak --- */

/* 25 little-endian lanes, in the byte order of FIPS 202. */
typedef union {
    uint8_t byte[200];
    uint64_t lane[25];
} MK_ALIGNED_AS(uint64_t) mk_keccak_state;

#define MK_SHAKE_ROUNDS 24
#define MK_TURBOSHAKE_ROUNDS 12

/* `count` of Keccak-f's 24 rounds, from round `first` on. Both are public multiples of
 * MK_KECCAK_STRIDE, and `count` is not 0.
 * A sponge runs the last so many rounds. The result is how many ran, by a count that is apart
 * from the loop's, so that the caller can tell if a glitch cut the loop short. */
uint8_t mk_keccak_permute(mk_keccak_state *state, uint8_t first, uint8_t count);

/* The other back ends go to and fro between two copies of the state. */
#define MK_KECCAK_STRIDE (MK_KECCAK == MK_BY_AVR || MK_KECCAK == MK_BY_M0 ? 1 : 2)

#if MK_KECCAK == MK_BY_M4
/* The same, and it then works out the last round again, into `twin`. That counts as one more. */
uint8_t mk_keccak_permute_and_repeat(mk_keccak_state *state, uint8_t first, uint8_t count,
                                     mk_keccak_state *twin);
#endif

/* Iota's 24 round constants (FIPS 202 section 3.2.5). The smallest back ends compute their own. */
const uint64_t *mk_keccak_constants(void);

/* The portable Keccak is straight-line code only where the compiler can be told to unroll it, and
 * shifts 64 bits by a constant without a call into its runtime. */
#if MK_LIMB_BITS > 8 && __SIZEOF_INT__ >= 4 && !defined(MK_TINY) && defined(__OPTIMIZE__) && \
    (defined(__clang__) || __GNUC__ >= 8)
#define MK_UNROLLED_KECCAK
#endif

/* The bytes of the permutation's frame that MK_STACK_MARGIN does not cover. */
#if MK_KECCAK == MK_BY_AVR || \
    (MK_KECCAK == MK_BY_PORTABLE && defined(MK_UNROLLED_KECCAK) && defined(__clang__))
#define MK_KECCAK_STACK sizeof(mk_keccak_state)
#else
#define MK_KECCAK_STACK 0
#endif

/* --- lookup --- */

/* Entry `index` of an MK_FLASH table of `count` points, reading them all. `count` is public, and
 * is 16 or 32. `index` is below it. */
void mk_lookup(mk_fe r[4], mk_flash_address table, uint8_t count, uint8_t index);

#endif
