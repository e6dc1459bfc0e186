/* The back end for 64-bit CPUs, built with -DMK_LIMB64 by GCC or Clang.
 *
 * It has up to three code paths, and takes the last that the CPU can run. That choice, made when
 * the program is loaded, is its only static state. -DMK_PLAIN_C leaves out all that is x86's own. */
#ifndef MK_HOST64_H
#define MK_HOST64_H

#include "bytes.h"

#if defined(__x86_64__) && !defined(MK_PLAIN_C)
#define MK_X86
#define MK_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2")))
#endif

typedef enum { MK_SCALAR, MK_AVX2, MK_IFMA } mk_path;

extern mk_path mk_chosen_path;

__extension__ typedef unsigned __int128 u128;

#define MK_Q (((u128)1 << 127) - 1)

MK_INLINE u128 mk_get(const mk_fe *a)
{
    return (u128)a->limb[1] << 64 | a->limb[0];
}

MK_INLINE void mk_put(mk_fe *r, u128 x)
{
    r->limb[0] = (uint64_t)x;
    r->limb[1] = (uint64_t)(x >> 64);
}

MK_INLINE mk_fe mk_element(u128 x)
{
    return (mk_fe){{(uint64_t)x, (uint64_t)(x >> 64)}};
}

/* The result is at most 2^127, and at most q unless x is 2^128 - 1. */
MK_INLINE u128 mk_fold(u128 x)
{
    return (x & MK_Q) + (x >> 127);
}

/* The result is at most q, so that its negative is its complement. */
MK_INLINE u128 mk_tighten(u128 x)
{
    return mk_fold(mk_fold(x));
}

#endif
