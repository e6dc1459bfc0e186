#include "shake.h"

void mk_shake_start(mk_shake *shake)
{
    mk_clear(shake, sizeof *shake);
    shake->rounds = MK_SHAKE_ROUNDS;
}

/* Whole limbs go in at once, from any address at which the CPU can load one. */
#if MK_LIMB_BITS == 64 || defined(__ARM_FEATURE_UNALIGNED)
#define ALIGNMENT 1
#else
#define ALIGNMENT sizeof(mk_limb)
#endif

typedef struct __attribute__((packed, aligned(ALIGNMENT), may_alias)) {
    mk_limb value;
} loadable_limb;

/* Adds bytes to the block of `from`, as many as fit, and leaves the sum in `to`. It returns how many
 * it took. */
static MK_NOINLINE uint8_t fill_block(mk_shake *to, const mk_shake *from, const uint8_t *bytes,
                                      size_t length)
{
    const uint8_t used = from->used, room = (uint8_t)(MK_SHAKE_RATE - used);
    const uint8_t size = length < room ? (uint8_t)length : room;
    const uint8_t *in = from->state.byte + used;
    uint8_t *out = to->state.byte + used, left = size;

    to->used = (uint8_t)(used + size);
    if (MK_LIMB_BITS > 8 && (used | (uintptr_t)bytes) % ALIGNMENT == 0) {
        for (; left >= sizeof(mk_limb); left = (uint8_t)(left - sizeof(mk_limb))) {
            ((loadable_limb *)(void *)out)->value = ((const loadable_limb *)(const void *)in)->value ^
                                                    ((const loadable_limb *)(const void *)bytes)->value;
            out += sizeof(mk_limb), in += sizeof(mk_limb), bytes += sizeof(mk_limb);
        }
    }
    if (left) {
        do
            *out++ = *in++ ^ *bytes++;
        while (--left);
    }
    return size;
}

/* It returns the number of rounds that ran. */
static uint8_t permute_block(mk_shake *shake)
{
    shake->used = 0;
    return mk_keccak_permute(&shake->state, MK_SHAKE_ROUNDS - shake->rounds, shake->rounds);
}

void mk_shake_absorb(mk_shake *shake, const uint8_t *bytes, size_t length)
{
    while (length) {
        uint8_t size = fill_block(shake, shake, bytes, length);
        bytes += size, length -= size;
        if (shake->used == MK_SHAKE_RATE)
            permute_block(shake);
    }
}

const uint8_t *mk_shake_finish(mk_shake *shake)
{
    shake->state.byte[shake->used] ^= 0x1f;
    shake->state.byte[MK_SHAKE_RATE - 1] ^= 0x80;
    permute_block(shake);
    return shake->state.byte;
}

static MK_NOINLINE void fill_from(mk_shake *to, volatile mk_piece *piece)
{
    uint8_t size = fill_block(to, piece->shake, piece->bytes, piece->length);
    piece->bytes += size, piece->length -= size;
}

/* The second view works out each block on a twin of the sponge. The permutation runs only once: a
 * skip inside it spoils the digest, which helps no forger. But it must run when a block is full, and
 * only then, and the state's last lane shows whether it did. */
static MK_NOINLINE uint8_t absorb_block(volatile mk_piece *piece)
{
    mk_shake twin;
    const size_t last_lane = sizeof twin.state - 8;

    mk_copy(&twin, piece[MK_SECOND].shake, sizeof twin);
    fill_from(&twin, piece + MK_SECOND);
    fill_from(piece[MK_FIRST].shake, piece + MK_FIRST);
    uint8_t ok = mk_equal(&twin, piece[MK_SECOND].shake, sizeof twin);

    mk_shake *shake = piece[MK_FIRST].shake;
    if (shake->used == MK_SHAKE_RATE)
        ok &= permute_block(shake) == twin.rounds;
    shake = piece[MK_SECOND].shake;
    uint8_t is_full = twin.used == MK_SHAKE_RATE;
    ok &= is_full ^ mk_equal(twin.state.byte + last_lane, shake->state.byte + last_lane, 8);
    return ok & (shake->used == (is_full ? 0 : twin.used));
}

MK_NOINLINE void mk_shake_absorb_views(volatile mk_piece *piece)
{
    while (piece[MK_FIRST].length && piece[MK_FIRST].shake->is_open == MK_OPEN) {
        if (!MK_CHECKED) {
            mk_shake_absorb(piece->shake, piece->bytes, piece->length);
            piece->length = 0;
        } else if (absorb_block(piece) != 1) {
            piece[MK_SECOND].shake->is_open = 0;
        }
    }
}

const uint8_t *mk_shake_close(mk_shake *shake)
{
    if (shake->is_open != MK_OPEN)
        return NULL;
    shake->is_open = 0;
    return mk_shake_finish(shake);
}
