/* Key exchange on the Kummer surface (muKummer section 2.2). */
#include "bytes.h"
#include "group.h"

#define CHECK_SLOTS MK_MAX(MK_CHECK_PEER_SLOTS, MK_CHECK_SHARED_SLOTS)
#define SLOTS MK_MAX(MK_MAX(MK_LADDER_SLOTS, MK_WRAP_SLOTS), CHECK_SLOTS)
#define STACK (SLOTS * sizeof(mk_fe) + MK_SCALAR_BYTES)

/* wrapped[3] -> [m]P[4] */
static void multiply(mk_fe *slot, const uint8_t *scalar, uint16_t bits)
{
    mk_ladder(slot, scalar, bits);
    mk_copy(slot, slot + 3, 4 * sizeof(mk_fe));
}

static void write_point(uint8_t point[MK_POINT_BYTES], mk_fe *slot, uint8_t ok)
{
    mk_run(slot, mk_formula_wrap, 0);
    for (uint8_t i = 0; i < 3; i++)
        mk_fe_freeze(slot + i, slot + i);
    mk_copy_or_clear(point, slot, MK_POINT_BYTES, ok);
}

/* With no peer, the point is the generator. */
static MK_NOINLINE uint8_t exchange(uint8_t *shared, const uint8_t *secret, const uint8_t *peer)
{
    mk_fe slot[SLOTS];
    uint8_t scalar[MK_SCALAR_BYTES];

    if (!peer) {
        mk_run(slot, mk_formula_generator, 0);
        mk_copy(slot, slot + 4, MK_POINT_BYTES);
    } else if (!mk_read_elements(slot, peer, 3) || !mk_run(slot, mk_formula_check_peer, 0)) {
        mk_clear(shared, MK_POINT_BYTES);
        return 0;
    }
    mk_scalar_reduce(scalar, secret);
    multiply(slot, scalar, MK_SCALAR_BITS);
    /* Every multiple of a peer of order 1 or 2 is one too, so this refuses both. */
    uint8_t ok = mk_run(slot, mk_formula_check_shared, 0);
    write_point(shared, slot, ok);
    return ok;
}

static MK_NOINLINE uint8_t scalarmult(uint8_t *result, const uint8_t *scalar, const uint8_t *point)
{
    mk_fe slot[SLOTS];
    uint8_t ok = mk_read_elements(slot, point, 3);
    multiply(slot, scalar, MK_RAW_SCALAR_BITS);
    write_point(result, slot, ok);
    return ok;
}

int mk_dh_keygen(uint8_t point[MK_POINT_BYTES], const uint8_t secret[MK_SECRET_BYTES])
{
    return mk_dh_exchange(point, secret, NULL);
}

int mk_dh_exchange(uint8_t shared[MK_POINT_BYTES], const uint8_t secret[MK_SECRET_BYTES],
                   const uint8_t peer[MK_POINT_BYTES])
{
    uint8_t ok = exchange(shared, secret, peer);
    mk_wipe_stack(STACK);
    return ok ^ MK_REFUSED;
}

int mk_scalarmult(uint8_t result[MK_POINT_BYTES], const uint8_t scalar[MK_SECRET_BYTES],
                  const uint8_t point[MK_POINT_BYTES])
{
    uint8_t ok = scalarmult(result, scalar, point);
    mk_wipe_stack(STACK);
    return ok ^ MK_REFUSED;
}
