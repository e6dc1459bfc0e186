/* One scheme's public functions for keys and signing, as sequences of the steps of sign.h.
 *
 * The file that includes this defines SCHEME(name), which makes one of its names, SCHEME_ID and
 * SIGNATURE_BYTES. It also has the three steps SCHEME(derive_scalar), SCHEME(commit) and
 * SCHEME(answer). */

/* A wrong public key would be as bad as a wrong signature: one message that is signed under two
 * public keys gives the secret away. */
int MK_FENCED(SCHEME(keygen))(SCHEME(key) *key, const uint8_t secret[MK_SECRET_BYTES])
{
    mk_signing job;
    mk_key_copy copy[MK_VIEWS];
    MK_KEEP_REQUEST(job, key, secret, MK_SECRET_BYTES, NULL);
    MK_FENCE();

    mk_begin(&job, SCHEME_ID);
    mk_note_input(&job);
    SCHEME(derive_scalar)(&job, MK_FIRST, copy + MK_FIRST);
    SCHEME(commit)(&job);
    mk_complete_key(&job, MK_FIRST, copy + MK_FIRST);
    if (MK_CHECKED) {
        SCHEME(derive_scalar)(&job, MK_SECOND, copy + MK_SECOND);
        mk_check_echo(&job);
        mk_complete_key(&job, MK_SECOND, copy + MK_SECOND);
    }
    mk_check_input(&job);
    int status = mk_deliver(&job, copy + MK_FIRST, copy + MK_SECOND, sizeof *key);
    mk_forget(copy, sizeof copy);
    mk_forget(&job, sizeof job);
    mk_wipe_stack(MK_KEYGEN_STACK);
    return status;
}

int MK_FENCED(SCHEME(sign))(uint8_t signature[SIGNATURE_BYTES], const SCHEME(key) *key,
                            const uint8_t *message, size_t length)
{
    mk_signing job;
    MK_KEEP_REQUEST(job, signature, message, length, key);
    MK_FENCE();

    mk_begin(&job, SCHEME_ID);
    mk_note_input(&job);
    mk_nonce(&job);
    SCHEME(commit)(&job);
    if (MK_CHECKED)
        SCHEME(answer)(&job, MK_SECOND);
    SCHEME(answer)(&job, MK_FIRST);
    mk_check_input(&job);
    int status = mk_deliver(&job, job.view + MK_FIRST, job.view + MK_SECOND, SIGNATURE_BYTES);
    mk_forget(&job, sizeof job);
    mk_wipe_stack(MK_SIGN_STACK);
    return status;
}

/* An old key has no check, so a trial signature shows whether its two halves belong together. */
static MK_NOINLINE uint8_t SCHEME(try_old_key)(SCHEME(key) *key, const uint8_t *old)
{
    union {
        mk_key_copy copy;
        SCHEME(key) key;
    } found;
    uint8_t trial[SIGNATURE_BYTES];
    int status = MK_OK;

    if (mk_key_read_old(&found.copy, old, SCHEME_ID))
        status = SCHEME(keygen)(&found.key, old);
    status |= SCHEME(sign)(trial, &found.key, NULL, 0);
    status |= SCHEME(verify)(old + sizeof key->expanded, NULL, 0, trial);
    if (status == MK_OK)
        mk_copy(key, &found.key, sizeof *key);
    return status == MK_OK;
}

int SCHEME(key_upgrade)(SCHEME(key) *key, const uint8_t old[MK_OLD_KEY_BYTES])
{
    uint8_t ok = SCHEME(try_old_key)(key, old);
    mk_wipe_stack(sizeof *key + SIGNATURE_BYTES);
    return ok ^ MK_REFUSED;
}
