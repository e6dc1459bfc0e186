#include "shake.h"

#include "bytes.h"

void mk_shake_start(mk_shake *shake)
{
    mk_clear(shake, sizeof *shake);
}

/* Whole lanes go in at once, from any address at which the CPU can load a word. */
#if MK_LIMB_BITS == 64 || defined(__ARM_FEATURE_UNALIGNED)
#define ALIGNMENT 1
#else
#define ALIGNMENT 4
#endif
#define IS_LOADABLE(bytes) (MK_LIMB_BITS > 8 && (uintptr_t)(bytes) % ALIGNMENT == 0)

typedef struct __attribute__((packed, aligned(ALIGNMENT), may_alias)) {
    uint64_t value;
} any_lane;

void mk_shake_absorb(mk_shake *shake, const uint8_t *bytes, size_t length)
{
    uint8_t used = shake->used;
    while (length) {
        if (IS_LOADABLE(bytes) && used % 8 == 0 && length >= 8) {
            shake->state.lane[used / 8] ^= ((const any_lane *)(const void *)bytes)->value;
            used += 8, bytes += 8, length -= 8;
        } else {
            shake->state.byte[used++] ^= *bytes++;
            length--;
        }
        if (used == MK_SHAKE_RATE) {
            mk_keccak_permute(&shake->state, MK_SHAKE_ROUNDS);
            used = 0;
        }
    }
#ifdef MK_HARDENED
    /* The count goes through the same register as the bytes did. If a skip pointed that at the
     * input, which is then zeros, the state must not look as if it had absorbed zeros. */
    __asm__("" : "+r"(shake) : : "memory");
#endif
    shake->used = used;
}

const uint8_t *mk_shake_finish(mk_shake *shake)
{
    shake->state.byte[shake->used] ^= 0x1f;
    shake->state.byte[MK_SHAKE_RATE - 1] ^= 0x80;
    mk_keccak_permute(&shake->state, MK_SHAKE_ROUNDS);
    return shake->state.byte;
}
