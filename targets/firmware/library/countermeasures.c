/* secrets.h with the countermeasures against power analysis. */
#include "secrets.h"

#ifdef MK_COUNTERMEASURES

/* N' is just above 2^250. */
#define BLINDED_BITS (MK_SCALAR_BITS + 1 + 8 * MK_BLIND_BYTES)
#define BLINDED_BYTES (MK_SCALAR_BYTES + MK_BLIND_BYTES)

/* mk_formula_side tells the Jacobian from its twist, but gives no answer for the points of one
 * curve in the surface. So it is tried on P, 2P and 4P. Only points of order 1 and 2 defeat all
 * three, barring a coincidence in a field of 2^127 elements. */
#define SIDE_TRIES 3

static uint8_t draw(void *bytes, size_t size)
{
    return mk_random(bytes, size) == 0;
}

/* Gives the same two points other coordinates. */
static MK_NOINLINE uint8_t rescale(mk_fe V[8])
{
    mk_fe scales[2];
    uint8_t ok = draw(scales, sizeof scales);
    for (uint8_t i = 0; i < 2; i++) {
        /* A scale is odd and below 2^126, so it is neither 0 nor q. */
        scales[i].limb[0] |= 1;
        scales[i].limb[MK_LIMBS - 1] >>= 2;
    }
    for (uint8_t i = 0; i < 8; i++)
        mk_fe_mul(&V[i], &V[i], &scales[i / 4]);
    return ok;
}

static MK_NOINLINE uint8_t random_ladder(mk_fe *slot, const uint8_t *scalar, uint16_t bits, mk_fe *echo)
{
    mk_fe *V = slot + 3;
    mk_run(slot, mk_formula_ladder_start, 0);
    uint8_t ok = rescale(V);
#ifdef MK_RANDOMISE_STEPS
    for (uint16_t left = bits; left--;) {
        uint8_t bit = scalar[left / 8] >> left % 8 & 1;
        mk_ladder_steps(V, slot, &bit, 1);
        ok &= rescale(V);
    }
    if (echo)
        mk_clear(echo, sizeof *echo), mk_is_echo(echo, scalar, bits);
#else
    if (MK_CHECKED && echo) {
        mk_clear(V + 8, sizeof *V);
        V[8].limb[0] = 1;
        mk_ladder_echoed(V, slot, scalar, bits);
        mk_copy(echo, V + 8, sizeof *echo);
    } else {
        mk_ladder_steps(V, slot, scalar, bits);
    }
#endif
    mk_wipe_stack(0);
    return ok;
}

uint8_t mk_raw_ladder(mk_fe *slot, const uint8_t *scalar, uint16_t bits)
{
    return random_ladder(slot, scalar, bits, NULL);
}

enum { UNKNOWN, ON_JACOBIAN, ON_TWIST };

/* Returns the group that a public point is in. */
static MK_NOINLINE uint8_t side_var(const mk_fe wrapped[3])
{
    mk_fe slot[MK_MAX(MK_LADDER_START_SLOTS, MK_SIDE_SLOTS)];
    mk_copy(slot, wrapped, 3 * sizeof(mk_fe));
    mk_run(slot, mk_formula_ladder_start, 0);
    mk_copy(slot, slot + 7, 4 * sizeof(mk_fe));
    for (uint8_t tries = SIDE_TRIES; tries; tries--) {
        uint8_t side = mk_run(slot, mk_formula_side, 0);
        if (side)
            return side & 1 ? ON_JACOBIAN : ON_TWIST;
    }
    return UNKNOWN;
}

/* Gives m + t n, where n is the order. */
static void blind(uint8_t blinded[BLINDED_BYTES], const uint8_t *m, const uint8_t *t,
                  mk_flash_address order)
{
    mk_copy(blinded, m, MK_SCALAR_BYTES);
    mk_copy(blinded + MK_SCALAR_BYTES, t, MK_BLIND_BYTES);
    mk_scalar_blind(blinded, order);
}

MK_NOINLINE uint8_t mk_secret_ladder(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES])
{
    uint8_t side = side_var(slot), t[MK_BLIND_BYTES], blinded[BLINDED_BYTES];
    uint8_t ok = draw(t, sizeof t) & (side != UNKNOWN);
    t[0] &= 0xfe; /* even, for points of order 2N and 2N' */
    blind(blinded, m, t,
          side == ON_TWIST ? MK_FLASH_ADDRESS(mk_twist_order) : MK_FLASH_ADDRESS(mk_order));
    return ok & random_ladder(slot, blinded, BLINDED_BITS, NULL);
}

MK_NOINLINE
uint8_t mk_witnessed_ladder(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES], mk_witness *witness)
{
    uint8_t blinded[BLINDED_BYTES], ok = draw(witness->blind, MK_BLIND_BYTES);
    blind(blinded, m, witness->blind, MK_FLASH_ADDRESS(mk_order));
    return ok & random_ladder(slot, blinded, BLINDED_BITS, &witness->echo);
}

MK_NOINLINE uint8_t mk_is_ladder_witness(mk_witness *witness, const uint8_t m[MK_SCALAR_BYTES])
{
    uint8_t blinded[BLINDED_BYTES];
    blind(blinded, m, witness->blind, MK_FLASH_ADDRESS(mk_order));
    return mk_is_echo(&witness->echo, blinded, BLINDED_BITS);
}

/* A power trace of h times d would show d, as h is known, and so would one of d's reduction. So a
 * random number that is 64 bits longer is added to d first, and the two are reduced apart. */
MK_NOINLINE uint8_t mk_split(mk_shares *shares)
{
    uint8_t(*share)[MK_SCALAR_BYTES] = shares->share, *d = share[0];
    uint8_t wide[2 * MK_SCALAR_BYTES];
    unsigned carry = 0;

    mk_clear(wide, sizeof wide);
    uint8_t ok = draw(wide, MK_SCALAR_BYTES + 8);
    mk_scalar_reduce_wide(share[1], wide);
    for (uint8_t i = 0; i <= MK_SCALAR_BYTES + 8; i++, carry >>= 8) {
        carry += wide[i] + (i < MK_SCALAR_BYTES ? d[i] : 0u);
        wide[i] = (uint8_t)carry;
    }
    mk_clear(d, MK_SCALAR_BYTES);
    mk_scalar_subtract(share[1], d, share[1]);
    mk_scalar_reduce_wide(share[0], wide);
    return ok;
}

#endif
