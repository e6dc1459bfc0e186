/* The steps of sign.h that do not depend on the scheme. */
#include "sign.h"

/* The sum is no hash, but it notices a stray write that changes one byte, or clears some. The
 * function is fenced, or the next one could take a sum that the sender chose for a pointer. */
static unsigned MK_FENCED(sum_of_input)(const mk_view *view)
{
    const uint8_t *bytes = view->input;
    unsigned sum = 0;
    MK_FENCE();
    for (const uint8_t *end = bytes + view->length; bytes != end;)
        sum += *bytes++;
    return sum;
}

void mk_note_input(mk_view *view)
{
    if (MK_CHECKED)
        view->checksum = sum_of_input(view);
}

void mk_check_input(mk_view *view)
{
    if (MK_CHECKED) {
        view->checksum ^= sum_of_input(view);
        view->ok &= mk_is_zero(&view->checksum, sizeof view->checksum);
    }
}

/* The views' points differ until they are computed, so that they never agree on what the stack
 * held. */
void MK_FENCED(mk_begin)(mk_signing *job, uint8_t scheme)
{
    MK_FENCE();
    for (uint8_t i = 0; i < MK_VIEWS; i++) {
        mk_view *view = job->view + i;
        view->scheme = scheme;
        view->ok = 1;
        view->point[0] = i;
    }
    mk_note_input(job->view);
}

MK_NOINLINE void mk_expand(mk_view *view, mk_new_key *made)
{
    mk_shake shake;
    view->ok &= mk_is_labelled(view->input, view->scheme ^ (MK_MUKUMMER | MK_QDSA)) ^ 1;
    mk_shake_start(&shake);
    mk_shake_absorb(&shake, view->input, MK_SECRET_BYTES);
    mk_copy(made->key.expanded, mk_shake_finish(&shake), MK_DIGEST_BYTES);
}

void mk_check_echo(mk_signing *job)
{
    uint8_t is_echo = mk_is_witness_of(&job->witness, job->view[MK_SECOND].scalar);
    job->view[MK_FIRST].ok &= is_echo;
}

/* Every reading tests the very words that it gives, so a bit that reads wrongly only at times is
 * caught too. */
static MK_NOINLINE void mk_read_key(mk_view *view, void *part, uint8_t first)
{
    uint32_t difference = mk_key_sum(part, view->key, first, view->scheme);
    view->ok &= (uint8_t)((~difference & (difference - 1)) >> 31);
    if (MK_CHECKED)
        MK_PUSH_ZEROS(8); /* which clears the registers, where the key's address may still lie */
    mk_scrub();
}

void mk_draw_noise(mk_signing *job)
{
#ifdef MK_COUNTERMEASURES
    mk_view *first = job->view + MK_FIRST;
    first->ok &= mk_draw_hedge(&first->hedge);
    mk_copy(&job->view[MK_SECOND].hedge, &first->hedge, sizeof first->hedge);
#else
    (void)job;
#endif
}

MK_NOINLINE void mk_start_nonce(mk_view *view, mk_shake *nonce)
{
    mk_shake_start(nonce);
    nonce->used = 4 * MK_KEY_PART_WORDS;
    mk_read_key(view, nonce->state.byte, MK_KEY_PREFIX);
#ifdef MK_COUNTERMEASURES
    mk_hedge_nonce(nonce, &view->hedge);
#endif
}

MK_NOINLINE void mk_start_challenge(mk_view *view, mk_shake *challenge)
{
    mk_shake_start(challenge);
    challenge->used = 2 * MK_PUBLIC_BYTES;
    mk_copy(challenge->state.byte, view->point, MK_PUBLIC_BYTES);
    mk_read_key(view, challenge->state.byte + MK_PUBLIC_BYTES, MK_KEY_PUBLIC);
}

static MK_NOINLINE void absorb_if_given(mk_shake *shake, const void *bytes, uint8_t size)
{
    if (shake)
        mk_shake_absorb(shake, bytes, size);
}

MK_NOINLINE
void mk_read_message(mk_view *view, mk_shake *challenge, mk_shake *nonce, mk_shake *other_challenge)
{
    mk_limb chunk[MK_CHUNK_BYTES / sizeof(mk_limb)];
    const uint8_t *bytes = view->input;
    for (size_t left = view->length; left;) {
        uint8_t size = left < sizeof chunk ? (uint8_t)left : sizeof chunk;
        mk_copy(chunk, bytes, size);
        absorb_if_given(challenge, chunk, size);
        absorb_if_given(nonce, chunk, size);
        absorb_if_given(other_challenge, chunk, size);
        bytes += size, left -= size;
    }
}

void mk_finish_nonce(mk_view *view, mk_shake *nonce)
{
    mk_scalar_reduce_wide(view->scalar, mk_shake_finish(nonce));
}

MK_NOINLINE void mk_nonce(mk_view *view, mk_shake *challenge)
{
    mk_shake nonce;
    mk_start_nonce(view, &nonce);
    if (MK_CHECKED)
        mk_read_message(view, challenge, &nonce, NULL);
    else
        mk_shake_absorb(&nonce, view->input, view->length);
    mk_finish_nonce(view, &nonce);
}

const uint8_t *mk_challenge(mk_view *view, mk_shake *challenge, mk_signing *job)
{
    mk_start_challenge(view, challenge);
    if (MK_CHECKED && job) {
        mk_nonce(view, challenge);
        mk_check_echo(job);
    } else {
        mk_shake_absorb(challenge, view->input, view->length);
    }
    return mk_shake_finish(challenge);
}

void mk_load_scalar(mk_view *view, mk_shares *shares)
{
    mk_read_key(view, shares, MK_KEY_SCALAR);
    uint8_t is_split = mk_split(shares);
    view->ok &= is_split;
}

/* A write to a wrong place might reach the stored key. So nothing is written unless the views agree
 * on the output, and each use of its address or size reads them afresh. */
static MK_NOINLINE uint8_t agree_on_output(const mk_signing *job)
{
    const mk_view *first = job->view + MK_FIRST, *second = job->view + MK_SECOND;
    return first->out == second->out && first->size + second->size == 0xff;
}

int MK_FENCED(mk_release)(mk_signing *job)
{
    mk_view *view = job->view + MK_FIRST;
    MK_FENCE();
    mk_check_input(view);
    uint8_t ok = view->ok & job->view[MK_SECOND].ok;
    if (MK_CHECKED)
        ok &= mk_equal(view->result, job->view[MK_SECOND].result, view->size);
    if (!MK_CHECKED) {
        mk_copy_or_clear(view->out, view->result, view->size, ok);
    } else if (agree_on_output(job)) {
        /* Both views bound the loop, since secrets lie beyond the result. */
        uint8_t mask = (uint8_t)mk_mask(ok), *out = view->out;
        const uint8_t *in = view->result;
        for (uint8_t i = 0; i < view->size && i + job->view[MK_SECOND].size < 0xff; i++)
            *out++ = *in++ & mask;
    }
    return MK_FIRST_MARK | (ok ^ MK_REFUSED);
}

static MK_NOINLINE uint8_t is_output(const mk_signing *job)
{
    const mk_view *view = job->view + MK_FIRST;
    return mk_equal(view->out, job->view[MK_SECOND].result, view->size);
}

/* The output is masked in place and through one pointer, so a skip here can spoil it, but cannot
 * put anything else there. The second comparison notices that. */
int MK_FENCED(mk_confirm)(mk_signing *job)
{
    mk_view *view = job->view + MK_FIRST;
    uint8_t ok = agree_on_output(job);
    MK_FENCE();
    if (ok) {
        ok = is_output(job) & job->view[MK_SECOND].ok;
        uint8_t mask = (uint8_t)mk_mask(ok), *out = view->out;
        for (uint8_t left = view->size; left; left--)
            *out++ &= mask;
        ok &= is_output(job);
    }
    return MK_SECOND_MARK | (ok ^ MK_REFUSED);
}
