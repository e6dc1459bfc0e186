/* muKummer: signatures and key exchange on a genus-2 Kummer surface.
 *
 * No allocation, no static state, no stdio. Buffers may have any alignment, and an output may be
 * the same buffer as an input. No secret steers a branch or indexes memory.
 * Every function returns MK_OK or MK_REFUSED; after MK_REFUSED its output is all zeros.
 */
#ifndef MUKUMMER_H
#define MUKUMMER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MK_SECRET_BYTES 32
#define MK_PUBLIC_BYTES 32
#define MK_SIGNATURE_BYTES 48
#define MK_POINT_BYTES 48

#define MK_OK 0
#define MK_REFUSED 1

/* Only mk_keygen may fill this: signing a message under two public keys gives the secret away. */
typedef struct {
    uint8_t expanded[64]; /* secret: H(d), the nonce prefix and then d' */
    uint8_t public_key[MK_PUBLIC_BYTES];
} mk_key;

int mk_keygen(mk_key *key, const uint8_t secret[MK_SECRET_BYTES]);

/* The message is read twice, and must not change in between. */
int mk_sign(uint8_t signature[MK_SIGNATURE_BYTES], const mk_key *key, const uint8_t *message,
            size_t length);

/* MK_OK, which is zero, if the signature is valid. */
int mk_verify(const uint8_t public_key[MK_PUBLIC_BYTES], const uint8_t *message, size_t length,
              const uint8_t signature[MK_SIGNATURE_BYTES]);

/* The public point of a key-exchange secret, which should be even and below N. */
int mk_dh_keygen(uint8_t point[MK_POINT_BYTES], const uint8_t secret[MK_SECRET_BYTES]);

/* The shared point is a group element, not a key: hash it. */
int mk_dh_exchange(uint8_t shared[MK_POINT_BYTES], const uint8_t secret[MK_SECRET_BYTES],
                   const uint8_t peer[MK_POINT_BYTES]);

/* The raw ladder on bits 0 to 250 of the scalar. It refuses only a point that is not canonical. */
int mk_scalarmult(uint8_t result[MK_POINT_BYTES], const uint8_t scalar[MK_SECRET_BYTES],
                  const uint8_t point[MK_POINT_BYTES]);

#ifdef MK_COUNTERMEASURES
/* You define this: fill the buffer with unpredictable bytes, and return 0. After any other
 * result, the operation that asked is refused. mk_verify never asks. */
extern int mk_random(uint8_t *bytes, size_t length);
#endif

#ifdef __cplusplus
}
#endif

#endif
