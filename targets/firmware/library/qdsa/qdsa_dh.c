/* qDSA's key exchange. */
#include "../key.h"
#include "qdsa.h"

#define RESULT_SLOTS MK_MAX(MK_QDSA_HAS_LARGE_ORDER_SLOTS, MK_QDSA_COMPRESS_SLOTS)
#define OWN_SLOTS MK_MAX(RESULT_SLOTS, MK_KUMMER_BASE_SLOTS)
#define PEER_SLOTS MK_MAX(RESULT_SLOTS, MK_MAX(MK_QDSA_OPEN_KEY_SLOTS, MK_LADDER_SLOTS))

static MK_NOINLINE uint8_t write_compressed(uint8_t *point, mk_fe *slot, uint8_t ok)
{
    ok &= mk_run(slot, mk_formula_qdsa_has_large_order, 0);
    mk_copy_or_clear(point, mk_qdsa_compress(slot), MK_QDSA_POINT_BYTES, ok);
    mk_scrub();
    return ok;
}

static MK_NOINLINE uint8_t qdsa_generate(uint8_t *point, const uint8_t *secret)
{
    mk_fe slot[OWN_SLOTS];
    uint8_t scalar[MK_SCALAR_BYTES];
    mk_witness unused;

    uint8_t ok = mk_exchange_scalar(scalar, secret);
    ok &= mk_kummer_base(slot, scalar, &unused);
    return write_compressed(point, slot, ok);
}

static MK_NOINLINE uint8_t qdsa_exchange(uint8_t *shared, const uint8_t *secret, const uint8_t *peer)
{
    mk_fe slot[PEER_SLOTS];
    uint8_t scalar[MK_SCALAR_BYTES];

    if (!mk_qdsa_open_key_var(slot, peer)) {
        mk_clear(shared, MK_QDSA_POINT_BYTES);
        return 0;
    }
    uint8_t ok = mk_exchange_scalar(scalar, secret);
    ok &= mk_secret_ladder(slot, scalar);
    mk_copy(slot, slot + 3, 4 * sizeof(mk_fe));
    return write_compressed(shared, slot, ok);
}

int mk_qdsa_dh_keygen(uint8_t point[MK_QDSA_POINT_BYTES], const uint8_t secret[MK_SECRET_BYTES])
{
    uint8_t ok = qdsa_generate(point, secret);
    mk_wipe_stack(OWN_SLOTS * sizeof(mk_fe) + 2 * MK_SCALAR_BYTES + MK_KUMMER_BASE_STACK);
    return ok ^ MK_REFUSED;
}

int mk_qdsa_dh_exchange(uint8_t shared[MK_QDSA_POINT_BYTES], const uint8_t secret[MK_SECRET_BYTES],
                        const uint8_t peer[MK_QDSA_POINT_BYTES])
{
    uint8_t ok = qdsa_exchange(shared, secret, peer);
    mk_wipe_stack(PEER_SLOTS * sizeof(mk_fe) + MK_SCALAR_BYTES + MK_SECRET_LADDER_STACK);
    return ok ^ MK_REFUSED;
}
