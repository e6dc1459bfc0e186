#include "shake.h"

#include "bytes.h"

void mk_shake_start(mk_shake *shake)
{
    mk_clear(shake, sizeof *shake);
}

void mk_shake_absorb(mk_shake *shake, const uint8_t *bytes, size_t length)
{
    uint8_t used = shake->used;
    while (length--) {
        shake->state.byte[used++] ^= *bytes++;
        if (used == MK_SHAKE_RATE) {
            mk_keccak_permute(&shake->state);
            used = 0;
        }
    }
    shake->used = used;
}

const uint8_t *mk_shake_finish(mk_shake *shake)
{
    shake->state.byte[shake->used] ^= 0x1f;
    shake->state.byte[MK_SHAKE_RATE - 1] ^= 0x80;
    mk_keccak_permute(&shake->state);
    return shake->state.byte;
}
