/* Secrets and stored keys, for both schemes. */
#ifndef MK_KEY_H
#define MK_KEY_H

#include "secrets.h"

enum { MK_MUKUMMER = 1, MK_QDSA = 2 };

/* Returns 1 if the secret begins with this scheme's label. */
uint8_t mk_is_labelled(const uint8_t secret[MK_SECRET_BYTES], uint8_t scheme);

/* Reduces the secret of a key exchange mod N. It fails for one that is labelled for signing. */
uint8_t mk_exchange_scalar(uint8_t m[MK_SCALAR_BYTES], const uint8_t secret[MK_SECRET_BYTES]);

/* A key of either scheme, while it is being made. */
typedef union {
    mk_key key;
    uint32_t word[sizeof(mk_key) / 4];
} MK_ALIGNED_AS(uint32_t) mk_new_key;

/* A key has three parts of 32 bytes, and a check. These are the words at which they start. */
enum { MK_KEY_PREFIX = 0, MK_KEY_SCALAR = 8, MK_KEY_CHECK = 16, MK_KEY_PUBLIC = 17 };
#define MK_KEY_PART_WORDS 8

/* A skip could turn any address that lies in a register into the target of a write. So the address
 * of a stored key travels complemented, and only mk_key_sum reads through it. */
typedef uintptr_t mk_hidden_key;
#define MK_HIDE(key) (~(mk_hidden_key)(key))

/* Copies the part that starts at word `first` to an aligned address, and returns how the key's
 * check differs from the right one, which also covers the scheme and the format's version. So it is
 * 0 for a sound key. */
uint32_t mk_key_sum(void *part, mk_hidden_key key, uint8_t first, uint8_t scheme);

/* Gives a key its public half, and then its check. */
void mk_key_complete(mk_new_key *made, const uint8_t public_key[MK_PUBLIC_BYTES], uint8_t scheme);

/* Returns 1 if a key that an earlier release stored begins with its secret, and not with the
 * hash. */
uint8_t mk_old_key_has_secret(const uint8_t old[MK_OLD_KEY_BYTES]);

#endif
