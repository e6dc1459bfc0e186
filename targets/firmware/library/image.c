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

static void count_bytes(mk_image *state, size_t length)
{
    if (length > state->bytes_left)
        sponge_of(state)->is_open = 0;
    state->bytes_left -= (uint32_t)length;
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
    count_bytes(state, length);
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
    count_bytes(&state, message[MK_FIRST].length);
    mk_shake_update(message);
    return conclude_image(message) - MK_BOTH_MARKS;
}
