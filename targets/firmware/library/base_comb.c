/* base.h by a signed comb on the Jacobian. pymukummer/comb/__init__.py is the model of this file. */
#include "bytes.h"
#include "comb.h"

#ifdef MK_FAST

#define DIGITS (MK_COMB_TEETH * MK_COMB_ROUNDS * MK_COMB_TABLES)

static void take_entry(mk_fe P[4], const uint8_t *k, uint8_t table, uint8_t round, uint8_t secrecy)
{
    mk_comb_entry(P, MK_FLASH_ADDRESS(mk_comb_tables), MK_COMB_TEETH, k, table, round, secrecy);
}

void mk_comb_lift(mk_fe *slot)
{
    mk_clear(slot + 4, (MK_SUM_SLOTS - 4) * sizeof(mk_fe));
    for (uint8_t i = 4; i < MK_SUM_SLOTS - 1; i++)
        slot[i].limb[0] = 1;
}

uint8_t mk_comb_start(mk_fe *slot, uint8_t k[MK_SCALAR_BYTES], const uint8_t m[MK_SCALAR_BYTES],
                      uint8_t secrecy)
{
    mk_scalar_make_odd(k, m);
    k[DIGITS / 8] ^= 1 << DIGITS % 8; /* from two's complement: the top digit is +1 if k > 0 */
    take_entry(slot, k, 0, MK_COMB_ROUNDS - 1, secrecy);
#ifdef MK_COUNTERMEASURES
    if (secrecy == MK_SECRET) {
        uint8_t ok = mk_randomise_scales(slot + 4, 2);
        mk_run(slot, mk_formula_comb_start, 0);
        return ok;
    }
#endif
    mk_comb_lift(slot);
    return 1;
}

void mk_comb_round(mk_fe *slot, const uint8_t k[MK_SCALAR_BYTES], uint8_t round, uint8_t secrecy)
{
    uint8_t is_first = round == MK_COMB_ROUNDS - 1;
    if (!is_first)
        mk_run(slot, mk_formula_comb_double, 0);
    for (uint8_t table = is_first; table < MK_COMB_TABLES; table++) {
        take_entry(slot + MK_SUM_SLOTS, k, table, round, secrecy);
        mk_comb_add(slot);
    }
}

MK_NOINLINE uint8_t mk_comb(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES], uint8_t secrecy)
{
    uint8_t k[MK_SCALAR_BYTES], ok = mk_comb_start(slot, k, m, secrecy);
#ifdef MK_COMB_IN_LANES
    if (mk_comb_in_lanes(slot, k, secrecy))
        return ok;
#endif
    for (uint8_t round = MK_COMB_ROUNDS; round--;)
        mk_comb_round(slot, k, round, secrecy);
    if (secrecy == MK_SECRET)
        mk_wipe_stack(0);
    return ok;
}

#ifdef MK_COUNTERMEASURES
/* As the sum of two random shares of m. */
static MK_NOINLINE uint8_t secret_multiple(mk_fe *slot, const uint8_t *m)
{
    uint8_t share[MK_SCALAR_BYTES];
    uint8_t ok = mk_random_scalar(share);
    ok &= mk_comb(slot, share, MK_SECRET);
    ok &= mk_run(slot, mk_formula_comb_finish, 0);
    mk_scalar_subtract(share, m, share);
    ok &= mk_comb(slot + 4, share, MK_SECRET);
    return ok & mk_run(slot, mk_formula_comb_finish_sum, 0);
}
#else
static uint8_t secret_multiple(mk_fe *slot, const uint8_t *m)
{
    mk_comb(slot, m, MK_SECRET);
    return mk_run(slot, mk_formula_comb_finish, 0);
}
#endif

/* That is, whether 1 - m mod N is above 2. */
MK_NOINLINE uint8_t mk_is_recoverable(const uint8_t m[MK_SCALAR_BYTES])
{
    uint8_t x[MK_SCALAR_BYTES];
    mk_clear(x, sizeof x);
    x[0] = 1;
    mk_scalar_subtract(x, x, m);
    x[0] = (uint8_t)((2u - x[0]) >> 8); /* now zero if it was 0, 1 or 2 */
    return mk_is_zero(x, sizeof x) ^ 1;
}

uint8_t mk_multiply_base(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES])
{
    return mk_is_recoverable(m) & secret_multiple(slot, m);
}

uint8_t mk_kummer_base(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES])
{
    uint8_t ok = secret_multiple(slot, m);
    mk_run(slot, mk_formula_project, 0);
    return ok;
}

/* Both multiples keep their denominators, so that one inversion serves the two and their sum. */
uint8_t mk_combine_var(mk_fe *slot, const uint8_t s[MK_SCALAR_BYTES],
                       const uint8_t h[MK_CHALLENGE_BYTES])
{
    mk_ladder(slot + 4, h, 8 * MK_CHALLENGE_BYTES);
    mk_run(slot, mk_formula_recover_projective, 0);
    mk_comb(slot + 5, s, MK_PUBLIC);
    return mk_is_recoverable(s) && mk_run(slot, mk_formula_comb_finish_projective, 0);
}

#endif
