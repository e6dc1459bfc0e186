/* Key exchange on the Kummer surface (muKummer section 2.2). */
#include "base.h"
#include "key.h"

#define CHECK_SLOTS MK_MAX(MK_CHECK_PEER_SLOTS, MK_CHECK_SHARED_SLOTS)
#define SLOTS MK_MAX(MK_MAX(MK_LADDER_SLOTS, MK_WRAP_SLOTS), CHECK_SLOTS)
#define KEYGEN_SLOTS MK_MAX(SLOTS, MK_KUMMER_BASE_SLOTS)

/* The ladder's [m]P, into the first slots. */
static void take_multiple(mk_fe *slot)
{
    mk_copy(slot, slot + 3, 4 * sizeof(mk_fe));
}

static MK_NOINLINE void write_point(uint8_t point[MK_POINT_BYTES], mk_fe *slot, uint8_t ok)
{
    mk_run(slot, mk_formula_wrap, 0);
    for (uint8_t i = 0; i < 3; i++)
        mk_fe_freeze(slot + i, slot + i);
    mk_copy_or_clear(point, slot, MK_POINT_BYTES, ok);
    mk_scrub();
}

static MK_NOINLINE uint8_t generate(uint8_t *point, const uint8_t *secret)
{
    mk_fe slot[KEYGEN_SLOTS];
    uint8_t scalar[MK_SCALAR_BYTES];
    mk_witness unused;

    uint8_t ok = mk_exchange_scalar(scalar, secret);
    ok &= mk_kummer_base(slot, scalar, &unused);
    ok &= mk_run(slot, mk_formula_check_shared, 0);
    write_point(point, slot, ok);
    return ok;
}

static MK_NOINLINE uint8_t exchange(uint8_t *shared, const uint8_t *secret, const uint8_t *peer)
{
    mk_fe slot[SLOTS];
    uint8_t scalar[MK_SCALAR_BYTES];

    if (!mk_read_elements(slot, peer, 3) || !mk_run(slot, mk_formula_check_peer, 0)) {
        mk_clear(shared, MK_POINT_BYTES);
        return 0;
    }
    uint8_t ok = mk_exchange_scalar(scalar, secret);
    ok &= mk_secret_ladder(slot, scalar);
    take_multiple(slot);
    /* This also refuses a peer of order 1 or 2, since its multiples have such an order too. */
    ok &= mk_run(slot, mk_formula_check_shared, 0);
    write_point(shared, slot, ok);
    return ok;
}

static MK_NOINLINE uint8_t scalarmult(uint8_t *result, const uint8_t *scalar, const uint8_t *point)
{
    mk_fe slot[SLOTS];
    uint8_t ok = mk_read_elements(slot, point, 3);
    ok &= mk_raw_ladder(slot, scalar, MK_RAW_SCALAR_BITS);
    take_multiple(slot);
    write_point(result, slot, ok);
    return ok;
}

int mk_dh_keygen(uint8_t point[MK_POINT_BYTES], const uint8_t secret[MK_SECRET_BYTES])
{
    uint8_t ok = generate(point, secret);
    mk_wipe_stack(KEYGEN_SLOTS * sizeof(mk_fe) + 2 * MK_SCALAR_BYTES + MK_KUMMER_BASE_STACK);
    return ok ^ MK_REFUSED;
}

int mk_dh_exchange(uint8_t shared[MK_POINT_BYTES], const uint8_t secret[MK_SECRET_BYTES],
                   const uint8_t peer[MK_POINT_BYTES])
{
    uint8_t ok = exchange(shared, secret, peer);
    mk_wipe_stack(SLOTS * sizeof(mk_fe) + MK_SCALAR_BYTES + MK_SECRET_LADDER_STACK);
    return ok ^ MK_REFUSED;
}

int mk_scalarmult(uint8_t result[MK_POINT_BYTES], const uint8_t scalar[MK_SECRET_BYTES],
                  const uint8_t point[MK_POINT_BYTES])
{
    uint8_t ok = scalarmult(result, scalar, point);
    mk_wipe_stack(SLOTS * sizeof(mk_fe) + MK_SECRET_LADDER_STACK);
    return ok ^ MK_REFUSED;
}
