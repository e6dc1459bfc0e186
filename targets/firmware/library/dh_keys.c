/* The two ends of a key exchange: a secret from entropy, and a symmetric key from the shared point.
 * Both give the bytes that Python's ExchangeKey gives. */
#include "bytes.h"
#include "mukummer.h"
#include "scalar.h"
#include "sha256.h"

static MK_NOINLINE uint8_t secret_from_entropy(uint8_t *secret, const uint8_t *entropy)
{
    mk_scalar_reduce_wide(secret, entropy);
    secret[0] &= 0xfe;
    return mk_is_zero(secret, MK_SECRET_BYTES) ^ 1;
}

int mk_dh_secret(uint8_t secret[MK_SECRET_BYTES], const uint8_t entropy[MK_ENTROPY_BYTES])
{
    uint8_t ok = secret_from_entropy(secret, entropy);
    mk_wipe_stack(MK_ENTROPY_BYTES + 2 * MK_SCALAR_BYTES);
    return ok ^ MK_REFUSED;
}

typedef struct {
    uint8_t *key;
    size_t length;
    const uint8_t *own, *peer, *info;
    size_t info_length;
    uint8_t shared[MK_POINT_BYTES];
    uint8_t point_bytes; /* of all three points. The Python extension also derives qDSA's keys here. */
    uint8_t ok;
} derivation;

typedef struct {
    mk_sha256 hash;
    uint8_t parties[2 * MK_POINT_BYTES], PRK[MK_SHA256_BYTES], T[MK_SHA256_BYTES];
} MK_ALIGNED_AS(uint32_t) hkdf_room;

#define DERIVATION_STACK (sizeof(derivation) + sizeof(hkdf_room) + MK_SHA256_STACK)

static const uint8_t hkdf_salt[MK_SHA256_BYTES] MK_FLASH = "pymukummer exchange v1";

/* Both parties must hash the two public points in one order: the lesser, by its bytes, is first. */
static uint8_t comes_after_var(const uint8_t *a, const uint8_t *b, uint8_t size)
{
    uint8_t i = 0;
    while (i < size - 1 && a[i] == b[i])
        i++;
    return a[i] > b[i];
}

/* HKDF-SHA256, with the names of RFC 5869. */
static MK_NOINLINE void extract_and_expand(const derivation *job)
{
    hkdf_room room;
    const uint8_t point_bytes = job->point_bytes;
    uint8_t own_place = comes_after_var(job->own, job->peer, point_bytes), *key = job->key;

    mk_copy(room.parties + (own_place ? point_bytes : 0), job->own, point_bytes);
    mk_copy(room.parties + (own_place ? 0 : point_bytes), job->peer, point_bytes);

    mk_load(room.PRK, MK_FLASH_ADDRESS(hkdf_salt), sizeof room.PRK);
    mk_hmac_start(&room.hash, room.PRK);
    mk_sha256_absorb(&room.hash, job->shared, point_bytes);
    mk_hmac_finish(&room.hash, room.PRK, room.PRK);

    size_t left = job->length;
    for (uint8_t count = 1; left; count++) {
        size_t size = left < sizeof room.T ? left : sizeof room.T;
        mk_hmac_start(&room.hash, room.PRK);
        mk_sha256_absorb(&room.hash, room.T, count == 1 ? 0 : sizeof room.T);
        mk_sha256_absorb(&room.hash, room.parties, 2u * point_bytes);
        mk_sha256_absorb(&room.hash, job->info, job->info_length);
        mk_sha256_absorb(&room.hash, &count, 1);
        mk_hmac_finish(&room.hash, room.PRK, room.T);
        mk_copy_or_clear(key, room.T, size, job->ok);
        key += size, left -= size;
    }
}

static MK_NOINLINE uint8_t derive_key(uint8_t *key, size_t length, const uint8_t *secret,
                                      const uint8_t *own, const uint8_t *peer, const uint8_t *info,
                                      size_t info_length)
{
    derivation job;
    job.key = key, job.length = length, job.own = own, job.peer = peer;
    job.info = info, job.info_length = info_length, job.point_bytes = MK_POINT_BYTES;
    job.ok = (uint8_t)(mk_dh_exchange(job.shared, secret, peer) ^ MK_REFUSED);
    extract_and_expand(&job);
    return job.ok;
}

int mk_dh_derive_key(uint8_t *key, size_t length, const uint8_t secret[MK_SECRET_BYTES],
                     const uint8_t own[MK_POINT_BYTES], const uint8_t peer[MK_POINT_BYTES],
                     const uint8_t *info, size_t info_length)
{
    if (length == 0 || length > MK_MAX_DERIVED_BYTES) {
        mk_clear(key, length);
        return MK_REFUSED;
    }
    uint8_t ok = derive_key(key, length, secret, own, peer, info, info_length);
    mk_wipe_stack(DERIVATION_STACK);
    return ok ^ MK_REFUSED;
}
