/* Signing a message in pieces, from the steps of sign.h. The first reading gives the nonce. The
 * second gives each view's challenge, and the nonce again: a signature comes out only if the two
 * nonces agree. */
#include "sign.h"

/* What an mk_signer holds. The job comes first, because a skip can leave the signer's address where
 * the job's should be. A few bytes' difference would then shift both views alike. */
typedef struct {
    mk_signing job MK_ALIGNED_AS(mk_signing);
    mk_key key;
    volatile uint8_t reading;
    mk_shake nonce MK_ALIGNED_AS(mk_shake), challenge[MK_VIEWS];
} __attribute__((may_alias)) MK_ALIGNED_AS(uint64_t) signer;

typedef char signer_fits[sizeof(signer) <= sizeof(mk_signer) ? 1 : -1];

/* Neither value is zero, so cleared memory is a refusal. */
enum { FIRST_READING = 0x5a, SECOND_READING = 0xc3 };

#define PIECES_STACK MK_SIGN_STACK(0)
/* The permutation's frame lies under several calls, and no wipe of the ladder's reaches it here. */
#define HASHING_STACK (MK_CHUNK_BYTES + MK_KECCAK_STACK + MK_STACK_MARGIN / 3)

/* The caller may move a state between calls, so each call finds the key afresh. */
static MK_NOINLINE signer *open_signer(mk_signer *state)
{
    signer *own = (signer *)(void *)state;
    MK_KEEP(own->job.view, key, MK_HIDE(&own->key));
    return own;
}

static MK_NOINLINE int close_signer(signer *own)
{
    mk_forget(own, sizeof(mk_signer));
    return MK_REFUSED;
}

int MK_FENCED(mk_sign_init)(mk_signer *state, const mk_key *key)
{
    volatile mk_hidden_key hidden = MK_HIDE(key);
    MK_FENCE();
    /* The state is not cleared, since a skip in that loop could reach a key that lies beside it. */
    signer *own = open_signer(state);
    own->reading = 0;
    own->job.view->input = own->key.expanded;
    own->job.view->length = 0;
    mk_copy(&own->key, (const void *)~hidden, sizeof *key);
    mk_begin(&own->job, MK_MUKUMMER);
    mk_draw_noise(&own->job);
    mk_start_nonce(own->job.view, &own->nonce);
    own->reading = FIRST_READING;
    mk_wipe_stack(HASHING_STACK);
    return own->job.view->ok ^ MK_REFUSED;
}

int MK_FENCED(mk_sign_update)(mk_signer *state, const uint8_t *piece, size_t length)
{
    signer *own = (signer *)(void *)state;
    mk_view *view = own->job.view;
    MK_FENCE();

    if (own->reading != FIRST_READING && own->reading != SECOND_READING)
        return close_signer(own);
    view->input = piece;
    view->length = length;
    mk_note_input(view);
    /* Each challenge has its own test, so that no skip keeps a piece from both. */
    mk_read_message(view, own->reading == SECOND_READING ? own->challenge + MK_FIRST : NULL,
                    &own->nonce,
                    MK_CHECKED && own->reading == SECOND_READING ? own->challenge + MK_SECOND : NULL);
    mk_check_input(view);
    mk_wipe_stack(HASHING_STACK);
    return view->ok ^ MK_REFUSED;
}

int MK_FENCED(mk_sign_rewind)(mk_signer *state)
{
    signer *own = open_signer(state);
    mk_view *first = own->job.view + MK_FIRST, *second = own->job.view + MK_SECOND;
    MK_FENCE();

    if (own->reading != FIRST_READING)
        return close_signer(own);
    mk_finish_nonce(first, &own->nonce);
    mk_commit(&own->job);
    mk_start_nonce(second, &own->nonce);
    mk_start_challenge(first, own->challenge + MK_FIRST);
    if (MK_CHECKED)
        mk_start_challenge(second, own->challenge + MK_SECOND);
    own->reading = SECOND_READING;
    mk_wipe_stack(PIECES_STACK);
    return first->ok ^ MK_REFUSED;
}

#if !MK_CHECKED
/* With one view, this tests that both readings gave the same nonce. It is never inlined, or a
 * compiler might leave the nonce in the public function's frame, which no wipe reaches. */
static MK_NOINLINE void compare_nonces(mk_view *view, mk_shake *nonce)
{
    mk_copy(view->point, view->scalar, MK_SCALAR_BYTES);
    mk_finish_nonce(view, nonce);
    view->ok &= mk_equal(view->point, view->scalar, MK_SCALAR_BYTES);
}
#endif

int MK_FENCED(mk_sign_final)(mk_signer *state, uint8_t signature[MK_SIGNATURE_BYTES])
{
    signer *own = (signer *)(void *)state;
    mk_view *first = own->job.view + MK_FIRST, *second = own->job.view + MK_SECOND;
    /* A skip in any call below can shift the register that holds `own`. Both sponges would then be
     * misplaced alike, and the last clearing could reach the signature. */
    signer *volatile given = own;
    mk_shake *volatile challenge[MK_VIEWS];
    challenge[MK_FIRST] = own->challenge + MK_FIRST;
    challenge[MK_SECOND] = own->challenge + MK_SECOND;
    MK_KEEP_OUTPUT(own->job, signature, MK_SIGNATURE_BYTES, first->point, second->point);
    MK_FENCE();

    if (open_signer(state)->reading != SECOND_READING) {
        mk_clear(first->out, MK_SIGNATURE_BYTES);
        return close_signer(own);
    }
    first->length = 0; /* mk_release tests the checksum, and the last piece may be gone */
#if MK_CHECKED
    /* The two views' signatures agree only if their nonces do. */
    mk_finish_nonce(second, &own->nonce);
    mk_check_echo(&own->job);
    mk_respond(second, mk_shake_finish(challenge[MK_SECOND]));
#else
    compare_nonces(first, &own->nonce);
#endif
    mk_respond(first, mk_shake_finish(challenge[MK_FIRST]));
    int verdict = mk_deliver(&own->job);
    if (given == own)
        mk_forget(own, sizeof *state);
    else
        verdict |= MK_REFUSED;
    mk_wipe_stack(PIECES_STACK);
    return verdict - MK_BOTH_MARKS;
}
