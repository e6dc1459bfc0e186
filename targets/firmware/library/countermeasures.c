/* secrets.h with the countermeasures against power analysis. */
#include "backend/multiplier.h"
#include "secrets.h"

#ifdef MK_COUNTERMEASURES

/* The bytes of t in m + t N. The top 64 bits of N are ones, so with a t of 64 bits or fewer, t N
 * would have a run of known bits, which would hide nothing of m. */
#define RANDOM_BYTES 9

/* N' is just above 2^250. */
#define BLINDED_BITS (MK_SCALAR_BITS + 1 + 8 * RANDOM_BYTES)
#define BLINDED_BYTES (MK_SCALAR_BYTES + MK_BLIND_BYTES)

/* mk_formula_side tells the Jacobian from its twist, but gives no answer for the points of one
 * curve in the surface. So it is tried on P, 2P and 4P. Only points of order 1 and 2 defeat all
 * three, barring a coincidence in a field of 2^127 elements. */
#define SIDE_TRIES 3

static uint8_t draw(void *bytes, size_t size)
{
    return mk_random(bytes, size) == 0;
}

/* --- The ladder's swaps, in a form that no one value gives away ---
 *
 * Whether to swap before a step is a bit of k ^ 2k. That number is kept as two random shares, and
 * each share chooses between one random mask and its complement. A step exchanges the bits of the
 * two points that the first mask picks, and then those that the second picks. If the masks are the
 * same, that changes nothing, and otherwise it swaps the points. Half of the bits of every mask are
 * set. */

enum { DECOY = 2 };

/* The assembly reads the first two masks. */
struct mk_swaps {
    volatile mk_limb mask[3] MK_ALIGNED_AS(mk_limb);
    uint32_t echo[3], noise;
    uint16_t left;
    uint8_t place; /* 2^(left % 8), since a shift by that many bits is a loop on AVR */
    uint8_t share[2][BLINDED_BYTES];
};

/* Shares the swaps of a ladder on the lowest `bits` bits of k. */
static MK_NOINLINE uint8_t share_swaps(struct mk_swaps *swaps, const uint8_t *k, uint16_t bits)
{
    uint8_t below = 0;
    mk_clear(swaps, sizeof *swaps);
    uint8_t ok = draw(swaps->share[0], BLINDED_BYTES) & draw(&swaps->noise, sizeof swaps->noise);
    for (uint8_t i = 0; i <= bits / 8; i++) {
        uint8_t byte = i < bits / 8 ? k[i] : k[i] & ((1 << bits % 8) - 1);
        swaps->share[1][i] = (uint8_t)(swaps->share[0][i] ^ byte ^ byte << 1 ^ below >> 7);
        below = byte;
    }
    swaps->left = bits + 1;
    swaps->place = (uint8_t)(1 << swaps->left % 8);
    swaps->echo[0] = 0x80000000; /* the first call of mk_next_swap makes it 1 */
    mk_scrub();
    return ok;
}

/* A mask whose upper half is the complement of its lower, or, if the bit is set, that mask's
 * complement. A word is rotated by a random amount, so that the bit changes no fixed number of
 * bits. */
MK_INLINE mk_limb choose_mask(uint32_t noise, uint8_t bit)
{
#if MK_LIMB_BITS == 32
    uint32_t pattern = noise << 16 | (uint16_t)~noise, turn = noise >> 28 | (uint32_t)bit << 4;
    return pattern >> turn | pattern << (-turn & 31);
#else
    mk_limb half = (mk_limb)noise & (mk_limb)-1 >> MK_LIMB_BITS / 2;
    return (mk_limb)((mk_limb)(half << MK_LIMB_BITS / 2 | half) ^ (mk_limb)-1 >> MK_LIMB_BITS / 2 ^
                     mk_mask(bit));
#endif
}

/* Echoes the mask that the last step used, as mk_ladder_echoed would in 32 bits, and sets the
 * next. */
static MK_NOINLINE void take_share(struct mk_swaps *swaps, uint8_t which, const uint8_t *bits,
                                   uint32_t noise)
{
    uint32_t echo = swaps->echo[which];
    swaps->echo[which] = (echo << 1 | echo >> 31) ^ (swaps->mask[which] & 1);
    uint8_t bit = (uint8_t)(((bits[swaps->left / 8] & swaps->place) + 255u) >> 8);
    swaps->mask[which] = choose_mask(noise, bit);
}

/* The decoy comes between the shares, so that nothing of the first is left in a register or on the
 * bus for the second to overwrite. Its bits and its mask have nothing to do with theirs. */
__attribute__((used)) void mk_next_swap(struct mk_swaps *swaps)
{
    uint32_t old = swaps->noise, noise = old ^ old << 13;
    noise ^= noise >> 17;
    swaps->noise = noise ^= noise << 5;
    swaps->left -= swaps->left != 0;
    swaps->place = (uint8_t)(swaps->place >> 1 | swaps->place << 7);
    take_share(swaps, 0, swaps->share[0], noise);
    take_share(swaps, DECOY, swaps->share[0] + (swaps->left < 8 ? 1 : -1), old);
    take_share(swaps, 1, swaps->share[1], noise);
}

static MK_NOINLINE void exchange_bits(mk_limb *first, uint8_t limbs, const volatile mk_limb *mask)
{
    const mk_limb picked = *mask;
    for (mk_limb *second = first + limbs, *end = second; first != end; first++, second++) {
        mk_limb x = *first, y = *second, difference = (x ^ y) & picked;
        *first = x ^ difference;
        *second = y ^ difference;
    }
}

/* The decoy is loaded before each mask, and applied to nothing. */
MK_NOINLINE void mk_masked_swap(void *points, uint8_t limbs, struct mk_swaps *swaps)
{
    mk_next_swap(swaps);
    for (uint8_t i = 0; i < 2; i++) {
        exchange_bits(points, 0, swaps->mask + DECOY);
        exchange_bits(points, limbs, swaps->mask + i);
    }
}

#if MK_LADDER == MK_BY_HOST64 || (MK_LADDER == MK_BY_PORTABLE && !defined(MK_WIDE_LADDER))
void mk_ladder_masked_steps(mk_fe V[8], const mk_fe wrapped[3], struct mk_swaps *swaps, uint16_t bits)
{
    for (const uint8_t no_swap = 0; bits--;) {
        mk_masked_swap(V, 4 * MK_LIMBS, swaps);
        mk_ladder_steps(V, wrapped, &no_swap, 1);
    }
}
#endif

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

/* mk_ladder on shared swaps. `bench --leakage` finds out from these arguments what the swaps were,
 * so the function is not static, and is told where the shares are. */
uint8_t mk_masked_ladder(mk_fe *slot, struct mk_swaps *swaps, const void *shares, uint16_t bits);
MK_NOINLINE
uint8_t mk_masked_ladder(mk_fe *slot, struct mk_swaps *swaps, const void *shares, uint16_t bits)
{
    __asm__("" : : "r"(shares));
    mk_fe *V = slot + 3;
    mk_run(slot, mk_formula_ladder_start, 0);
    uint8_t ok = rescale(V);
#ifdef MK_RANDOMISE_STEPS
    while (bits--) {
        mk_ladder_masked_steps(V, slot, swaps, 1);
        ok &= rescale(V);
    }
#else
    mk_ladder_masked_steps(V, slot, swaps, bits);
#endif
    mk_masked_swap(V, 4 * MK_LIMBS, swaps);
    mk_next_swap(swaps); /* which echoes that swap */
    mk_wipe_stack(0);
    return ok;
}

MK_NOINLINE uint8_t mk_raw_ladder(mk_fe *slot, const uint8_t *scalar, uint16_t bits)
{
    struct mk_swaps swaps;
    uint8_t ok = share_swaps(&swaps, scalar, bits);
    return ok & mk_masked_ladder(slot, &swaps, swaps.share, bits);
}

/* --- Blinding the scalar --- */

/* Gives m + t n, where n is the order. */
static void blind(uint8_t blinded[BLINDED_BYTES], const uint8_t *m, const uint8_t *t,
                  mk_flash_address order)
{
    mk_copy(blinded, m, MK_SCALAR_BYTES);
    mk_clear(blinded + MK_SCALAR_BYTES, MK_BLIND_BYTES);
    mk_copy(blinded + MK_SCALAR_BYTES, t, RANDOM_BYTES);
    mk_scalar_blind(blinded, order);
}

static MK_NOINLINE uint8_t blind_and_share(struct mk_swaps *swaps, const uint8_t *m, const uint8_t *t,
                                           mk_flash_address order)
{
    uint8_t blinded[BLINDED_BYTES];
    blind(blinded, m, t, order);
    return share_swaps(swaps, blinded, BLINDED_BITS);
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

MK_NOINLINE uint8_t mk_secret_ladder(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES])
{
    struct mk_swaps swaps;
    uint8_t side = side_var(slot), t[RANDOM_BYTES];
    uint8_t ok = draw(t, sizeof t) & (side != UNKNOWN);
    t[0] &= 0xfe; /* even, for points of order 2N and 2N' */
    ok &= blind_and_share(&swaps, m, t, side == ON_TWIST ? MK_FLASH_ADDRESS(mk_twist_order)
                                                         : MK_FLASH_ADDRESS(mk_order));
    return ok & mk_masked_ladder(slot, &swaps, swaps.share, BLINDED_BITS);
}

/* The witness keeps the echo in shares, as its first two words. */
MK_NOINLINE
uint8_t mk_witnessed_ladder(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES], mk_witness *witness)
{
    struct mk_swaps swaps;
    uint8_t ok = draw(witness->blind, RANDOM_BYTES);
    ok &= blind_and_share(&swaps, m, witness->blind, MK_FLASH_ADDRESS(mk_order));
    ok &= mk_masked_ladder(slot, &swaps, swaps.share, BLINDED_BITS);
    mk_clear(&witness->echo, sizeof witness->echo);
    mk_copy(&witness->echo, swaps.echo, 2 * sizeof swaps.echo[0]);
    return ok;
}

/* An echo of 32 bits is the sum of the four words of a whole one. */
MK_NOINLINE uint8_t mk_is_ladder_witness(mk_witness *witness, const uint8_t m[MK_SCALAR_BYTES])
{
    uint8_t blinded[BLINDED_BYTES];
    mk_word *word = (mk_word *)(void *)&witness->echo;
    blind(blinded, m, witness->blind, MK_FLASH_ADDRESS(mk_order));
    mk_is_echo(&witness->echo, blinded, BLINDED_BITS);
    word[0] ^= word[1] ^ word[2] ^ word[3];
    return mk_is_zero(word, sizeof *word);
}

/* --- The response, and the nonce --- */

/* Adds the key's scalar to a random number, and clears it. */
static MK_NOINLINE void hide_scalar(uint8_t *random, uint8_t d[MK_SCALAR_BYTES])
{
    unsigned carry = 0;
    for (uint8_t i = 0; i < 2 * MK_SCALAR_BYTES; i++, carry >>= 8) {
        carry += random[i] + (i < MK_SCALAR_BYTES ? d[i] : 0u);
        random[i] = (uint8_t)carry;
    }
    mk_clear(d, MK_SCALAR_BYTES);
    mk_scrub();
}

/* A power trace of h times d would show d, as h is known, and so would one of d's reduction. So a
 * random number that is 64 bits longer is added to d first, and the two are reduced apart. */
MK_NOINLINE uint8_t mk_split(mk_shares *shares)
{
    uint8_t wide[2 * MK_SCALAR_BYTES], *first = shares->share[0], *second = shares->share[1];
    mk_clear(wide, sizeof wide);
    uint8_t ok = draw(wide, MK_SCALAR_BYTES + 8);
    mk_scalar_reduce_wide(second, wide);
    hide_scalar(wide, first);
    mk_scalar_subtract(second, first, second);
    mk_scalar_reduce_wide(first, wide);
    return ok;
}

uint8_t mk_draw_hedge(mk_hedge *hedge)
{
    return draw(hedge, sizeof *hedge);
}

/* The prefix and the noise fill a block of their own, so the message meets only a random state. A
 * bit of the capacity sets this hash apart: were the noise known, a build without countermeasures
 * could otherwise be given a message for which it derives the same nonce. */
void mk_hedge_nonce(mk_shake *nonce, const mk_hedge *hedge)
{
    mk_copy(nonce->state.byte + nonce->used, hedge, sizeof *hedge);
    nonce->state.byte[sizeof nonce->state - 1] = 1;
    nonce->used = 0;
    mk_keccak_permute(&nonce->state, 0, MK_SHAKE_ROUNDS);
    mk_scrub();
}

#endif
