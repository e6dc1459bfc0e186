/* The steps of sign.h that do not depend on the scheme. */
#include "sign.h"

MK_NOINLINE void mk_begin(mk_signing *job, uint8_t scheme)
{
    job->scheme = scheme;
    job->ok = 1;
    /* The views differ until they are computed, so that they never agree on what the stack held. */
    job->view[MK_FIRST].point[0] = 0;
    job->view[MK_SECOND].point[0] = 1;
}

/* The sum is no hash, but it notices a stray write that changes one byte, or clears some. The
 * function is fenced, or the next one could take a sum that the sender chose for a pointer. */
static unsigned MK_FENCED(sum_of_input)(const volatile mk_request *request)
{
    const uint8_t *bytes = request->input;
    unsigned sum = 0;
    MK_FENCE();
    for (size_t left = request->length; left; left--)
        sum += *bytes++;
    return sum;
}

void mk_note_input(mk_signing *job)
{
    if (MK_CHECKED)
        job->checksum = sum_of_input(job->request + MK_FIRST);
}

void mk_check_input(mk_signing *job)
{
    if (MK_CHECKED) {
        job->checksum ^= sum_of_input(job->request + MK_SECOND);
        job->ok &= mk_is_zero(&job->checksum, sizeof job->checksum);
    }
}

MK_NOINLINE void mk_expand(mk_signing *job, uint8_t view, mk_key_copy *copy)
{
    mk_shake shake;
    job->ok &= mk_is_labelled(job->request[view].input, job->scheme ^ (MK_MUKUMMER | MK_QDSA)) ^ 1;
    mk_shake_start(&shake);
    mk_shake_absorb(&shake, job->request[view].input, MK_SECRET_BYTES);
    mk_copy(copy->key.expanded, mk_shake_finish(&shake), MK_DIGEST_BYTES);
}

MK_NOINLINE void mk_complete_key(mk_signing *job, uint8_t view, mk_key_copy *copy)
{
    mk_copy(copy->key.public_key, job->view[view].point, MK_PUBLIC_BYTES);
    mk_key_seal(copy, job->scheme);
}

/* Every step tests the very copy that it uses, so a bit that reads wrongly only at times is caught. */
static void load_key(mk_signing *job, uint8_t view, mk_key_copy *copy)
{
    uint8_t is_intact = mk_key_load(copy, job->request[view].key, job->scheme);
    job->ok &= is_intact;
}

MK_NOINLINE void mk_start_nonce(mk_signing *job, uint8_t view, mk_shake *shake)
{
    mk_key_copy copy;
    load_key(job, view, &copy);
    mk_shake_start(shake);
    mk_shake_absorb(shake, copy.key.expanded, MK_PREFIX_BYTES);
}

MK_NOINLINE void mk_finish_nonce(mk_signing *job, uint8_t view, mk_shake *shake)
{
    mk_scalar_reduce_wide(job->view[view].scalar, mk_shake_finish(shake));
}

MK_NOINLINE void mk_nonce(mk_signing *job)
{
    mk_shake shake;
    mk_start_nonce(job, MK_FIRST, &shake);
    mk_shake_absorb(&shake, job->request[MK_FIRST].input, job->request[MK_FIRST].length);
    mk_finish_nonce(job, MK_FIRST, &shake);
}

void mk_check_echo(mk_signing *job)
{
    uint8_t is_echo = mk_is_witness_of(&job->witness, job->view[MK_SECOND].scalar);
    job->ok &= is_echo;
}

MK_NOINLINE void mk_start_challenge(mk_signing *job, uint8_t view, mk_shake *shake)
{
    mk_key_copy copy;
    load_key(job, view, &copy);
    mk_shake_start(shake);
    mk_shake_absorb(shake, job->view[view].point, MK_PUBLIC_BYTES);
    mk_shake_absorb(shake, copy.key.public_key, MK_PUBLIC_BYTES);
}

/* Both hashes get the very same bytes, even if the caller's buffer changes meanwhile. So the two
 * views have the same nonce only if the challenge is for the message that the nonce is for. */
static MK_NOINLINE void absorb_in_both(mk_shake *nonce, mk_shake *challenge,
                                       const volatile mk_request *request)
{
    mk_limb chunk[MK_CHUNK_BYTES / sizeof(mk_limb)];
    const uint8_t *bytes = request->input;
    for (size_t size, left = request->length; left; bytes += size, left -= size) {
        size = left < sizeof chunk ? left : sizeof chunk;
        mk_copy(chunk, bytes, size);
        mk_shake_absorb(nonce, (const uint8_t *)chunk, size);
        mk_shake_absorb(challenge, (const uint8_t *)chunk, size);
    }
}

static MK_NOINLINE void nonce_again(mk_signing *job, mk_shake *challenge)
{
    mk_shake nonce;
    mk_start_nonce(job, MK_SECOND, &nonce);
    absorb_in_both(&nonce, challenge, job->request + MK_SECOND);
    mk_finish_nonce(job, MK_SECOND, &nonce);
}

void mk_challenge(mk_signing *job, uint8_t view, mk_shake *shake)
{
    mk_start_challenge(job, view, shake);
    if (MK_CHECKED && view == MK_SECOND) {
        nonce_again(job, shake);
        mk_check_echo(job);
    } else {
        mk_shake_absorb(shake, job->request[view].input, job->request[view].length);
    }
}

MK_NOINLINE void mk_load_scalar(mk_signing *job, uint8_t view,
                                uint8_t share[MK_SHARES][MK_SCALAR_BYTES])
{
    mk_key_copy copy;
    load_key(job, view, &copy);
    uint8_t is_split = mk_split(share, copy.key.expanded + MK_PREFIX_BYTES);
    job->ok &= is_split;
}

int MK_FENCED(mk_release)(mk_signing *job, const void *first, const void *second, size_t size)
{
    MK_FENCE();
    if (MK_CHECKED)
        job->ok &= mk_equal(first, second, size);
    mk_copy_or_clear(job->request[MK_FIRST].out, first, size, job->ok);
    return MK_FIRST_MARK | (job->ok ^ MK_REFUSED);
}

/* The output is masked in place and through one pointer, so a skip here can spoil it, but cannot put
 * anything else there. The second comparison notices that. */
int MK_FENCED(mk_confirm)(mk_signing *job, const void *second, size_t size)
{
    MK_FENCE();
    uint8_t ok = job->ok & mk_equal(job->request[MK_SECOND].out, second, size);
    uint8_t *out = job->request[MK_SECOND].out, mask = (uint8_t)mk_mask(ok);
    for (uint8_t left = (uint8_t)size; left; left--)
        *out++ &= mask;
    ok &= mk_equal(job->request[MK_SECOND].out, second, size);
    return MK_SECOND_MARK | (ok ^ MK_REFUSED);
}
