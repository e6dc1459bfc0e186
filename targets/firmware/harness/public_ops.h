/* The public functions of the muKummer library, as operations of the harness. */
#include "mukummer.h"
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

static void copy_public_key(volatile uint8_t *to, const uint8_t *from)
{
    for (uint8_t i = 0; i < MK_PUBLIC_BYTES; i++)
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
    copy_public_key(public, key.public_key);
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
    copy_public_key(public_key, key.public_key);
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
