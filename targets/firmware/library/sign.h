/* The steps of making a key and of signing that the two schemes share. checks.h explains the views.
 *
 * A public function keeps an mk_signing in its frame, and calls the steps in turn. A step that finds
 * something wrong clears `ok`, and the work goes on in the same time. A sponge and the slots are the
 * large things on the stack. Each lives in a step that is never inlined, so that the two are never
 * there at once. */
#ifndef MK_SIGN_H
#define MK_SIGN_H

#include "base.h"
#include "key.h"
#include "shake.h"

/* One view of the caller's arguments. */
typedef struct {
    void *out;
    const uint8_t *input; /* the message, or the secret that a key is made from */
    size_t length;
    mk_hidden_key key;
} mk_request;

/* What one view computes. The signature finally takes the place of both fields. */
typedef struct {
    uint8_t point[MK_PUBLIC_BYTES];  /* R, or the public key */
    uint8_t scalar[MK_SCALAR_BYTES]; /* the nonce r, or the key's scalar */
} mk_view;

typedef struct {
    volatile mk_request request[MK_VIEWS];
    unsigned checksum; /* of the input */
    uint8_t scheme, ok;
    mk_witness witness;
    mk_view view[MK_VIEWS];
} __attribute__((may_alias)) mk_signing;

#define MK_KEEP_REQUEST(job, result, bytes, size, stored)                      \
    (MK_KEEP((job).request, out, result), MK_KEEP((job).request, input, bytes), \
     MK_KEEP((job).request, length, size), MK_KEEP((job).request, key, MK_HIDE(stored)))

/* The stack that the arrays of the steps take. */
#define MK_HASH_STACK                                                                   \
    MK_MAX(MK_VIEWS * sizeof(mk_shake) + MK_MAX(sizeof(mk_key), MK_KECCAK_STACK), \
           sizeof(mk_shake) + sizeof(mk_key) + MK_SPLIT_STACK)
#define MK_COMMIT_STACK (MK_MULTIPLY_BASE_SLOTS * sizeof(mk_fe) + MK_BASE_STACK)
#define MK_KEYGEN_STACK MK_MAX(sizeof(mk_shake) + MK_KECCAK_STACK, MK_COMMIT_STACK)
#define MK_SIGN_STACK MK_MAX(MK_HASH_STACK, MK_COMMIT_STACK)

/* The first step of every job. */
void mk_begin(mk_signing *job, uint8_t scheme);

/* Notes the input's checksum, and later tests it. A skip can misdirect a write into the input, and
 * both views might then agree on what it has become. */
void mk_note_input(mk_signing *job);
void mk_check_input(mk_signing *job);

/* --- Making a key --- */

/* Hashes a view's secret into `copy`. It refuses a secret that is labelled for the other scheme. */
void mk_expand(mk_signing *job, uint8_t view, mk_key_copy *copy);

/* Gives `copy` the view's point as its public key, and seals it. */
void mk_complete_key(mk_signing *job, uint8_t view, mk_key_copy *copy);

/* --- Signing: r = H(prefix || M) mod N, R = [r]P, h = H(R || Q || M), and then the response --- */

void mk_start_nonce(mk_signing *job, uint8_t view, mk_shake *shake);

/* The view's scalar becomes the hash, mod N. */
void mk_finish_nonce(mk_signing *job, uint8_t view, mk_shake *shake);

/* Both of those, for the first view, around its message. */
void mk_nonce(mk_signing *job);

/* muKummer's R: each view's point becomes [m]P, where m is the first view's scalar. */
void mk_commit(mk_signing *job);

/* Tests that the multiplication was by the second view's scalar too. */
void mk_check_echo(mk_signing *job);

void mk_start_challenge(mk_signing *job, uint8_t view, mk_shake *shake);

/* Starts a view's challenge, and absorbs its message. The second view finds its nonce meanwhile. */
void mk_challenge(mk_signing *job, uint8_t view, mk_shake *shake);

/* Gives shares that add up to the key's scalar, mod N. */
void mk_load_scalar(mk_signing *job, uint8_t view, uint8_t share[MK_SHARES][MK_SCALAR_BYTES]);

/* muKummer's signature (s, h), where s = r - 16 h d' mod N, takes the place of the view. */
void mk_respond(mk_signing *job, uint8_t view, const uint8_t h[MK_CHALLENGE_BYTES]);

/* Messages are copied in chunks of this size wherever two hashes must get the same bytes. */
#define MK_CHUNK_BYTES (16 * sizeof(mk_limb))

/* --- Giving the result out --- */

/* Copies the first view's result out if all is well and the second's is the same, or else zeros. */
int mk_release(mk_signing *job, const void *first, const void *second, size_t size);

/* Clears the output unless it equals the second result, as it would not after a skip in mk_release. */
int mk_confirm(mk_signing *job, const void *second, size_t size);

/* Both of those, with their verdict. It is inline, since one call could be skipped. */
MK_INLINE int mk_deliver(mk_signing *job, const void *first, const void *second, size_t size)
{
    int released = mk_release(job, first, second, size);
    return (released | (MK_CHECKED ? mk_confirm(job, second, size) : MK_SECOND_MARK)) ^ MK_BOTH_MARKS;
}

#endif
