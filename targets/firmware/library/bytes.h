/* Byte strings and bits, in constant time. A bit is 0 or 1. */
#ifndef MK_BYTES_H
#define MK_BYTES_H

#include "backend.h"
#include "stack.h"

/* All ones or all zeros. The volatile hides which, so that no compiler makes a branch of it. */
static inline mk_limb mk_mask(uint8_t bit)
{
    volatile mk_limb mask = (mk_limb)(0 - (mk_limb)bit);
    return mask;
}

/* Four bytes of any aligned object. */
typedef uint32_t __attribute__((may_alias)) mk_word;

#define MK_INLINE static inline __attribute__((always_inline))

/* Unrolls the next loop even under -Os, so that small arrays stay in registers. */
#if defined(__clang__)
#define MK_UNROLLED _Pragma("unroll")
#elif __GNUC__ >= 8
#define MK_UNROLLED _Pragma("GCC unroll 25")
#else
#define MK_UNROLLED
#endif

/* The fast profile unrolls short loops, in which a turn would cost as much as its work. */
#if MK_LIMB_BITS == 32 && defined(MK_FAST)
#define MK_UNROLLED_IF_FAST MK_UNROLLED
#else
#define MK_UNROLLED_IF_FAST
#endif

/* It copies the lowest byte first, so the two may overlap if `to` is not above `from`. */
void mk_copy(void *to, const void *from, size_t size);

/* For inline assembly that reads flash: point Z at the operand `from`, read, and tidy up. RAMPZ,
 * at 0x3b, extends Z. On some XMEGAs it does so for RAM too, and must go back to zero. */
#ifdef __AVR_HAVE_ELPM__
#define MK_AVR_SEEK "movw r30, %A[from]\n\tout 0x3b, %C[from]\n\t"
#define MK_AVR_LPM "elpm"
#define MK_AVR_CARRY "in r0, 0x3b\n\tadc r0, r1\n\tout 0x3b, r0\n\t" /* after adding to Z */
#else
#define MK_AVR_SEEK "movw r30, %A[from]\n\t"
#define MK_AVR_LPM "lpm"
#define MK_AVR_CARRY ""
#endif
#ifdef __AVR_HAVE_RAMPD__
#define MK_AVR_DONE "out 0x3b, r1"
#else
#define MK_AVR_DONE ""
#endif

/* Copy out of an MK_FLASH constant. `size` is at least 1. */
#ifdef __AVR__
void mk_load(void *to, mk_flash_address from, uint8_t size);
#define mk_load_element(r, from) mk_load(r, from, sizeof(mk_fe))
#else
#define mk_load mk_copy
#define mk_load_element(r, from) mk_copy_element(r, (const mk_fe *)(const void *)(from))
#endif

/* Under -Os, the compilers of most 32-bit CPUs would make a call of memcpy out of an assignment. */
MK_INLINE void mk_copy_element(mk_fe *r, const mk_fe *a)
{
#if MK_LIMB_BITS == 32 && !defined(MK_CORTEX_M)
    mk_limb a0 = a->limb[0], a1 = a->limb[1], a2 = a->limb[2], a3 = a->limb[3];
    r->limb[0] = a0, r->limb[1] = a1, r->limb[2] = a2, r->limb[3] = a3;
#else
    *r = *a;
#endif
}

/* Copy if the bit is set; otherwise leave zeros. */
void mk_copy_or_clear(void *to, const void *from, size_t size, uint8_t bit);

void mk_clear(void *bytes, size_t size);

/* Clears a secret that will not be read again. The empty assembly seems to read it, so that no
 * compiler drops the clearing. */
MK_INLINE void mk_forget(void *bytes, size_t size)
{
    mk_clear(bytes, size);
    __asm__ volatile("" : : "r"(bytes) : "memory");
}

uint8_t mk_is_zero(const void *bytes, size_t size);

uint8_t mk_equal(const void *a, const void *b, size_t size);

#endif
