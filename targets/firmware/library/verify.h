/* The steps of verifying that the two schemes and prepared keys share. checks.h explains the views.
 *
 * A muKummer signature (s, h) is valid if h = H(T || Q || M), where T = [s]P + [h]Q. T does not
 * depend on the message M, so all the work on the curve comes first, and M is hashed as it arrives.
 *
 * A forger needs a T that does not depend on all of h, or another Q, or a message that is hashed as
 * another would be. A wrong [s]P gives none of these, so nothing echoes that multiplication.
 */
#ifndef MK_VERIFY_H
#define MK_VERIFY_H

#include "shake.h"

/* One view of the caller's key and signature. */
typedef struct {
    const uint8_t *public_key, *signature;
} mk_inputs;

typedef struct {
    volatile mk_piece message[MK_VIEWS];
    volatile mk_inputs inputs[MK_VIEWS];
    uint8_t T[MK_VIEWS][MK_PUBLIC_BYTES];
} mk_claim;

/* The views of T differ until they are computed, so that they never agree on what the stack
 * held. */
#define MK_KEEP_INPUTS(claim, key, bytes)                                                   \
    (MK_KEEP((claim).inputs, public_key, key), MK_KEEP((claim).inputs, signature, bytes), \
     (claim).T[MK_FIRST][0] = 0, (claim).T[MK_SECOND][0] = 1)

/* Finds T for each view, in variable time. It returns 1 unless the signature or the key is refused,
 * and in that case the views of T differ. */
uint8_t mk_recommit_var(mk_claim *claim);

/* Starts the message's sponge on T || Q, and opens it if the views agree. */
void mk_open_challenge(mk_claim *claim);

/* The rest of mk_verify_init, for the mk_verifier whose sponge the claim names. */
int mk_verify_start(mk_claim *claim, uint8_t has_T);

/* Closes the sponge of an mk_verifier, and compares its digest with h. The result has both of
 * checks.h's marks on it. */
int mk_verify_conclude(volatile mk_piece *message);

/* The rest of mk_verify. It returns both of checks.h's marks, for the caller to take off. */
int mk_verify_message(mk_claim *claim, uint8_t has_T);

#endif
