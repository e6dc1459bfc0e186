/* The public functions of one signature scheme in a hardened build. hardened.h explains the method.
 *
 * The file that includes this first defines SCHEME(name), which gives one of the scheme's public
 * names, and SIGNATURE_BYTES. */
#include "bytes.h"
#include "hardened.h"

#define EXPANDED(macro, name) macro(name)
#define FENCED(name) EXPANDED(MK_FENCED, SCHEME(name))
#define ONCE(name) EXPANDED(MK_ONCE, SCHEME(name))


static MK_NOINLINE int SCHEME(keygen_sealed)(SCHEME(key) *key, const uint8_t *secret)
{
    int status = ONCE(keygen)(key, secret);
    mk_seal(key->expanded, secret, key->public_key);
    mk_copy_or_clear(key, key, sizeof *key, (uint8_t)(status ^ MK_REFUSED));
    return MK_COMPUTED | status;
}

static MK_NOINLINE int SCHEME(sign_sealed)(uint8_t *signature, const SCHEME(key) *sealed, const uint8_t *message,
                                   size_t length)
{
    SCHEME(key) key;
    mk_copy(key.public_key, sealed->public_key, MK_PUBLIC_BYTES);
    int status = mk_unseal(key.expanded, sealed->expanded, key.public_key);
    status |= ONCE(sign)(signature, &key, message, length);
    mk_copy_or_clear(signature, signature, SIGNATURE_BYTES, (uint8_t)(status ^ MK_REFUSED));
    return MK_COMPUTED | status;
}

/* A wrong public key would be as bad as a wrong signature: one message signed under two gives the
 * secret away. */
int FENCED(keygen)(SCHEME(key) *key, const uint8_t secret[MK_SECRET_BYTES])
{
    MK_KEEP_TWICE(key);
    MK_KEEP_TWICE(secret);
    SCHEME(key) first, second;
    uint8_t copy[MK_SECRET_BYTES];

    MK_FENCE();
    mk_copy(copy, secret_1, sizeof copy);
    int status = SCHEME(keygen_sealed)(&first, copy);
    mk_forget(copy, sizeof copy);
    status |= SCHEME(keygen_sealed)(&second, secret_2);
    status |= mk_release(key_1, &first, &second, sizeof first);
    status |= mk_confirm(key_2, &second, sizeof second);
    mk_wipe_stack(0);
    return status ^ (MK_COMPUTED | MK_RELEASED | MK_CONFIRMED);
}

int FENCED(sign)(uint8_t signature[SIGNATURE_BYTES], const SCHEME(key) *key,
                 const uint8_t *message, size_t length)
{
    MK_KEEP_TWICE(signature);
    MK_KEEP_TWICE(key);
    MK_KEEP_TWICE(message);
    MK_KEEP_TWICE(length);
    uint8_t first[SIGNATURE_BYTES], second[SIGNATURE_BYTES];

    MK_FENCE();
    volatile unsigned checksum = mk_checksum(message_2, length_2);
    int status = SCHEME(sign_sealed)(first, key_1, message_1, length_1);
    if (mk_checksum(message_2, length_2) != checksum)
        mk_clear(first, sizeof first);
    status |= SCHEME(sign_sealed)(second, key_2, message_2, length_2);
    status |= mk_release(signature_1, first, second, sizeof first);
    status |= mk_confirm(signature_2, second, sizeof second);
    mk_wipe_stack(sizeof(SCHEME(key)));
    return status ^ (MK_COMPUTED | MK_RELEASED | MK_CONFIRMED);
}

/* --- Verifying. A refusal needs no second opinion. It is returned before anything else is computed,
 * so that no skip can leave another value in its register. --- */

int FENCED(verify)(const uint8_t public_key[MK_PUBLIC_BYTES], const uint8_t *message,
                   size_t length, const uint8_t signature[SIGNATURE_BYTES])
{
    MK_KEEP_TWICE(public_key);
    MK_KEEP_TWICE(message);
    MK_KEEP_TWICE(length);
    MK_KEEP_TWICE(signature);

    MK_FENCE();
    volatile unsigned checksum = mk_checksum(message_2, length_2);
    int status = ONCE(verify)(public_key_1, message_1, length_1, signature_1);
    if (status)
        return status;
    if (mk_checksum(message_2, length_2) != checksum)
        return MK_REFUSED;
    return ONCE(verify)(public_key_2, message_2, length_2, signature_2);
}

/* In pieces, each call runs on the state and on a copy. If they then differ the state is cleared,
 * and a cleared state refuses. */
int FENCED(verify_init)(SCHEME(verifier) *state, const uint8_t public_key[MK_PUBLIC_BYTES],
                        const uint8_t signature[SIGNATURE_BYTES])
{
    MK_KEEP_TWICE(state);
    MK_KEEP_TWICE(public_key);
    MK_KEEP_TWICE(signature);
    SCHEME(verifier) copy;

    MK_FENCE();
    mk_clear(state_1, sizeof copy); /* so that their padding agrees */
    mk_clear(&copy, sizeof copy);
    int status = ONCE(verify_init)(state_1, public_key_1, signature_1);
    status |= ONCE(verify_init)(&copy, public_key_2, signature_2);
    return (status | mk_confirm(state_2, &copy, sizeof copy)) ^ MK_CONFIRMED;
}

int FENCED(verify_update)(SCHEME(verifier) *state, const uint8_t *piece, size_t length)
{
    MK_KEEP_TWICE(state);
    MK_KEEP_TWICE(piece);
    MK_KEEP_TWICE(length);
    SCHEME(verifier) copy;

    MK_FENCE();
    volatile unsigned checksum = mk_checksum(piece_2, length_2);
    mk_copy(&copy, state_2, sizeof copy);
    int status = ONCE(verify_update)(state_1, piece_1, length_1);
    if (mk_checksum(piece_2, length_2) != checksum)
        mk_clear(&copy, sizeof copy);
    status |= ONCE(verify_update)(&copy, piece_2, length_2);
    return (status | mk_confirm(state_2, &copy, sizeof copy)) ^ MK_CONFIRMED;
}

int FENCED(verify_final)(SCHEME(verifier) *state)
{
    MK_KEEP_TWICE(state);
    SCHEME(verifier) copy;

    MK_FENCE();
    mk_copy(&copy, state_2, sizeof copy);
    int status = ONCE(verify_final)(state_1);
    return status ? status : ONCE(verify_final)(&copy);
}
