/* Signing a message in pieces, from the steps of sign.h. The first reading gives the nonce. The
 * second gives each view's challenge, and the nonce again: a signature comes out only if the two
 * nonces agree. */
#include "sign.h"

/* What an mk_signer holds. */
typedef struct {
    mk_signing job;
    mk_key_copy key;
    volatile uint8_t reading;
    mk_shake nonce, challenge[MK_VIEWS];
} __attribute__((may_alias)) signer;

typedef char signer_fits[sizeof(signer) <= sizeof(mk_signer) ? 1 : -1];

/* Neither value is zero, so cleared memory is a refusal. */
enum { FIRST_READING = 0x5a, SECOND_READING = 0xc3 };

#define SIGNER(state) ((signer *)(void *)(state))

/* The caller may move a state between calls, so each call finds the key afresh. */
static MK_NOINLINE void find_key(signer *own)
{
    MK_KEEP(own->job.request, key, MK_HIDE(&own->key));
}

static int close_signer(mk_signer *state)
{
    mk_forget(state, sizeof *state);
    return MK_REFUSED;
}

static MK_NOINLINE void begin_first_reading(signer *own, mk_hidden_key key)
{
    mk_begin(&own->job, MK_MUKUMMER);
    own->job.ok &= mk_key_load(&own->key, key, MK_MUKUMMER);
    find_key(own);
    mk_start_nonce(&own->job, MK_FIRST, &own->nonce);
    own->reading = FIRST_READING;
}

int MK_FENCED(mk_sign_init)(mk_signer *state, const mk_key *key)
{
    volatile mk_hidden_key hidden = MK_HIDE(key);
    MK_FENCE();
    SIGNER(state)->reading = 0;
    begin_first_reading(SIGNER(state), hidden);
    mk_wipe_stack(MK_HASH_STACK);
    return SIGNER(state)->job.ok ^ MK_REFUSED;
}

/* Every hash gets the same bytes, even if the caller's buffer changes. The nonce comes between the
 * two challenges, so that whatever a skip does to both of those, it does to the nonce too. */
static MK_NOINLINE void absorb_piece(signer *own)
{
    mk_limb chunk[MK_CHUNK_BYTES / sizeof(mk_limb)];
    const uint8_t *bytes = own->job.request[MK_FIRST].input;
    for (size_t size, left = own->job.request[MK_FIRST].length; left; bytes += size, left -= size) {
        size = left < sizeof chunk ? left : sizeof chunk;
        mk_copy(chunk, bytes, size);
        if (own->reading == SECOND_READING)
            mk_shake_absorb(own->challenge + MK_FIRST, (const uint8_t *)chunk, size);
        mk_shake_absorb(&own->nonce, (const uint8_t *)chunk, size);
        if (MK_CHECKED && own->reading == SECOND_READING)
            mk_shake_absorb(own->challenge + MK_SECOND, (const uint8_t *)chunk, size);
    }
}

int MK_FENCED(mk_sign_update)(mk_signer *state, const uint8_t *piece, size_t length)
{
    signer *own = SIGNER(state);
    MK_KEEP(own->job.request, input, piece);
    MK_KEEP(own->job.request, length, length);
    MK_FENCE();

    if (own->reading != FIRST_READING && own->reading != SECOND_READING)
        return close_signer(state);
    mk_note_input(&own->job);
    absorb_piece(own);
    mk_check_input(&own->job);
    mk_wipe_stack(MK_CHUNK_BYTES + MK_KECCAK_STACK);
    return own->job.ok ^ MK_REFUSED;
}

int MK_FENCED(mk_sign_rewind)(mk_signer *state)
{
    signer *own = SIGNER(state);
    MK_FENCE();

    if (own->reading != FIRST_READING)
        return close_signer(state);
    find_key(own);
    mk_finish_nonce(&own->job, MK_FIRST, &own->nonce);
    mk_commit(&own->job);
    mk_start_nonce(&own->job, MK_SECOND, &own->nonce);
    mk_start_challenge(&own->job, MK_FIRST, own->challenge + MK_FIRST);
    if (MK_CHECKED)
        mk_start_challenge(&own->job, MK_SECOND, own->challenge + MK_SECOND);
    own->reading = SECOND_READING;
    mk_wipe_stack(MK_SIGN_STACK);
    return own->job.ok ^ MK_REFUSED;
}

static MK_NOINLINE void compare_nonces(signer *own)
{
    uint8_t first[MK_SCALAR_BYTES];
    mk_copy(first, own->job.view[MK_FIRST].scalar, sizeof first);
    mk_finish_nonce(&own->job, MK_SECOND, &own->nonce);
    own->job.ok &= mk_equal(first, own->job.view[MK_SECOND].scalar, sizeof first);
}

int MK_FENCED(mk_sign_final)(mk_signer *state, uint8_t signature[MK_SIGNATURE_BYTES])
{
    signer *own = SIGNER(state);
    mk_signing *job = &own->job;
    MK_KEEP(job->request, out, signature);
    MK_FENCE();

    if (own->reading != SECOND_READING) {
        mk_clear(signature, MK_SIGNATURE_BYTES);
        return close_signer(state);
    }
    find_key(own);
    compare_nonces(own);
    if (MK_CHECKED) {
        mk_check_echo(job);
        mk_respond(job, MK_SECOND, mk_shake_finish(own->challenge + MK_SECOND));
    }
    mk_respond(job, MK_FIRST, mk_shake_finish(own->challenge + MK_FIRST));
    int status = mk_deliver(job, job->view + MK_FIRST, job->view + MK_SECOND, MK_SIGNATURE_BYTES);
    mk_forget(state, sizeof *state);
    mk_wipe_stack(MK_HASH_STACK);
    return status;
}
