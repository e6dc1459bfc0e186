#include "checks.h"

#include "reserved.h"

/* A 32-bit CPU works on limbs, mostly four at a time, where the addresses and the size allow it. On wider
 * ones, compilers make better code of the loops over bytes. */
typedef mk_limb __attribute__((may_alias)) any_limb;
#define BY_LIMBS(addresses, size) (MK_LIMB_BITS == 32 && (addresses) % 4 == 0 && (size) % 16 == 0)

#if defined(__AVR__) && MK_CHECKED
/* An AVR's variables begin one byte above the return address of any call. If a skip loses that byte,
 * a copy would overwrite its own return address, and jump wherever the data said. It stops instead.
 * The function is never inlined, so that the return address is at the top of the stack. */
#ifdef __AVR_3_BYTE_PC__
#define RETURN_ADDRESS_BYTES 3
#else
#define RETURN_ADDRESS_BYTES 2
#endif
#define GUARD_RETURN_ADDRESS(to) while ((uintptr_t)(to) - SP == RETURN_ADDRESS_BYTES)
MK_NOINLINE
#else
#define GUARD_RETURN_ADDRESS(to)
#endif
void mk_copy(void *to, const void *from, size_t size)
{
    GUARD_RETURN_ADDRESS(to);
    if (BY_LIMBS((uintptr_t)to | (uintptr_t)from, size)) {
        const any_limb *in = from;
        for (any_limb *out = to; size; size -= 16, out += 4, in += 4)
            out[0] = in[0], out[1] = in[1], out[2] = in[2], out[3] = in[3];
    } else if (size) {
        const uint8_t *in = from;
        uint8_t *out = to;
        do
            *out++ = *in++;
        while (--size);
    }
}

void mk_copy_or_clear(void *to, const void *from, size_t size, uint8_t bit)
{
    mk_limb mask = mk_mask(bit);
    if (BY_LIMBS((uintptr_t)to | (uintptr_t)from, size)) {
        const any_limb *in = from;
        for (any_limb *out = to; size; size -= sizeof *out)
            *out++ = *in++ & mask;
    } else {
        const uint8_t *in = from;
        for (uint8_t *out = to; size; size--)
            *out++ = *in++ & (uint8_t)mask;
    }
}

/* It is fenced, because it still runs after a result has been confirmed. */
void MK_FENCED(mk_clear)(void *bytes, size_t size)
{
    MK_FENCE();
    if (BY_LIMBS((uintptr_t)bytes, size)) {
        for (any_limb *out = bytes; size; size -= 16, out += 4)
            out[0] = out[1] = out[2] = out[3] = 0;
    } else {
        for (uint8_t *out = bytes; size; size--)
            *out++ = 0;
    }
}

static uint8_t limb_is_zero(mk_limb x)
{
    return (uint8_t)((mk_limb)(~x & (x - 1u)) >> (MK_LIMB_BITS - 1));
}

uint8_t mk_is_zero(const void *bytes, size_t size)
{
    mk_limb any = 0;
    if (BY_LIMBS((uintptr_t)bytes, size)) {
        for (const any_limb *in = bytes; size; size -= 16, in += 4)
            any |= in[0] | in[1] | in[2] | in[3];
    } else {
        for (const uint8_t *in = bytes; size; size--)
            any |= *in++;
    }
    return limb_is_zero(any);
}

uint8_t mk_equal(const void *a, const void *b, size_t size)
{
    mk_limb difference = 0;
    if (BY_LIMBS((uintptr_t)a | (uintptr_t)b, size)) {
        for (const any_limb *left = a, *right = b; size; size -= 16, left += 4, right += 4)
            difference |= (left[0] ^ right[0]) | (left[1] ^ right[1]) | (left[2] ^ right[2]) |
                          (left[3] ^ right[3]);
    } else {
        for (const uint8_t *left = a, *right = b; size; size--)
            difference |= (uint8_t)(*left++ ^ *right++);
    }
    return limb_is_zero(difference);
}

#ifdef __AVR__
void mk_load(void *to, mk_flash_address from, uint8_t size)
{
    __asm__ volatile(MK_AVR_SEEK
                     "1:" MK_AVR_LPM " r0, Z+\n\t"
                     "st X+, r0\n\t"
                     "dec %[size]\n\t"
                     "brne 1b\n\t" MK_AVR_DONE
                     : "+x"(to), [size] "+r"(size)
                     : [from] "r"(from)
                     : "r30", "r31", "memory");
}
#endif
