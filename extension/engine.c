#include "engine.h"

/* The whole library is one unit, so that the field's operations are inlined into the formulas. */
#include "backend/host64/comb_ifma.c"
#include "backend/host64/compound.c"
#include "backend/host64/field.c"
#include "backend/host64/keccak.c"
#include "backend/host64/ladder.c"
#include "backend/host64/ladder_avx2.c"
#include "backend/host64/ladder_ifma.c"
#include "backend/host64/ladder_scalar.c"
#include "backend/host64/lookup.c"
#include "base_comb.c"
#undef DIGITS
#include "bytes.c"
#include "comb_tables.c"
#include "dh.c"
#include "dh_keys.c"
#include "formulas.c"
#include "group.c"
#include "interpreter.c"
#include "keccak_constants.c"
#include "key.c"
#include "prepare.c"
#include "prepared.c"
#include "qdsa/qdsa.c"
#include "qdsa/qdsa_dh.c"
#include "qdsa/qdsa_formulas.c"
#include "qdsa/qdsa_sign.c"
#include "qdsa/qdsa_verify.c"
#include "scalar.c"
#include "secrets.c"
#include "sha256.c"
#include "shake.c"
#include "sign.c"
#include "sign_steps.c"
#include "stack.c"
#include "verify.c"

int engine_expand(uint8_t *key, const engine_input *in)
{
    return mk_keygen((mk_key *)key, in[0].bytes);
}

int engine_sign(uint8_t *signature, const engine_input *in)
{
    return mk_sign(signature, (const mk_key *)in[0].bytes, in[1].bytes, in[1].size);
}

int engine_verify(uint8_t *nothing, const engine_input *in)
{
    (void)nothing;
    return mk_verify(in[0].bytes, in[1].bytes, in[1].size, in[2].bytes);
}

static void begin_with_nonce(mk_signing *job, const uint8_t *digest)
{
    mk_begin(job, MK_MUKUMMER);
    mk_scalar_reduce_wide(job->view[MK_FIRST].scalar, digest);
}

static MK_NOINLINE uint8_t commit(uint8_t *R, const uint8_t *digest)
{
    mk_signing job;
    begin_with_nonce(&job, digest);
    mk_commit(&job);
    mk_copy_or_clear(R, job.view->point, MK_PUBLIC_BYTES, job.view->ok);
    return job.view->ok;
}

static MK_NOINLINE uint8_t respond(uint8_t *signature, const mk_key *key, const uint8_t *digest,
                                   const uint8_t *h)
{
    mk_signing job;
    job.view->key = MK_HIDE(key);
    begin_with_nonce(&job, digest);
    mk_respond(job.view, h);
    mk_copy_or_clear(signature, job.view->point, MK_SIGNATURE_BYTES, job.view->ok);
    return job.view->ok;
}

/* The status of a step that has just returned. */
static inline __attribute__((always_inline)) int wiped(uint8_t ok)
{
    mk_wipe_stack(sizeof(mk_signing) + MK_SIGN_STACK(1));
    return ok ^ MK_REFUSED;
}

int engine_commit(uint8_t *R, const engine_input *in)
{
    return wiped(commit(R, in[0].bytes));
}

int engine_respond(uint8_t *signature, const engine_input *in)
{
    return wiped(respond(signature, (const mk_key *)in[0].bytes, in[1].bytes, in[2].bytes));
}

int engine_commitment(uint8_t *T, const engine_input *in)
{
    mk_claim claim;
    MK_KEEP_INPUTS(claim, in[0].bytes, in[1].bytes);
    uint8_t ok = mk_recommit_var(&claim);
    mk_copy_or_clear(T, claim.T, MK_PUBLIC_BYTES, ok);
    return ok ^ MK_REFUSED;
}

/* A table must be aligned for its limbs, as the contents of a Python bytes object are. */
int engine_prepare(uint8_t *table, const engine_input *in)
{
    return mk_prepare((uint64_t *)(void *)table, MK_PREPARED_BYTES, in[0].bytes);
}

int engine_verify_prepared(uint8_t *nothing, const engine_input *in)
{
    (void)nothing;
    return mk_verify_prepared(MK_FLASH_ADDRESS(*in[0].bytes), in[1].bytes, in[1].size, in[2].bytes);
}

int engine_dh_secret(uint8_t *secret, const engine_input *in)
{
    return mk_dh_secret(secret, in[0].bytes);
}

int engine_dh_public(uint8_t *point, const engine_input *in)
{
    return mk_dh_keygen(point, in[0].bytes);
}

int engine_dh_exchange(uint8_t *shared, const engine_input *in)
{
    return mk_dh_exchange(shared, in[0].bytes, in[1].bytes);
}

int engine_dh_derive_key(uint8_t *key, const engine_input *in)
{
    return mk_dh_derive_key(key, in[4].size, in[0].bytes, in[1].bytes, in[2].bytes, in[3].bytes,
                            in[3].size);
}

int engine_image_digest(uint8_t *digest, const engine_input *in)
{
    mk_shake shake;
    mk_shake_start(&shake);
    shake.rounds = MK_TURBOSHAKE_ROUNDS;
    mk_shake_absorb(&shake, in[0].bytes, in[0].size);
    mk_copy(digest, mk_shake_finish(&shake), ENGINE_DIGEST_BYTES);
    return MK_OK;
}

int engine_scalarmult(uint8_t *result, const engine_input *in)
{
    return mk_scalarmult(result, in[0].bytes, in[1].bytes);
}

int engine_qdsa_expand(uint8_t *key, const engine_input *in)
{
    return mk_qdsa_keygen((mk_qdsa_key *)key, in[0].bytes);
}

int engine_qdsa_sign(uint8_t *signature, const engine_input *in)
{
    return mk_qdsa_sign(signature, (const mk_qdsa_key *)in[0].bytes, in[1].bytes, in[1].size);
}

int engine_qdsa_verify(uint8_t *nothing, const engine_input *in)
{
    (void)nothing;
    return mk_qdsa_verify(in[0].bytes, in[1].bytes, in[1].size, in[2].bytes);
}

int engine_qdsa_dh_public(uint8_t *point, const engine_input *in)
{
    return mk_qdsa_dh_keygen(point, in[0].bytes);
}

int engine_qdsa_dh_exchange(uint8_t *shared, const engine_input *in)
{
    return mk_qdsa_dh_exchange(shared, in[0].bytes, in[1].bytes);
}

static MK_NOINLINE uint8_t qdsa_derive_key(uint8_t *key, const engine_input *in)
{
    derivation job = {.key = key, .length = in[4].size, .own = in[1].bytes, .peer = in[2].bytes,
                      .info = in[3].bytes, .info_length = in[3].size,
                      .point_bytes = (uint8_t)in[2].size};
    job.ok = mk_qdsa_dh_exchange(job.shared, in[0].bytes, job.peer) == MK_OK;
    extract_and_expand(&job);
    return job.ok;
}

int engine_qdsa_dh_derive_key(uint8_t *key, const engine_input *in)
{
    if (in[4].size == 0 || in[4].size > MK_MAX_DERIVED_BYTES)
        return MK_REFUSED;
    uint8_t ok = qdsa_derive_key(key, in);
    mk_wipe_stack(DERIVATION_STACK);
    return ok ^ MK_REFUSED;
}
