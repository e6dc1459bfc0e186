/* qDSA's key generation and signing, from the steps of sign.h. */
#include "../sign.h"
#include "qdsa.h"

static MK_NOINLINE void mk_qdsa_derive_scalar(mk_view *view, mk_new_key *made)
{
    mk_expand(view, made);
    mk_scalar_reduce(view->scalar, made->key.expanded + 4 * MK_KEY_SCALAR);
}

static MK_NOINLINE void compress_copy(uint8_t *point, mk_fe *slot)
{
    mk_copy(slot + 4, slot, 4 * sizeof(mk_fe));
    mk_copy(point, mk_qdsa_compress(slot + 4), MK_QDSA_POINT_BYTES);
}

/* The test lies between the two encodings, so a point that is spoilt after it spoils only one. */
static MK_NOINLINE void mk_qdsa_commit(mk_signing *job)
{
    mk_fe slot[MK_MAX(MK_KUMMER_BASE_SLOTS,
                      MK_MAX(4 + MK_QDSA_COMPRESS_SLOTS, MK_QDSA_IS_ON_SURFACE_SLOTS))];
    uint8_t ok = mk_kummer_base(slot, job->view[MK_FIRST].scalar, &job->witness);
    compress_copy(job->view[MK_FIRST].point, slot);
    if (MK_CHECKS_POINTS)
        ok &= mk_run(slot, mk_formula_qdsa_is_on_surface, 0);
    if (MK_CHECKED) {
        /* The identity is on the surface too. A ladder whose result is lost leaves it, and so does
         * the projection of a comb's point if a skip clears one coordinate. */
        ok &= mk_run(slot, mk_formula_qdsa_has_large_order, 0);
        compress_copy(job->view[MK_SECOND].point, slot);
    }
    job->view[MK_FIRST].ok &= ok;
}

/* The view's nonce becomes s = r - h d, so that the view holds R and then s. */
static MK_NOINLINE void qdsa_respond(mk_view *view, const uint8_t *minus_h)
{
    mk_shares shares;
    mk_load_scalar(view, &shares);
    for (uint8_t i = 0; i < MK_SHARES; i++)
        mk_scalar_add_product(view->scalar, minus_h, shares.share[i]);
}

static MK_NOINLINE void mk_qdsa_answer(mk_view *view, mk_signing *job)
{
    mk_shake challenge;
    mk_qdsa_reduce_challenge(challenge.state.byte, mk_challenge(view, &challenge, job), MK_ODD);
    qdsa_respond(view, challenge.state.byte);
}

#define SCHEME(name) mk_qdsa_##name
#define SCHEME_ID MK_QDSA
#define SIGNATURE_BYTES MK_QDSA_SIGNATURE_BYTES
#include "../sign_calls.h"
#undef SCHEME
#undef SCHEME_ID
#undef SIGNATURE_BYTES
