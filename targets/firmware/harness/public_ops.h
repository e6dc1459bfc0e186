/* The public functions of the muKummer library, as operations of the harness. */
#include "mukummer.h"
#include "mukummer_image.h"
#include "operations.h"
#include "qdsa/mukummer_qdsa.h"

const uint8_t harness_lazy = 1;

#ifdef MK_COUNTERMEASURES
/* Predictable, so it protects nothing: the harness only has to exercise the randomised code. */
__attribute__((weak)) int mk_random(uint8_t *bytes, size_t length)
{
    static uint16_t state;
    while (length--) {
        state = (uint16_t)(25173u * state + 13849);
        *bytes++ = (uint8_t)(state >> 8);
    }
    return 0;
}
#endif

static void copy_bytes(volatile uint8_t *to, const uint8_t *from, uint8_t size)
{
    for (uint8_t i = 0; i < size; i++)
        to[i] = from[i];
}

int op_scalarmult(uint8_t *shared, const uint8_t *scalar, const uint8_t *point)
{
    return mk_scalarmult(shared, scalar, point);
}

int op_dh_exchange(uint8_t *shared, const uint8_t *secret, const uint8_t *point)
{
    return mk_dh_exchange(shared, secret, point);
}

int op_dh_keygen(uint8_t *point, const uint8_t *secret)
{
    return mk_dh_keygen(point, secret);
}

int op_keygen(uint8_t *public, const uint8_t *secret)
{
    mk_key key;
    int status = mk_keygen(&key, secret);
    copy_bytes(public, key.public_key, MK_PUBLIC_BYTES);
    return status;
}

int op_sign(uint8_t *signature, const uint8_t *secret, const uint8_t *message, size_t length)
{
    mk_key key;
    int status = mk_keygen(&key, secret);
    return status | mk_sign(signature, &key, message, length);
}

int op_verify(const uint8_t *public, const uint8_t *signature, const uint8_t *message,
              size_t length)
{
    return mk_verify(public, message, length, signature);
}

int op_dh_secret(uint8_t *secret, const uint8_t *entropy)
{
    return mk_dh_secret(secret, entropy);
}

int op_dh_derive_key(uint8_t *key, const uint8_t *secret, const uint8_t *own, const uint8_t *point,
                     const uint8_t *message, size_t length)
{
    return mk_dh_derive_key(key, 32, secret, own, point, message, length);
}

int op_verify_image(const uint8_t *public_key, const uint8_t *policy, const uint8_t *manifest,
                    const uint8_t *message, size_t length)
{
    mk_image_policy aligned;
    copy_bytes((uint8_t *)&aligned, policy, sizeof aligned);
    return mk_image_verify(public_key, &aligned, manifest, message, length);
}

int op_qdsa_dh_exchange(uint8_t *shared, const uint8_t *secret, const uint8_t *point)
{
    return mk_qdsa_dh_exchange(shared, secret, point);
}

int op_qdsa_dh_keygen(uint8_t *point, const uint8_t *secret)
{
    return mk_qdsa_dh_keygen(point, secret);
}

int op_qdsa_keygen(uint8_t *public_key, const uint8_t *secret)
{
    mk_qdsa_key key;
    int status = mk_qdsa_keygen(&key, secret);
    copy_bytes(public_key, key.public_key, MK_PUBLIC_BYTES);
    return status;
}

int op_qdsa_sign(uint8_t *signature, const uint8_t *secret, const uint8_t *message, size_t length)
{
    mk_qdsa_key key;
    int status = mk_qdsa_keygen(&key, secret);
    return status | mk_qdsa_sign(signature, &key, message, length);
}

int op_qdsa_verify(const uint8_t *public_key, const uint8_t *signature, const uint8_t *message,
                   size_t length)
{
    return mk_qdsa_verify(public_key, message, length, signature);
}
