#include "bytes.h"
#if MK_LOOKUP == MK_BY_PORTABLE

#if MK_LIMB_BITS == 8
#define limb_at mk_flash_byte
#define FOR_GATHERED(i) for (uint8_t i = 0; i < GATHERED; i++)
#else
#define limb_at(address) (*(const mk_limb *)(const void *)(address))
#define FOR_GATHERED(i) MK_UNROLLED for (uint8_t i = 0; i < GATHERED; i++)
#endif

/* A pass over the table gathers as many limbs as the registers can hold. */
#if defined(__riscv) && !defined(__riscv_32e) && MK_LIMB_BITS == 32
#define GATHERED 16
#else
#define GATHERED 8
#endif

void mk_lookup(mk_fe r[4], mk_flash_address table, uint8_t count, uint8_t index)
{
    for (uint8_t first = 0; first < 4 * MK_LIMBS; first += GATHERED) {
        mk_flash_address entry = table + first * sizeof(mk_limb);
        mk_limb gathered[GATHERED];
        FOR_GATHERED(i)
            gathered[i] = 0;
        for (unsigned place = 0; place < count; place++, entry += 4 * sizeof(mk_fe)) {
            /* Of small numbers, only 0 gets a top bit when 1 is taken from it. */
            mk_limb mask = mk_mask((uint8_t)(((place ^ index) - 1) >> (8 * sizeof place - 1)));
            FOR_GATHERED(i)
                gathered[i] |= limb_at(entry + i * sizeof(mk_limb)) & mask;
        }
        FOR_GATHERED(i)
            r[(first + i) / MK_LIMBS].limb[(first + i) % MK_LIMBS] = gathered[i];
    }
}

#endif
