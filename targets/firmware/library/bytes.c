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

void mk_copy(void *to, const void *from, size_t size)
{
    uint8_t *out = to;
    const uint8_t *in = from;
    while (size--)
        *out++ = *in++;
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
    uint8_t *out = bytes;
    while (size--)
        *out++ = 0;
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
