#include "bytes.h"

/* The most stack that a call takes beyond its large variables: saved registers, return addresses
 * and the back end's frames. A test holds each CPU to its figure. */
#ifndef MK_STACK_MARGIN
#if defined(__AVR__)
#define MK_STACK_MARGIN 180
#elif defined(__ARM_ARCH_6M__)
#define MK_STACK_MARGIN 320
#else
#define MK_STACK_MARGIN 2048
#endif
#endif

/* A 32-bit CPU copies and clears by limbs where the addresses and the size allow it. On wider ones,
 * compilers make better code of the loops over bytes. */
typedef mk_limb __attribute__((may_alias)) any_limb;
#define IS_WHOLE_LIMBS(bits) (MK_LIMB_BITS == 32 && (bits) % sizeof(mk_limb) == 0)

void mk_copy(void *to, const void *from, size_t size)
{
    if (IS_WHOLE_LIMBS((uintptr_t)to | (uintptr_t)from | size)) {
        const any_limb *in = from;
        for (any_limb *out = to; size; size -= sizeof *out)
            *out++ = *in++;
    } else {
        const uint8_t *in = from;
        for (uint8_t *out = to; size; size--)
            *out++ = *in++;
    }
}

void mk_copy_or_clear(void *to, const void *from, size_t size, uint8_t bit)
{
    uint8_t *out = to;
    const uint8_t *in = from;
    uint8_t mask = (uint8_t)mk_mask(bit);
    while (size--)
        *out++ = *in++ & mask;
}

void mk_clear(void *bytes, size_t size)
{
    if (IS_WHOLE_LIMBS((uintptr_t)bytes | size)) {
        for (any_limb *out = bytes; size; size -= sizeof *out)
            *out++ = 0;
    } else {
        for (uint8_t *out = bytes; size; size--)
            *out++ = 0;
    }
}

static uint8_t byte_is_zero(uint8_t byte)
{
    return (uint8_t)((byte - 1u) >> 8 & 1);
}

uint8_t mk_is_zero(const void *bytes, size_t size)
{
    const uint8_t *in = bytes;
    uint8_t any = 0;
    while (size--)
        any |= *in++;
    return byte_is_zero(any);
}

uint8_t mk_equal(const void *a, const void *b, size_t size)
{
    const uint8_t *left = a, *right = b;
    uint8_t difference = 0;
    while (size--)
        difference |= *left++ ^ *right++;
    return byte_is_zero(difference);
}

MK_NOINLINE void mk_wipe_stack(size_t size)
{
    mk_limb area[(size + MK_STACK_MARGIN) / sizeof(mk_limb)];
    for (volatile mk_limb *limb = area; limb < area + sizeof area / sizeof *area; limb++)
        *limb = 0;
#if defined(__ARM_ARCH_6M__)
    /* The assembly computes in r12, and compiled Thumb code never overwrites it. */
    __asm__ volatile("mov r12, %0" : : "r"(0) : "r12");
#endif
}
