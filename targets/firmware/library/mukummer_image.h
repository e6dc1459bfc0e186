/* Checking a firmware image against the manifest that `pymukummer image sign` wrote.
 *
 * The conventions of mukummer.h hold. Nothing here is secret, so everything takes variable time.
 */
#ifndef MUKUMMER_IMAGE_H
#define MUKUMMER_IMAGE_H

#include "mukummer.h"

#ifdef __cplusplus
extern "C" {
#endif

#define MK_MANIFEST_BYTES 112

/* An image is hashed fastest in pieces that are multiples of this size, and aligned to 4 bytes. */
#define MK_IMAGE_BLOCK_BYTES 168

/* What a bootloader accepts. */
typedef struct {
    uint32_t address;     /* where the image must be meant to run */
    uint32_t max_length;  /* the size of its slot */
    uint32_t product;     /* the number that it must have been signed with; 0 unless one was given */
    uint32_t min_version; /* the least version */
} __attribute__((aligned(__alignof__(uint32_t)))) mk_image_policy;

/* Its fields are private. It holds no secret and no pointer, and needs no cleaning up. */
typedef struct {
    mk_verifier verifier;
    uint8_t rest_of_digest[16];
    uint32_t bytes_left;
} __attribute__((aligned(__alignof__(uint64_t)))) mk_image;

/* Checks a manifest, and begins to check its image.
 *
 *   state       out  for the two functions below
 *   public_key  in   the signer's
 *   policy      in   none of these three is needed after this call
 *   manifest    in   a copy in RAM, so that it cannot change meanwhile; any bytes are safe to pass
 *
 * It refuses a manifest that this key did not sign, or that the policy does not allow. The later
 * calls then refuse too. After MK_OK the manifest's fields can be trusted, but not yet the image. */
int mk_image_init(mk_image *state, const uint8_t public_key[MK_PUBLIC_BYTES],
                  const mk_image_policy *policy,
                  const uint8_t manifest[MK_MANIFEST_BYTES]) MK_MUST_CHECK;

/* Takes the next piece of the image. Give it mk_image_length(manifest) bytes in all.
 *
 *   state   in, out  from mk_image_init
 *   piece   in       in RAM, on a CPU that addresses its flash apart
 *   length  in       of the piece, in bytes; it may be 0
 *
 * It refuses a state that was refused or is finished, and more bytes than were signed. */
int mk_image_update(mk_image *state, const uint8_t *piece, size_t length);

/* Returns MK_OK if the pieces were the signed image.
 *
 *   state  in, out  it is finished afterwards, and refuses until the next mk_image_init */
int mk_image_final(mk_image *state) MK_MUST_CHECK;

/* The three steps in one, for an image that a pointer can reach.
 *
 *   image   in  it must not be able to change between this call and its use
 *   length  in  of the image; it is refused unless this is mk_image_length(manifest) */
int mk_image_verify(const uint8_t public_key[MK_PUBLIC_BYTES], const mk_image_policy *policy,
                    const uint8_t manifest[MK_MANIFEST_BYTES], const uint8_t *image,
                    size_t length) MK_MUST_CHECK;

/* These read a manifest's fields, and check nothing. */
uint32_t mk_image_length(const uint8_t manifest[MK_MANIFEST_BYTES]);
uint32_t mk_image_version(const uint8_t manifest[MK_MANIFEST_BYTES]);

#ifdef __cplusplus
}
#endif

#endif
