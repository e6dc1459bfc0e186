/* The steps that handle a secret scalar. With MK_COUNTERMEASURES they are randomised, give the same
 * points, and fail if mk_random does. Without it they are the plain steps. */
#ifndef MK_SECRETS_H
#define MK_SECRETS_H

#include "fpga.h"
#include "group.h"
#include "shake.h"

#ifdef MK_COUNTERMEASURES
#define MK_SHARES 2
#define MK_SHARES_STACK (7 * MK_SCALAR_BYTES)
#define MK_SECRET_LADDER_STACK (11 * MK_SCALAR_BYTES)
/* Ends a function that has to handle a secret in the clear. What it left in the registers would
 * leak again when later code overwrote it. */
#define mk_scrub() mk_wipe_stack(0)
#else
#define MK_SHARES 1
#define MK_SHARES_STACK (4 * MK_SCALAR_BYTES)
#define MK_SECRET_LADDER_STACK 0
#define mk_scrub() (void)0
#endif

/* What a multiplication by a secret keeps, so that a second view can tell which steps it took. */
typedef struct {
    mk_fe echo;
#ifdef MK_COUNTERMEASURES
    uint8_t blind[MK_BLIND_BYTES];
#endif
} MK_ALIGNED_AS(mk_limb) mk_witness;

/* mk_ladder for any point and scalar. The scalar is not blinded. */
uint8_t mk_raw_ladder(mk_fe *slot, const uint8_t *scalar, uint16_t bits);

/* mk_ladder for a point of the surface and m below N. It may fail for an order of 1 or 2. */
uint8_t mk_secret_ladder(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES]);

/* mk_ladder for the generator and m below N, in MK_ECHOED_LADDER_SLOTS. */
uint8_t mk_witnessed_ladder(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES], mk_witness *witness);

/* Returns 1 if the ladder that left this witness took the steps that m calls for. It uses the
 * witness up. */
uint8_t mk_is_ladder_witness(mk_witness *witness, const uint8_t m[MK_SCALAR_BYTES]);

typedef struct {
    uint8_t share[MK_SHARES][MK_SCALAR_BYTES];
} MK_ALIGNED_AS(uint32_t) mk_shares;

/* The first share is a key's scalar. This replaces it by shares that add up to it, mod N. */
uint8_t mk_split(mk_shares *shares);

/* These exist only with MK_COUNTERMEASURES: the random bytes that go into a nonce, drawing them,
 * and adding them to a nonce's hash that holds only the key's prefix so far. */
typedef struct {
    uint8_t byte[32];
} mk_hedge;

uint8_t mk_draw_hedge(mk_hedge *hedge);

void mk_hedge_nonce(mk_shake *nonce, const mk_hedge *hedge);

#endif
