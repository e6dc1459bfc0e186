/* Checking a firmware image against its manifest. Nothing here is secret. checks.h explains the views.
 *
 * The image is hashed as a signed message is, with the first half of its digest in place of h. So
 * that half is compared for each view, and the other half once. */
#include "mukummer_image.h"
#include "verify.h"

/* The layout of a manifest. Its integers are little-endian. */
enum {
    ADDRESS_AT = 8,
    LENGTH_AT = 12,
    VERSION_AT = 16,
    PRODUCT_AT = 20,
    KEY_ID_AT = 24,
    DIGEST_AT = 32,
    SIGNATURE_AT = 64,
    HALF_DIGEST = sizeof(((mk_verifier *)0)->h)
};

/* "mkimage" and the format's version, as two words. */
#define MAGIC_LOW 0x6d696b6dUL
#define MAGIC_HIGH 0x01656761UL

/* One view of the caller's arguments. */
typedef struct {
    mk_image *state;
    const uint8_t *public_key, *manifest;
    const mk_image_policy *policy;
} image_view;

#define KEEP_ARGUMENTS(view, image)                                       \
    (MK_KEEP(view, state, image), MK_KEEP(view, public_key, public_key), \
     MK_KEEP(view, policy, policy), MK_KEEP(view, manifest, manifest))

static mk_shake *sponge_of(mk_image *state)
{
    return mk_shake_in(&state->verifier.hash);
}

static MK_NOINLINE uint32_t word_at(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

uint32_t mk_image_length(const uint8_t manifest[MK_MANIFEST_BYTES])
{
    return word_at(manifest + LENGTH_AT);
}

uint32_t mk_image_version(const uint8_t manifest[MK_MANIFEST_BYTES])
{
    return word_at(manifest + VERSION_AT);
}

/* Everything about the manifest but its signature. */
static uint8_t MK_FENCED(is_allowed)(const volatile image_view *view)
{
    const uint8_t *manifest = view->manifest;
    const mk_image_policy *policy = view->policy;
    MK_FENCE();
    return word_at(manifest) == MAGIC_LOW && word_at(manifest + 4) == MAGIC_HIGH &&
           word_at(manifest + ADDRESS_AT) == policy->address &&
           mk_image_length(manifest) != 0 && mk_image_length(manifest) <= policy->max_length &&
           mk_image_version(manifest) >= policy->min_version &&
           word_at(manifest + PRODUCT_AT) == policy->product &&
           mk_equal(manifest + KEY_ID_AT, view->public_key, DIGEST_AT - KEY_ID_AT);
}

/* It returns what mk_verify_message does. */
static int MK_FENCED(verify_manifest)(const volatile image_view *view)
{
    mk_claim claim;
    MK_FENCE();
    MK_KEEP_INPUTS(claim, NULL, NULL);
    MK_KEEP(claim.message, length, SIGNATURE_AT);
    claim.inputs[MK_FIRST].public_key = view[MK_FIRST].public_key;
    claim.inputs[MK_FIRST].signature = view[MK_FIRST].manifest + SIGNATURE_AT;
    claim.message[MK_FIRST].bytes = view[MK_FIRST].manifest;
    claim.inputs[MK_SECOND].public_key = view[MK_SECOND].public_key;
    claim.inputs[MK_SECOND].signature = view[MK_SECOND].manifest + SIGNATURE_AT;
    claim.message[MK_SECOND].bytes = view[MK_SECOND].manifest;
    /* The two lengths came from one register. */
    if (claim.message[MK_SECOND].length != SIGNATURE_AT)
        return MK_REFUSED;
    return mk_verify_message(&claim, mk_recommit_var(&claim));
}

/* The first view opens the sponge, and the second closes it again unless it agrees. */
static void MK_FENCED(open_image)(const volatile image_view *view)
{
    volatile int verdict = MK_REFUSED;
    MK_FENCE();
    if (is_allowed(view + MK_FIRST) == 1)
        verdict = verify_manifest(view);

    mk_image *state = view[MK_FIRST].state;
    const uint8_t *manifest = view[MK_FIRST].manifest;
    mk_shake_start(sponge_of(state));
    sponge_of(state)->rounds = MK_TURBOSHAKE_ROUNDS;
    mk_copy(state->verifier.h, manifest + DIGEST_AT, HALF_DIGEST);
    mk_copy(state->rest_of_digest, manifest + DIGEST_AT + HALF_DIGEST, HALF_DIGEST);
    state->bytes_left = mk_image_length(manifest);
    if (verdict == MK_BOTH_MARKS)
        sponge_of(state)->is_open = MK_OPEN;

    MK_AGAIN();
    state = view[MK_SECOND].state;
    mk_shake *sponge = sponge_of(state);
    if (MK_CHECKED && !(verdict == MK_BOTH_MARKS && is_allowed(view + MK_SECOND) == 1 &&
                        mk_equal(state->verifier.h, view[MK_SECOND].manifest + DIGEST_AT, HALF_DIGEST) &&
                        mk_is_zero(&sponge->state, sizeof sponge->state) && sponge->used == 0 &&
                        sponge->rounds == MK_TURBOSHAKE_ROUNDS))
        sponge->is_open = 0;
}

#ifndef MK_TINY
/* Hashing is most of a boot, so whole blocks of aligned words take a shorter way than shake.c's. The
 * first view adds a block to the sponge, and the second tests the sum, in one pass each. */
typedef mk_limb __attribute__((may_alias)) block_limb;
enum { RATE_LIMBS = MK_SHAKE_RATE / sizeof(mk_limb), LIMBS_A_TURN = 21 };

static MK_NOINLINE void add_block(volatile mk_piece *piece)
{
    block_limb *sum = (void *)piece->shake, *end = sum + RATE_LIMBS;
    const block_limb *added = (const void *)piece->bytes;
    do {
        MK_UNROLLED
        for (uint8_t i = 0; i < LIMBS_A_TURN; i++)
            sum[i] ^= added[i];
        sum += LIMBS_A_TURN, added += LIMBS_A_TURN;
    } while (sum != end);
    piece->bytes += MK_SHAKE_RATE, piece->length -= MK_SHAKE_RATE;
}

/* Returns 1 if the sponge is its twin with the next block added. */
static MK_NOINLINE uint8_t has_added_block(volatile mk_piece *piece, const mk_shake *twin)
{
    const block_limb *sum = (const void *)piece->shake, *before = (const void *)twin;
    const block_limb *added = (const void *)piece->bytes, *end = added + RATE_LIMBS;
    mk_limb difference = 0;
    do {
        MK_UNROLLED
        for (uint8_t i = 0; i < LIMBS_A_TURN; i++)
            difference |= sum[i] ^ before[i] ^ added[i];
        sum += LIMBS_A_TURN, before += LIMBS_A_TURN, added += LIMBS_A_TURN;
    } while (added != end);
    MK_UNROLLED
    for (uint8_t i = 0; i < sizeof *twin / sizeof(mk_limb) - RATE_LIMBS; i++)
        difference |= sum[i] ^ before[i];
    piece->bytes = (const uint8_t *)end, piece->length -= MK_SHAKE_RATE;
    return difference == 0;
}

/* Returns 1 if they have gone in as both views expect. */
static MK_NOINLINE uint8_t absorb_whole_blocks(volatile mk_piece *first, volatile mk_piece *second)
{
    mk_shake twin;
    mk_copy(&twin, second->shake, sizeof twin);
    do {
        add_block(first);
        if (has_added_block(second, &twin) != 1 || mk_shake_permute_views(first, second, &twin) != 1)
            return 0;
    } while (second->length >= MK_SHAKE_RATE);
    return mk_equal(&twin, second->shake, sizeof twin);
}
#endif

/* Counts the piece, and absorbs any whole blocks at its start. mk_shake_update takes the rest. */
static void begin_piece(volatile mk_piece *piece)
{
    mk_shake *sponge = piece[MK_FIRST].shake;
    mk_image *state = (mk_image *)(void *)sponge;
    const size_t length = piece[MK_FIRST].length;

    if (length > state->bytes_left)
        sponge->is_open = 0;
    state->bytes_left -= (uint32_t)length;
#ifndef MK_TINY
    if (MK_CHECKED && sponge->is_open == MK_OPEN && sponge->used == 0 && length >= MK_SHAKE_RATE &&
        (uintptr_t)piece[MK_FIRST].bytes % sizeof(mk_limb) == 0 &&
        absorb_whole_blocks(piece + MK_FIRST, piece + MK_SECOND) != 1)
        piece[MK_SECOND].shake->is_open = 0;
#endif
}

/* The result has the marks on it. */
static int MK_FENCED(conclude_image)(volatile mk_piece *piece)
{
    MK_FENCE();
    int marked = mk_verify_conclude(piece);
    const mk_image *state = (const mk_image *)(const void *)piece[MK_FIRST].shake;
    const uint8_t *digest = piece[MK_FIRST].shake->state.byte;
    uint8_t ok = mk_equal(digest + HALF_DIGEST, state->rest_of_digest, HALF_DIGEST);
    return marked | (ok && state->bytes_left == 0 ? MK_OK : MK_REFUSED);
}

int MK_FENCED(mk_image_init)(mk_image *state, const uint8_t public_key[MK_PUBLIC_BYTES],
                             const mk_image_policy *policy,
                             const uint8_t manifest[MK_MANIFEST_BYTES])
{
    volatile image_view view[MK_VIEWS];
    KEEP_ARGUMENTS(view, state);
    MK_FENCE();
    sponge_of(view[MK_SECOND].state)->is_open = 0;
    open_image(view);
    return sponge_of(view[MK_SECOND].state)->is_open == MK_OPEN ? MK_OK : MK_REFUSED;
}

int MK_FENCED(mk_image_update)(mk_image *state, const uint8_t *piece, size_t length)
{
    volatile mk_piece message[MK_VIEWS];
    MK_KEEP_PIECE(message, sponge_of(state), piece, length);
    MK_FENCE();
    begin_piece(message);
    return mk_shake_update(message);
}

int MK_FENCED(mk_image_final)(mk_image *state)
{
    volatile mk_piece message[MK_VIEWS];
    MK_KEEP(message, shake, sponge_of(state));
    MK_KEEP(message, length, 0);
    MK_FENCE();
    return conclude_image(message) - MK_BOTH_MARKS;
}

int MK_FENCED(mk_image_verify)(const uint8_t public_key[MK_PUBLIC_BYTES],
                               const mk_image_policy *policy,
                               const uint8_t manifest[MK_MANIFEST_BYTES], const uint8_t *image,
                               size_t length)
{
    volatile image_view view[MK_VIEWS];
    volatile mk_piece message[MK_VIEWS];
    mk_image state;
    KEEP_ARGUMENTS(view, &state);
    MK_KEEP_PIECE(message, sponge_of(&state), image, length);
    MK_FENCE();
    message[MK_SECOND].shake->is_open = 0;
    open_image(view);
    begin_piece(message);
    mk_shake_update(message);
    return conclude_image(message) - MK_BOTH_MARKS;
}
