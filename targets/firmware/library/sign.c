/* muKummer's key generation and signing (section 2.1 of the paper), from the steps of sign.h. */
#include "sign.h"

static MK_NOINLINE void mk_derive_scalar(mk_view *view, mk_new_key *made)
{
    mk_expand(view, made);
    mk_scalar_times_cofactor(view->scalar, made->key.expanded + 4 * MK_KEY_SCALAR);
}

MK_NOINLINE void mk_commit(mk_signing *job)
{
    mk_fe slot[MK_MULTIPLY_BASE_SLOTS];
    mk_view *first = job->view + MK_FIRST;
    first->ok &= mk_multiply_base(slot, first->scalar, &job->witness);
    first->ok &= mk_encode_views(first->point, job->view[MK_SECOND].point, slot);
}

MK_NOINLINE void mk_respond(mk_view *view, const uint8_t h[MK_CHALLENGE_BYTES])
{
    mk_shares shares;
    mk_load_scalar(view, &shares);
    for (uint8_t i = 0; i < MK_SHARES; i++)
        mk_scalar_response(view->point, i ? view->point : view->scalar, h, shares.share[i]);
    mk_copy(view->scalar, h, MK_CHALLENGE_BYTES);
}

static MK_NOINLINE void mk_answer(mk_view *view, mk_signing *job)
{
    mk_shake challenge;
    mk_respond(view, mk_challenge(view, &challenge, job));
}

#define SCHEME(name) mk_##name
#define SCHEME_ID MK_MUKUMMER
#define SIGNATURE_BYTES MK_SIGNATURE_BYTES
#include "sign_calls.h"
#undef SCHEME
#undef SCHEME_ID
#undef SIGNATURE_BYTES
