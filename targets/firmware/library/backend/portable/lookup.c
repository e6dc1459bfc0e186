#include "bytes.h"
#if MK_LOOKUP == MK_BY_PORTABLE

#if MK_LIMB_BITS == 8
#define limb_at mk_flash_byte
#else
#define limb_at(address) (*(const mk_limb *)(const void *)(address))
#endif

void mk_lookup(mk_fe r[4], mk_flash_address table, uint8_t count, uint8_t index)
{
    mk_clear(r, 4 * sizeof(mk_fe));
    for (uint8_t entry = 0; entry < count; entry++) {
        mk_limb mask = mk_mask(mk_equal(&entry, &index, 1));
        for (uint8_t i = 0; i < 4; i++) {
            for (uint8_t j = 0; j < MK_LIMBS; j++, table += sizeof(mk_limb))
                r[i].limb[j] |= limb_at(table) & mask;
        }
    }
}

#endif
