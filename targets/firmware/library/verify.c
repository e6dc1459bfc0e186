/* Verifying a muKummer signature (section 2.1 of the paper), whole or in pieces. Nothing here is
 * secret. */
#include "verify.h"

#include "base.h"

MK_NOINLINE uint8_t mk_recommit_var(mk_claim *claim)
{
    const volatile mk_inputs *first = claim->inputs + MK_FIRST, *second = claim->inputs + MK_SECOND;
    mk_fe slot[MK_COMBINE_SLOTS], *wrapped = slot + 4;

    if (!mk_scalar_is_reduced(first->signature) || !mk_decompress(slot, first->public_key))
        return 0;
    if (MK_CHECKED) {
        mk_copy(wrapped, slot, 4 * sizeof(mk_fe));
        if (!mk_scalar_is_reduced(second->signature) ||
            !mk_equal(mk_compress(wrapped), second->public_key, MK_PUBLIC_BYTES))
            return 0;
    }
    mk_copy(wrapped, slot, 4 * sizeof(mk_fe));
    mk_run(wrapped, mk_formula_project, 0);
    mk_run(wrapped, mk_formula_wrap, 0);
    return mk_combine_var(slot, claim);
}

MK_NOINLINE void mk_open_challenge(mk_claim *claim)
{
    mk_shake *shake = claim->message[MK_FIRST].shake;
    mk_shake_start(shake);
    mk_copy(shake->state.byte, claim->T[MK_FIRST], MK_PUBLIC_BYTES);
    mk_copy(shake->state.byte + MK_PUBLIC_BYTES, claim->inputs[MK_FIRST].public_key, MK_PUBLIC_BYTES);
    shake->used = 2 * MK_PUBLIC_BYTES;

    shake = claim->message[MK_SECOND].shake;
    MK_AGAIN();
    if (!MK_CHECKED || (mk_equal(shake->state.byte, claim->T[MK_SECOND], MK_PUBLIC_BYTES) &&
                        mk_equal(shake->state.byte + MK_PUBLIC_BYTES,
                                 claim->inputs[MK_SECOND].public_key, MK_PUBLIC_BYTES) &&
                        shake->used == 2 * MK_PUBLIC_BYTES && shake->rounds == MK_SHAKE_ROUNDS))
        shake->is_open = MK_OPEN;
}

/* An mk_verifier begins with its sponge. */
static mk_verifier *verifier_of(const volatile mk_piece *message)
{
    return (mk_verifier *)(void *)message->shake;
}

MK_NOINLINE int mk_verify_start(mk_claim *claim, uint8_t has_T)
{
    claim->message[MK_FIRST].shake->is_open = 0;
    if (has_T == 1) {
        mk_copy(verifier_of(claim->message + MK_FIRST)->h,
                claim->inputs[MK_FIRST].signature + MK_SCALAR_BYTES, MK_CHALLENGE_BYTES);
        if (!MK_CHECKED || mk_equal(verifier_of(claim->message + MK_SECOND)->h,
                                    claim->inputs[MK_SECOND].signature + MK_SCALAR_BYTES,
                                    MK_CHALLENGE_BYTES))
            mk_open_challenge(claim);
    }
    return claim->message[MK_SECOND].shake->is_open == MK_OPEN ? MK_OK : MK_REFUSED;
}

static int MK_FENCED(compare_digest)(const volatile mk_piece *message, int mark)
{
    const mk_verifier *state = verifier_of(message);
    const uint8_t *digest = (const uint8_t *)&state->hash;
    MK_FENCE();
    if (!mk_shake_is_finished(message->shake))
        return mark | MK_REFUSED;
    return mark | (mk_equal(digest, state->h, MK_CHALLENGE_BYTES) ^ MK_REFUSED);
}

int MK_FENCED(mk_verify_conclude)(volatile mk_piece *message)
{
    MK_FENCE();
    mk_shake_close(message);
    int second = MK_CHECKED ? compare_digest(message + MK_SECOND, MK_SECOND_MARK) : MK_SECOND_MARK;
    return second | compare_digest(message + MK_FIRST, MK_FIRST_MARK);
}

int MK_FENCED(mk_verify_init)(mk_verifier *state, const uint8_t public_key[MK_PUBLIC_BYTES],
                              const uint8_t signature[MK_SIGNATURE_BYTES])
{
    mk_claim claim;
    MK_KEEP(claim.message, shake, mk_shake_in(&state->hash));
    MK_KEEP_INPUTS(claim, public_key, signature);
    MK_FENCE();
    claim.message[MK_SECOND].shake->is_open = 0;
    return mk_verify_start(&claim, mk_recommit_var(&claim));
}

int MK_FENCED(mk_verify_update)(mk_verifier *state, const uint8_t *piece, size_t length)
{
    volatile mk_piece message[MK_VIEWS];
    MK_KEEP_PIECE(message, mk_shake_in(&state->hash), piece, length);
    MK_FENCE();
    return mk_shake_update(message);
}

int MK_FENCED(mk_verify_final)(mk_verifier *state)
{
    volatile mk_piece message[MK_VIEWS];
    MK_KEEP(message, shake, mk_shake_in(&state->hash));
    MK_KEEP(message, length, 0);
    MK_FENCE();
    return mk_verify_conclude(message) - MK_BOTH_MARKS;
}

/* It is never inlined, so that the sponge and the slots are not on the stack together. */
int MK_FENCED(mk_verify_message)(mk_claim *claim, uint8_t has_T)
{
    mk_verifier state;
    MK_FENCE();
    MK_KEEP(claim->message, shake, mk_shake_in(&state.hash));
    mk_verify_start(claim, has_T);
    mk_shake_absorb_views(claim->message);
    return mk_verify_conclude(claim->message);
}

int MK_FENCED(mk_verify)(const uint8_t public_key[MK_PUBLIC_BYTES], const uint8_t *message,
                         size_t length, const uint8_t signature[MK_SIGNATURE_BYTES])
{
    mk_claim claim;
    MK_KEEP(claim.message, bytes, message);
    MK_KEEP(claim.message, length, length);
    MK_KEEP_INPUTS(claim, public_key, signature);
    MK_FENCE();
    return mk_verify_message(&claim, mk_recommit_var(&claim)) - MK_BOTH_MARKS;
}
