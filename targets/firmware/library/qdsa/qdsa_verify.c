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

#define WORK_SLOTS                                                                             \
    MK_MAX(MK_MAX(MK_QDSA_OPEN_KEY_SLOTS, GENERATOR_SLOTS),                                    \
           MK_MAX(MK_MAX(MK_ECHOED_LADDER_SLOTS, 7 + MK_QDSA_COMPRESS_SLOTS),                  \
                  MK_MAX(8 + MK_CHECK_SHARED_SLOTS, MK_QDSA_CHECK_SLOTS)))

/* [h]Q and then [s]P, into `multiples`. The second view tests the ladder's scalar and its point. */
static MK_NOINLINE uint8_t find_multiples_var(mk_fe multiples[8], mk_fe *slot, const mk_claim *claim)
{
    if (!mk_qdsa_open_key_var(slot, claim->inputs[MK_FIRST].public_key) ||
        !mk_checked_ladder_var(slot, claim->T[MK_FIRST], claim->T[MK_SECOND], MK_SCALAR_BITS))
        return 0;
    mk_copy(multiples, slot + 3, POINT_SIZE);
    if (MK_CHECKED) {
        mk_run(slot, mk_formula_ladder_start, 0);
        if (!mk_equal(mk_qdsa_compress(slot + 7), claim->inputs[MK_SECOND].public_key,
                      MK_PUBLIC_BYTES))
            return 0;
    }
    if (!multiply_generator_var(slot, claim->inputs[MK_FIRST].signature + MK_QDSA_POINT_BYTES))
        return 0;
    mk_copy(multiples + 4, slot, POINT_SIZE);
    return 1;
}

/* Whether R is [s]P + [h]Q or [s]P - [h]Q, up to sign. A point of zeros would pass any such test, and
 * one of small order would leave out the key. No signature that anyone can find leads to either. */
static int MK_FENCED(test_multiples_var)(mk_fe *slot, const mk_fe multiples[8],
                                         const uint8_t *signature, int mark)
{
    MK_FENCE();
    uint8_t ok = mk_scalar_is_reduced(signature + MK_QDSA_POINT_BYTES) &&
                 mk_qdsa_decompress_var(slot, signature);
    for (uint8_t i = 0; ok && i < 8; i += 4) {
        mk_copy(slot + 4 + i, multiples + i, POINT_SIZE);
        ok = mk_run(slot + 4 + i, mk_formula_check_shared, 0);
    }
    return mark | (ok && mk_run(slot, mk_formula_qdsa_check, 0) ? MK_OK : MK_REFUSED);
}

/* The result has checks.h's marks on it. The multiples are zeros unless they are found. */
static int MK_FENCED(check_var)(const mk_claim *claim, uint8_t has_h)
{
    mk_fe multiples[8], slot[WORK_SLOTS];
    int second = MK_SECOND_MARK;
    MK_FENCE();
    mk_clear(multiples, sizeof multiples);
    if (has_h != 1 || !find_multiples_var(multiples, slot, claim))
        return MK_BOTH_MARKS | MK_REFUSED;
    if (MK_CHECKED)
        second = test_multiples_var(slot, multiples, claim->inputs[MK_SECOND].signature, MK_SECOND_MARK);
    return second |
           test_multiples_var(slot, multiples, claim->inputs[MK_FIRST].signature, MK_FIRST_MARK);
}

static MK_NOINLINE void open_on_R(mk_claim *claim)
{
    mk_copy(claim->T[MK_FIRST], claim->inputs[MK_FIRST].signature, MK_QDSA_POINT_BYTES);
    if (MK_CHECKED)
        mk_copy(claim->T[MK_SECOND], claim->inputs[MK_SECOND].signature, MK_QDSA_POINT_BYTES);
    mk_open_challenge(claim);
}

static MK_NOINLINE uint8_t take_h(uint8_t h[MK_SCALAR_BYTES], mk_shake *shake)
{
    const uint8_t *digest = mk_shake_close(shake);
    if (digest)
        mk_qdsa_reduce_challenge(h, digest, MK_EVEN);
    return digest != NULL;
}

/* The last block is hashed twice. */
static MK_NOINLINE uint8_t find_h(mk_claim *claim)
{
    uint8_t ok = 1;
    if (MK_CHECKED) {
        mk_shake twin;
        mk_copy(&twin, claim->message[MK_SECOND].shake, sizeof twin);
        ok = take_h(claim->T[MK_SECOND], &twin);
    }
    return ok & take_h(claim->T[MK_FIRST], claim->message[MK_FIRST].shake);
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
    claim->T[view][0] = view;
}

int MK_FENCED(mk_qdsa_verify_final)(mk_qdsa_verifier *state)
{
    mk_claim claim;
    MK_KEEP(claim.message, shake, mk_shake_in(&state->hash));
    MK_FENCE();
    read_verifier(&claim, MK_FIRST);
    read_verifier(&claim, MK_SECOND);
    return check_var(&claim, find_h(&claim)) ^ MK_BOTH_MARKS;
}

/* It is never inlined, so that the sponge and the slots are not on the stack together. */
static MK_NOINLINE uint8_t hash_whole_message(mk_claim *claim)
{
    mk_shake shake;
    MK_KEEP(claim->message, shake, &shake);
    open_on_R(claim);
    mk_shake_update(claim->message);
    claim->T[MK_SECOND][0] = (uint8_t)~claim->T[MK_FIRST][0]; /* so that R never passes for h */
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
    return check_var(&claim, hash_whole_message(&claim)) ^ MK_BOTH_MARKS;
}
