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

/* Adds as many of the bytes as fit to the current block, and returns how many that was. `from` is
 * the same sponge as `to`. With one pointer, a skip could make the loop add the bytes to
 * themselves. */
static MK_NOINLINE uint8_t fill_block(mk_shake *to, const mk_shake *from, const uint8_t *bytes,
                                      size_t length)
{
    const uint8_t used = from->used, room = (uint8_t)(MK_SHAKE_RATE - used);
    const uint8_t size = length < room ? (uint8_t)length : room;
    const uint8_t *in = from->state.byte + used;
    uint8_t *out = to->state.byte + used, left = size;

    to->used = (uint8_t)(used + size);
    if (MK_LIMB_BITS > 8 && (used | (uintptr_t)bytes) % ALIGNMENT == 0 && size >= sizeof(mk_limb)) {
        const loadable_limb *old = (const void *)in, *added = (const void *)bytes;
        loadable_limb *sum = (void *)out, *end = sum + size / sizeof(mk_limb);
        do
            sum++->value = old++->value ^ added++->value;
        while (sum != end);
        in = (const void *)old, bytes = (const void *)added, out = (void *)sum;
        left %= sizeof(mk_limb);
    }
    if (left) {
        do
            *out++ = *in++ ^ *bytes++;
        while (--left);
    }
    return size;
}

static void permute_block(mk_shake *shake)
{
    shake->used = 0;
    mk_keccak_permute(&shake->state, MK_SHAKE_ROUNDS - shake->rounds, shake->rounds);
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

static void pad(mk_shake *shake)
{
    shake->state.byte[shake->used] ^= 0x1f;
    shake->state.byte[MK_SHAKE_RATE - 1] ^= 0x80;
    shake->used = MK_SHAKE_RATE;
}

const uint8_t *mk_shake_finish(mk_shake *shake)
{
    pad(shake);
    permute_block(shake);
    return shake->state.byte;
}

/* The second view keeps a twin of the sponge, and the two are compared whenever bytes have gone in.
 *
 * Most of each permutation runs only once. A skip there spreads to the capacity, and spoils the
 * digest in a way that helps no forger. It is enough to see that every round ran, and by the last
 * lane that they ran on this state. A skip in the last round might change just one word of the
 * rate, which a forger could cancel in the next block, so the twin repeats that round. A lane that
 * is wrong before it changes two columns, and so two lanes of the last row, which holds the
 * capacity. */
#if MK_KECCAK == MK_BY_M4

uint8_t mk_shake_permute_views(volatile mk_piece *first, volatile mk_piece *second, mk_shake *twin)
{
    mk_shake *shake = first->shake;
    twin->used = second->shake->used = 0;
    return mk_keccak_permute_and_repeat(&shake->state, MK_SHAKE_ROUNDS - shake->rounds, shake->rounds,
                                        &twin->state) == twin->rounds + 1;
}

#else

#define LAST_LANE (sizeof(mk_keccak_state) - 8)

static MK_NOINLINE void end_permutation(mk_shake *shake)
{
    shake->used = 0;
    mk_keccak_permute(&shake->state, MK_SHAKE_ROUNDS - MK_KECCAK_STRIDE, MK_KECCAK_STRIDE);
}

uint8_t mk_shake_permute_views(volatile mk_piece *first, volatile mk_piece *second, mk_shake *twin)
{
    const uint8_t rounds = first->shake->rounds;
    uint8_t ran = mk_keccak_permute(&first->shake->state, MK_SHAKE_ROUNDS - rounds,
                                    rounds - MK_KECCAK_STRIDE);
    if (ran + MK_KECCAK_STRIDE != twin->rounds ||
        mk_equal(twin->state.byte + LAST_LANE, second->shake->state.byte + LAST_LANE, 8))
        return 0;
    mk_copy(twin, second->shake, sizeof *twin);
    end_permutation(twin);
    end_permutation(first->shake);
    return 1;
}

#endif

static MK_NOINLINE void fill_from(mk_shake *to, const mk_shake *from, volatile mk_piece *piece)
{
    uint8_t size = fill_block(to, from, piece->bytes, piece->length);
    piece->bytes += size, piece->length -= size;
}

/* Returns 1 if the piece has gone in as both views expect. */
static MK_NOINLINE uint8_t absorb_with_twin(volatile mk_piece *first, volatile mk_piece *second,
                                            mk_shake *twin)
{
    for (;;) {
        fill_from(twin, twin, second);
        fill_from(first->shake, first->shake, first);
        if (!mk_equal(twin, second->shake, sizeof *twin))
            return 0;
        if (twin->used != MK_SHAKE_RATE)
            return first->shake->used != MK_SHAKE_RATE;
        /* A skipped return could lead here, and pad a block with zeros. */
        if (second->shake->used != MK_SHAKE_RATE || mk_shake_permute_views(first, second, twin) != 1)
            return 0;
    }
}

static MK_NOINLINE void close_sponge(mk_shake *shake)
{
    pad(shake);
    shake->is_open++; /* to MK_FINISHED, which a spoilt sponge therefore cannot reach */
}

static MK_NOINLINE void absorb_or_close(volatile mk_piece *piece, uint8_t is_closing)
{
    mk_shake *shake = piece[MK_FIRST].shake;
    uint8_t ok = shake->is_open == MK_OPEN && !(is_closing && piece[MK_SECOND].length);
    if (ok && MK_CHECKED) {
        mk_shake twin;
        mk_copy(&twin, piece[MK_SECOND].shake, sizeof twin);
        if (is_closing)
            close_sponge(&twin), close_sponge(shake);
        ok = absorb_with_twin(piece + MK_FIRST, piece + MK_SECOND, &twin);
    } else if (ok && is_closing) {
        close_sponge(shake);
        permute_block(shake);
    } else if (ok) {
        mk_shake_absorb(shake, piece->bytes, piece->length);
        piece->length = 0;
    }
    if (ok != 1)
        piece[MK_SECOND].shake->is_open = 0;
}

void mk_shake_absorb_views(volatile mk_piece *piece)
{
    absorb_or_close(piece, 0);
}

void mk_shake_close(volatile mk_piece *piece)
{
    absorb_or_close(piece, 1);
}
