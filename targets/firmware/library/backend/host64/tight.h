/* Arithmetic on values that stay in [0, q], for the inner loops. It is shorter than field.c's, which
 * takes any 128 bits and so needs a third word for its carries. */
#ifndef MK_TIGHT_H
#define MK_TIGHT_H

#include "host64.h"

#ifdef MK_X86

/* Compilers keep x86's carries badly, so the chains of them are assembly. */
MK_INLINE mk_fe mk_add_words(mk_fe a, mk_fe b)
{
    __asm__("addq %2, %0\n"
            "adcq %3, %1\n"
            : "+&r"(a.limb[0]), "+r"(a.limb[1])
            : "r"(b.limb[0]), "re"(b.limb[1])
            : "cc");
    return a;
}

MK_INLINE mk_fe mk_subtract_words(mk_fe a, mk_fe b)
{
    __asm__("subq %2, %0\n"
            "sbbq %3, %1\n"
            : "+&r"(a.limb[0]), "+r"(a.limb[1])
            : "r"(b.limb[0]), "re"(b.limb[1])
            : "cc");
    return a;
}

/* The bits from 127 up of bottom + 2^64 cross + 2^128 top. The bits below are left in bottom. */
MK_INLINE mk_fe mk_upper_half(mk_fe *bottom, mk_fe cross, mk_fe top)
{
    __asm__("addq %3, %0\n"
            "adcq %4, %1\n"
            "adcq $0, %2\n"
            "btq $63, %0\n"
            "adcq %1, %1\n"
            "adcq %2, %2\n"
            : "+&r"(bottom->limb[1]), "+r"(top.limb[0]), "+r"(top.limb[1])
            : "r"(cross.limb[0]), "r"(cross.limb[1])
            : "cc");
    return top;
}

#else

MK_INLINE mk_fe mk_add_words(mk_fe a, mk_fe b)
{
    return mk_element(mk_get(&a) + mk_get(&b));
}

MK_INLINE mk_fe mk_subtract_words(mk_fe a, mk_fe b)
{
    return mk_element(mk_get(&a) - mk_get(&b));
}

MK_INLINE mk_fe mk_upper_half(mk_fe *bottom, mk_fe cross, mk_fe top)
{
    u128 middle = mk_get(&cross) + bottom->limb[1];
    bottom->limb[1] = (uint64_t)middle;
    return mk_element((mk_get(&top) << 1) + (middle >> 63));
}

#endif

MK_INLINE mk_fe mk_low_bits(mk_fe a)
{
    return (mk_fe){{a.limb[0], a.limb[1] & (UINT64_MAX >> 1)}};
}

MK_INLINE mk_fe mk_top_bit(mk_fe a)
{
    return (mk_fe){{a.limb[1] >> 63, 0}};
}

MK_INLINE mk_fe mk_plus(mk_fe a, mk_fe b)
{
    a = mk_add_words(a, b);
    return mk_add_words(mk_low_bits(a), mk_top_bit(a));
}

/* A negative difference has bit 127 set. Clearing that bit and taking 1 adds q to it. */
MK_INLINE mk_fe mk_minus(mk_fe a, mk_fe b)
{
    a = mk_subtract_words(a, b);
    return mk_subtract_words(mk_low_bits(a), mk_top_bit(a));
}

/* Brings any 128-bit value into [0, q]. */
MK_INLINE mk_fe mk_tight(mk_fe a)
{
    return mk_plus(mk_low_bits(a), mk_top_bit(a));
}

MK_INLINE mk_fe mk_word_product(uint64_t a, uint64_t b)
{
    return mk_element((u128)a * b);
}

/* a b, given the sum of its two cross products. */
MK_INLINE mk_fe mk_finish_product(mk_fe a, mk_fe b, mk_fe cross)
{
    mk_fe bottom = mk_word_product(a.limb[0], b.limb[0]);
    mk_fe upper = mk_upper_half(&bottom, cross, mk_word_product(a.limb[1], b.limb[1]));
    return mk_plus(mk_low_bits(bottom), upper);
}

MK_INLINE mk_fe mk_times(mk_fe a, mk_fe b)
{
    mk_fe cross = mk_word_product(a.limb[0], b.limb[1]);
    return mk_finish_product(a, b, mk_add_words(cross, mk_word_product(a.limb[1], b.limb[0])));
}

MK_INLINE mk_fe mk_squared(mk_fe a)
{
    return mk_finish_product(a, a, mk_word_product(a.limb[0], 2 * a.limb[1]));
}

#endif
