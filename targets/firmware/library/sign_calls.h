/* One scheme's public functions for keys and signing, as sequences of the steps of sign.h.
 *
 * The file that includes this defines SCHEME(name), which makes one of its names, SCHEME_ID and
 * SIGNATURE_BYTES. It also has the three steps SCHEME(derive_scalar), SCHEME(commit) and
 * SCHEME(answer). */

/* A wrong public key would be as bad as a wrong signature: one message that is signed under two
 * public keys gives the secret away. */
int MK_FENCED(SCHEME(keygen))(SCHEME(key) *key, const uint8_t secret[MK_SECRET_BYTES])
{
    struct {
        mk_signing job;
        mk_new_key made[MK_VIEWS];
    } MK_ALIGNED_AS(mk_signing) own;
    mk_view *first = own.job.view + MK_FIRST, *second = own.job.view + MK_SECOND;
    MK_KEEP(own.job.view, input, secret);
    MK_KEEP_OUTPUT(own.job, key, sizeof *key, own.made + MK_FIRST, own.made + MK_SECOND);
    MK_KEEP(own.job.view, length, MK_SECRET_BYTES);
    MK_FENCE();

    mk_begin(&own.job, SCHEME_ID);
    SCHEME(derive_scalar)(first, own.made + MK_FIRST);
    SCHEME(commit)(&own.job);
    mk_key_complete(own.made + MK_FIRST, first->point, SCHEME_ID);
    if (MK_CHECKED) {
        SCHEME(derive_scalar)(second, own.made + MK_SECOND);
        mk_check_echo(&own.job);
        mk_key_complete(own.made + MK_SECOND, second->point, SCHEME_ID);
    }
    int verdict = mk_deliver(&own.job);
    mk_forget(&own, sizeof own);
    mk_wipe_stack(MK_SIGN_STACK(1));
    return verdict - MK_BOTH_MARKS;
}

int MK_FENCED(SCHEME(sign))(uint8_t signature[SIGNATURE_BYTES], const SCHEME(key) *key,
                            const uint8_t *message, size_t length)
{
    mk_signing job;
    mk_view *first = job.view + MK_FIRST, *second = job.view + MK_SECOND;
    MK_KEEP(job.view, input, message);
    MK_KEEP(job.view, length, length);
    MK_KEEP(job.view, key, MK_HIDE(key));
    MK_KEEP_OUTPUT(job, signature, SIGNATURE_BYTES, first->point, second->point);
    MK_FENCE();

    mk_begin(&job, SCHEME_ID);
    mk_draw_noise(&job);
    mk_nonce(first, NULL);
    SCHEME(commit)(&job);
    if (MK_CHECKED)
        SCHEME(answer)(second, &job);
    SCHEME(answer)(first, NULL);
    int verdict = mk_deliver(&job);
    mk_forget(&job, sizeof job);
    mk_wipe_stack(MK_SIGN_STACK(MK_VIEWS));
    return verdict - MK_BOTH_MARKS;
}

/* An old key has no check, so a trial signature shows whether its two halves belong together. */
int SCHEME(key_upgrade)(SCHEME(key) *key, const uint8_t old[MK_OLD_KEY_BYTES])
{
    struct {
        uint8_t trial[SIGNATURE_BYTES];
        union {
            mk_new_key made;
            SCHEME(key) key;
        } MK_ALIGNED_AS(mk_new_key) found;
    } MK_ALIGNED_AS(mk_new_key) own;
    const uint8_t *public_key = old + sizeof key->expanded;

    mk_copy(&own.found, old, sizeof key->expanded);
    mk_key_complete(&own.found.made, public_key, SCHEME_ID);
    uint8_t is_refused = (mk_old_key_has_secret(old) && SCHEME(keygen)(&own.found.key, old)) ||
                         SCHEME(sign)(own.trial, &own.found.key, old, 0) ||
                         SCHEME(verify)(public_key, old, 0, own.trial);
    if (!is_refused)
        mk_copy(key, &own.found, sizeof *key);
    mk_forget(&own, sizeof own);
    mk_wipe_stack(0);
    return is_refused;
}
