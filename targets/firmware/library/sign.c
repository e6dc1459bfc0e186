/* muKummer's key generation and signing (section 2.1 of the paper), from the steps of sign.h. */
#include "sign.h"

static MK_NOINLINE void mk_derive_scalar(mk_signing *job, uint8_t view, mk_key_copy *copy)
{
    mk_expand(job, view, copy);
    mk_scalar_times_cofactor(job->view[view].scalar, copy->key.expanded + MK_PREFIX_BYTES);
}

MK_NOINLINE void mk_commit(mk_signing *job)
{
    mk_fe slot[MK_MULTIPLY_BASE_SLOTS];
    uint8_t ok = mk_multiply_base(slot, job->view[MK_FIRST].scalar, &job->witness);
    ok &= mk_encode_views(job->view[MK_FIRST].point, job->view[MK_SECOND].point, slot);
    job->ok &= ok;
}

MK_NOINLINE void mk_respond(mk_signing *job, uint8_t view, const uint8_t h[MK_CHALLENGE_BYTES])
{
    uint8_t share[MK_SHARES][MK_SCALAR_BYTES];
    mk_view *own = job->view + view;

    mk_load_scalar(job, view, share);
    for (uint8_t i = 0; i < MK_SHARES; i++)
        mk_scalar_response(own->point, i ? own->point : own->scalar, h, share[i]);
    mk_copy(own->scalar, h, MK_CHALLENGE_BYTES);
}

static MK_NOINLINE void mk_answer(mk_signing *job, uint8_t view)
{
    mk_shake shake;
    mk_challenge(job, view, &shake);
    mk_respond(job, view, mk_shake_finish(&shake));
}

#define SCHEME(name) mk_##name
#define SCHEME_ID MK_MUKUMMER
#define SIGNATURE_BYTES MK_SIGNATURE_BYTES
#include "sign_calls.h"
#undef SCHEME
#undef SCHEME_ID
#undef SIGNATURE_BYTES
