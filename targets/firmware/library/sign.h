/* The steps of making a key and of signing that the two schemes share. checks.h explains the views.
 *
 * A public function keeps an mk_signing in its frame, and calls the steps in turn. A step that
 * finds something wrong clears a view's `ok`, and the work goes on in the same time. The sponges
 * and the slots are the large things on the stack. Each lives in a step that is never inlined, so
 * that they are never there at once. */
#ifndef MK_SIGN_H
#define MK_SIGN_H

#include "base.h"
#include "key.h"
#include "shake.h"

/* A copy of the caller's arguments, and what is computed from it. */
typedef struct {
    void *volatile out;
    const uint8_t *volatile input; /* the message, or the secret that a key is made from */
    volatile size_t length;
    volatile mk_hidden_key key;
    unsigned checksum;     /* of the input */
    volatile uint8_t size; /* of the output */
    uint8_t scheme, ok;
    const void *volatile result; /* what this view would give out */
    /* The signature finally takes the place of these two. */
    uint8_t point[MK_PUBLIC_BYTES] MK_ALIGNED_AS(mk_limb); /* R, or the public key */
    uint8_t scalar[MK_SCALAR_BYTES]; /* the nonce r, or the key's scalar */
#ifdef MK_COUNTERMEASURES
    mk_hedge hedge;
#endif
} __attribute__((may_alias)) MK_ALIGNED_AS(mk_limb) mk_view;

typedef struct {
    mk_view view[MK_VIEWS];
    mk_witness witness;
} __attribute__((may_alias)) MK_ALIGNED_AS(mk_limb) mk_signing;

/* Stores where the output goes, and where each view's result will lie. If those two addresses were
 * found from one register later on, a skip could shift both onto the nonce. The second view has the
 * complement of the size, so that the two sizes do not come from one register. */
#define MK_KEEP_OUTPUT(job, output, bytes, first, second)                          \
    (MK_KEEP((job).view, out, output), (job).view[MK_SECOND].size = 0xff - (bytes), \
     (job).view[MK_FIRST].size = (bytes), (job).view[MK_SECOND].result = (second),  \
     (job).view[MK_FIRST].result = (first))

/* Messages are copied in chunks of this size wherever two hashes must get the same bytes. */
#define MK_CHUNK_BYTES (16 * sizeof(mk_limb))

/* The stack that the arrays of the steps take. */
#define MK_SPONGES_STACK(count) \
    ((count) * sizeof(mk_shake) + MK_MAX(MK_KECCAK_STACK, MK_CHUNK_BYTES))
#define MK_COMMIT_STACK (MK_MULTIPLY_BASE_SLOTS * sizeof(mk_fe) + MK_BASE_STACK)
#define MK_RESPOND_STACK (sizeof(mk_shake) + MK_SHARES_STACK)
#define MK_SIGN_STACK(sponges) \
    MK_MAX(MK_MAX(MK_SPONGES_STACK(sponges), MK_RESPOND_STACK), MK_COMMIT_STACK)

/* The first step of every job. It ends with mk_note_input. */
void mk_begin(mk_signing *job, uint8_t scheme);

/* Notes the input's checksum, and later tests it. A skip can misdirect a write into the input, and
 * both views might then agree on what it has become. */
void mk_note_input(mk_view *view);
void mk_check_input(mk_view *view);

/* Hashes the view's secret into a new key. It refuses a secret that is labelled for the other
 * scheme. */
void mk_expand(mk_view *view, mk_new_key *made);

/* muKummer's R or public key: each view's point becomes [m]P, where m is the first view's
 * scalar. */
void mk_commit(mk_signing *job);

/* Tests that the multiplication was by the second view's scalar too. */
void mk_check_echo(mk_signing *job);

/* --- Signing: r = H(prefix || M) mod N, R = [r]P, h = H(R || Q || M), and then the response --- */

/* With MK_COUNTERMEASURES, gives both views the same random bytes for their nonce. */
void mk_draw_noise(mk_signing *job);

void mk_start_nonce(mk_view *view, mk_shake *nonce);

void mk_start_challenge(mk_view *view, mk_shake *challenge);

/* Gives the very same bytes of the view's message to each of these sponges that is not NULL, even
 * if the caller's buffer changes meanwhile. The nonce comes between the two challenges, so that
 * whatever a skip does to both of those, it does to the nonce too. */
void mk_read_message(mk_view *view, mk_shake *challenge, mk_shake *nonce, mk_shake *other_challenge);

/* The view's scalar becomes the hash, mod N. */
void mk_finish_nonce(mk_view *view, mk_shake *nonce);

/* Finds the view's nonce from its whole message, which also goes into `challenge` if that is given.
 * So the views have the same nonce only if that challenge is for the message that the nonce is
 * for. */
void mk_nonce(mk_view *view, mk_shake *challenge);

/* Returns the digest of the view's challenge. The second view finds its nonce meanwhile, and the
 * job is given only for that view. */
const uint8_t *mk_challenge(mk_view *view, mk_shake *challenge, mk_signing *job);

/* Gives shares that add up to the key's scalar, mod N. */
void mk_load_scalar(mk_view *view, mk_shares *shares);

/* muKummer's signature (s, h), where s = r - 16 h d' mod N, takes the place of R and r. */
void mk_respond(mk_view *view, const uint8_t h[MK_CHALLENGE_BYTES]);

/* --- Giving the result out. Each step returns MK_OK or MK_REFUSED, with its mark. --- */

/* Copies the first view's result out if all is well and the second's is the same, or else zeros. */
int mk_release(mk_signing *job);

/* Clears the output unless it equals the second result, as it would not after a skip in
 * mk_release. */
int mk_confirm(mk_signing *job);

/* Both of those, with both marks. It is inline, since one call could be skipped. */
MK_INLINE int mk_deliver(mk_signing *job)
{
    int released = mk_release(job);
    return released | (MK_CHECKED ? mk_confirm(job) : MK_SECOND_MARK);
}

#endif
