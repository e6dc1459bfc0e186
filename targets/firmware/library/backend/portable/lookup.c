#include "bytes.h"

void mk_lookup(mk_fe r[4], const mk_fe (*table)[4], uint8_t count, uint8_t index)
{
    mk_clear(r, 4 * sizeof(mk_fe));
    for (uint8_t entry = 0; entry < count; entry++) {
        mk_limb mask = mk_mask(mk_equal(&entry, &index, 1));
        for (uint8_t i = 0; i < 4; i++) {
            for (uint8_t j = 0; j < MK_LIMBS; j++)
                r[i].limb[j] |= MK_FLASH_READ(&table[entry][i].limb[j]) & mask;
        }
    }
}
