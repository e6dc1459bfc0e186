/* Secrets and stored keys, for both schemes. */
#ifndef MK_KEY_H
#define MK_KEY_H

#include "checks.h"
#include "scalar.h"

#define MK_PREFIX_BYTES 32 /* mk_key.expanded holds the nonce prefix, and then the scalar */

enum { MK_MUKUMMER = 1, MK_QDSA = 2 };

/* A private copy of a key of either scheme. */
typedef union {
    mk_key key;
    uint32_t word[sizeof(mk_key) / 4];
} mk_key_copy;

/* Returns 1 if the secret begins with the label of one of `schemes`, which is a set of bits. */
uint8_t mk_is_labelled(const uint8_t secret[MK_SECRET_BYTES], uint8_t schemes);

/* Reduces the secret of a key exchange mod N. It fails for one that is labelled for signing. */
uint8_t mk_exchange_scalar(uint8_t m[MK_SCALAR_BYTES], const uint8_t secret[MK_SECRET_BYTES]);

/* Fills in a key's check, which also covers the scheme and the version of the format. */
void mk_key_seal(mk_key_copy *copy, uint8_t scheme);

/* A skip could turn any address that lies in a register into the target of a write. So the address
 * of a stored key travels complemented, and only mk_key_load ever reads through it. */
typedef uintptr_t mk_hidden_key;
#define MK_HIDE(key) (~(mk_hidden_key)(key))

/* Copies a stored key, and returns 1 if the copy passes its check. */
uint8_t mk_key_load(mk_key_copy *copy, mk_hidden_key stored, uint8_t scheme);

/* Reads a key that an earlier release stored. It returns 1 if that begins with its secret. Otherwise
 * `copy` becomes the key in today's format. */
uint8_t mk_key_read_old(mk_key_copy *copy, const uint8_t old[MK_OLD_KEY_BYTES], uint8_t scheme);

#endif
