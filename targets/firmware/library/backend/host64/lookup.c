#include "bytes.h"
#if MK_LOOKUP == MK_BY_HOST64

#include "host64.h"

/* One body for two widths of vector, because one that is wider than the CPU's goes by memory. */
#define DEFINE_LOOKUP(name, bytes)                                                        \
    static void name(mk_fe r[4], const mk_fe (*table)[4], uint8_t count, uint8_t index)   \
    {                                                                                     \
        typedef int32_t part __attribute__((vector_size(bytes), aligned(8), may_alias));  \
        part found[64 / bytes] = {{0}}, distance = found[0] + index;                      \
        _Pragma("GCC unroll 4")                                                           \
        for (int entry = 0; entry < count; entry++, distance -= 1) {                      \
            MK_UNROLLED                                                                   \
            for (int i = 0; i < 64 / bytes; i++)                                          \
                found[i] |= ((const part *)table[entry])[i] & (distance == 0);            \
        }                                                                                 \
        __builtin_memcpy(r, found, 64);                                                   \
    }

DEFINE_LOOKUP(lookup_narrow, 16)

#ifdef MK_X86
MK_TARGET_AVX2 DEFINE_LOOKUP(lookup_wide, 32)
#endif

void mk_lookup(mk_fe r[4], mk_flash_address address, uint8_t count, uint8_t index)
{
    const mk_fe (*table)[4] = (const mk_fe (*)[4])(const void *)address;
#ifdef MK_X86
    if (mk_chosen_path != MK_SCALAR) {
        lookup_wide(r, table, count, index);
        return;
    }
#endif
    lookup_narrow(r, table, count, index);
}

#endif
