/* Verifying a qDSA signature, whole or in pieces. Nothing here is secret. The challenge depends on
 * the message, so the hash comes first, and all the work on the surface last. A claim's T holds R
 * until the message is hashed, and then h. */
#include "../comb.h"
#include "../verify.h"
#include "qdsa.h"

#define POINT_SIZE (4 * sizeof(mk_fe))

#ifdef MK_FAST
#define GENERATOR_SLOTS MK_COMB_SLOTS

/* nothing -> [m]P[4]. Unlike mk_kummer_base, it needs no randomness. It fails for 0. */
static MK_NOINLINE uint8_t multiply_generator_var(mk_fe *slot, const uint8_t *m)
{
    mk_comb(slot, m, MK_PUBLIC);
    uint8_t ok = mk_run(slot, mk_formula_comb_finish, 0);
    mk_run(slot, mk_formula_project, 0);
    return ok;
}
#else
#define GENERATOR_SLOTS MK_LADDER_SLOTS

static uint8_t multiply_generator_var(mk_fe *slot, const uint8_t *m)
{
    mk_run(slot, mk_formula_generator, 0);
    mk_copy(slot, slot + 4, 3 * sizeof(mk_fe));
    mk_ladder(slot, m, MK_SCALAR_BITS);
    mk_copy(slot, slot + 3, POINT_SIZE);
    return 1;
}
#endif

/* R, [h]Q and [s]P take up the first 12 slots, and the second view works on copies beyond those. */
#define AT_HQ 4
#define AT_SP 8
#define COPIES (MK_CHECKED * 12)
#define VERIFY_SLOTS                                                                    \
    MK_MAX(MK_MAX(AT_HQ + MK_QDSA_OPEN_KEY_SLOTS, AT_SP + GENERATOR_SLOTS),            \
           MK_MAX(MK_CHECKED * (AT_HQ + 7 + MK_QDSA_FITS_SLOTS), COPIES + MK_QDSA_CHECK_SLOTS))

/* nothing -> [h]Q[4]. The second view tests the ladder's point and its scalar. */
static MK_NOINLINE uint8_t multiply_key_var(mk_fe *slot, const mk_claim *claim)
{
    if (!mk_qdsa_open_key_var(slot, claim->inputs[MK_FIRST].public_key))
        return 0;
    if (MK_CHECKED) {
        mk_run(slot, mk_formula_ladder_start, 0);
        if (!mk_qdsa_fits(slot + 7, claim->inputs[MK_SECOND].public_key))
            return 0;
    }
    uint8_t ok = mk_checked_ladder_var(slot, claim->T[MK_FIRST], claim->T[MK_SECOND], MK_SCALAR_BITS);
    mk_copy(slot, slot + 3, POINT_SIZE);
    return ok;
}

/* A point of zeros would pass any check, and an [h]Q of small order would leave the key out. No
 * signature that anyone can find has either, or a first coordinate of zero. */
static MK_NOINLINE uint8_t are_sound(mk_fe *slot, const uint8_t *signature)
{
    mk_fe *copy = slot + COPIES;
    uint8_t ok = mk_scalar_is_reduced(signature + MK_QDSA_POINT_BYTES);
    for (uint8_t point = 0; point <= AT_SP; point += 4) {
        mk_copy(copy, slot + point, POINT_SIZE);
        ok &= mk_run(copy, mk_formula_qdsa_is_on_surface, 0);
        if (point == AT_HQ)
            ok &= mk_run(copy, mk_formula_qdsa_has_large_order, 0);
        else if (point != AT_SP)
            ok &= mk_qdsa_fits(copy, signature);
    }
    return ok;
}

/* Whether R is [s]P + [h]Q or [s]P - [h]Q, up to sign. */
static int MK_FENCED(check_sum)(mk_fe *slot, int mark)
{
    MK_FENCE();
    return mark | (mk_run(slot, mk_formula_qdsa_check, 0) ^ MK_REFUSED);
}

/* The result has checks.h's marks on it. */
static int MK_FENCED(check_var)(const mk_claim *claim, uint8_t has_h)
{
    mk_fe slot[VERIFY_SLOTS];
    const uint8_t *R = claim->inputs[MK_FIRST].signature, *s = R + MK_QDSA_POINT_BYTES;
    int second = MK_SECOND_MARK;
    MK_FENCE();

    /* Points of zeros are not sound, so a refusal that is skipped here is made again below. */
    if (MK_CHECKED)
        mk_clear(slot, 3 * POINT_SIZE);
    if (has_h != 1 || !mk_scalar_is_reduced(s) || !mk_qdsa_decompress_var(slot, R) ||
        !multiply_key_var(slot + AT_HQ, claim) || !multiply_generator_var(slot + AT_SP, s))
        return MK_BOTH_MARKS | MK_REFUSED;
    if (MK_CHECKED) {
        second = are_sound(slot, claim->inputs[MK_SECOND].signature) ^ MK_REFUSED;
        mk_copy(slot + COPIES, slot, 3 * POINT_SIZE);
        second |= check_sum(slot + COPIES, MK_SECOND_MARK);
    } else if (mk_is_zero(slot + AT_HQ, POINT_SIZE) || mk_is_zero(slot + AT_SP, POINT_SIZE)) {
        second |= MK_REFUSED;
    }
    return second | check_sum(slot, MK_FIRST_MARK);
}

static MK_NOINLINE void open_on_R(mk_claim *claim)
{
    mk_copy(claim->T[MK_FIRST], claim->inputs[MK_FIRST].signature, MK_QDSA_POINT_BYTES);
    if (MK_CHECKED)
        mk_copy(claim->T[MK_SECOND], claim->inputs[MK_SECOND].signature, MK_QDSA_POINT_BYTES);
    mk_open_challenge(claim);
}

static MK_NOINLINE uint8_t take_h(uint8_t h[MK_SCALAR_BYTES], const mk_shake *shake)
{
    if (!mk_shake_is_finished(shake))
        return 0;
    mk_qdsa_reduce_challenge(h, shake->state.byte, MK_EVEN);
    return 1;
}

/* The views of h differ until they are found, so that neither R nor an old h passes for it. */
static MK_NOINLINE uint8_t find_h(mk_claim *claim)
{
    claim->T[MK_FIRST][0] = 0, claim->T[MK_SECOND][0] = 1;
    mk_shake_close(claim->message);
    return take_h(claim->T[MK_FIRST], claim->message[MK_FIRST].shake) &&
           (!MK_CHECKED || take_h(claim->T[MK_SECOND], claim->message[MK_SECOND].shake));
}

/* An mk_qdsa_verifier begins with its sponge. */
static mk_qdsa_verifier *qdsa_verifier_of(const volatile mk_piece *message)
{
    return (mk_qdsa_verifier *)(void *)message->shake;
}

int MK_FENCED(mk_qdsa_verify_init)(mk_qdsa_verifier *state, const uint8_t public_key[MK_PUBLIC_BYTES],
                                   const uint8_t signature[MK_QDSA_SIGNATURE_BYTES])
{
    mk_claim claim;
    MK_KEEP(claim.message, shake, mk_shake_in(&state->hash));
    MK_KEEP_INPUTS(claim, public_key, signature);
    MK_FENCE();

    claim.message[MK_SECOND].shake->is_open = 0;
    state = qdsa_verifier_of(claim.message + MK_FIRST);
    mk_copy(state->public_key, claim.inputs[MK_FIRST].public_key, MK_PUBLIC_BYTES);
    mk_copy(state->signature, claim.inputs[MK_FIRST].signature, MK_QDSA_SIGNATURE_BYTES);
    /* The first view now reads the copies, so that opening the sponge tests them too. */
    state = qdsa_verifier_of(claim.message + MK_SECOND);
    claim.inputs[MK_FIRST].public_key = state->public_key;
    claim.inputs[MK_FIRST].signature = state->signature;
    open_on_R(&claim);
    return claim.message[MK_SECOND].shake->is_open == MK_OPEN ? MK_OK : MK_REFUSED;
}

int MK_FENCED(mk_qdsa_verify_update)(mk_qdsa_verifier *state, const uint8_t *piece, size_t length)
{
    volatile mk_piece message[MK_VIEWS];
    MK_KEEP_PIECE(message, mk_shake_in(&state->hash), piece, length);
    MK_FENCE();
    return mk_shake_update(message);
}

static MK_NOINLINE void read_verifier(mk_claim *claim, uint8_t view)
{
    const mk_qdsa_verifier *state = qdsa_verifier_of(claim->message + view);
    claim->inputs[view].public_key = state->public_key;
    claim->inputs[view].signature = state->signature;
    claim->message[view].length = 0;
    claim->T[view][0] = view;
}

int MK_FENCED(mk_qdsa_verify_final)(mk_qdsa_verifier *state)
{
    mk_claim claim;
    MK_KEEP(claim.message, shake, mk_shake_in(&state->hash));
    MK_FENCE();
    read_verifier(&claim, MK_FIRST);
    read_verifier(&claim, MK_SECOND);
    return check_var(&claim, find_h(&claim)) - MK_BOTH_MARKS;
}

/* It is never inlined, so that the sponge and the slots are not on the stack together. */
static MK_NOINLINE uint8_t hash_whole_message(mk_claim *claim)
{
    mk_shake shake;
    MK_KEEP(claim->message, shake, &shake);
    open_on_R(claim);
    mk_shake_absorb_views(claim->message);
    claim->T[MK_SECOND][0] ^= 1; /* in case the next call is skipped */
    return find_h(claim);
}

int MK_FENCED(mk_qdsa_verify)(const uint8_t public_key[MK_PUBLIC_BYTES], const uint8_t *message,
                              size_t length, const uint8_t signature[MK_QDSA_SIGNATURE_BYTES])
{
    mk_claim claim;
    MK_KEEP(claim.message, bytes, message);
    MK_KEEP(claim.message, length, length);
    MK_KEEP_INPUTS(claim, public_key, signature);
    MK_FENCE();
    return check_var(&claim, hash_whole_message(&claim)) - MK_BOTH_MARKS;
}
