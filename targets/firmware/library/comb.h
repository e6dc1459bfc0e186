/* The steps of a comb, for base_comb.c and prepared.c. pymukummer/comb/__init__.py is their model.
 *
 * A scalar k is read as a sum of digits +1 and -1 times powers of two: digit i is +1 if bit i + 1
 * of k is set. The running sum is in the first MK_SUM_SLOTS slots, and the point to add comes
 * next. */
#ifndef MK_COMB_H
#define MK_COMB_H

#include "base.h"
#include "bytes.h"

#define MK_SUM_SLOTS 10
/* Each step leaves a trace in this slot of the sum: an addition leaves the v0 of the point that it
 * added, and a doubling leaves zero. So the traces show which steps really ran. */
#define MK_TRACE_SLOT 9
#define MK_ENTRY_BYTES (4 * sizeof(mk_fe))

enum { MK_PUBLIC, MK_SECRET };

/* P[4] -> sum[10], with every denominator 1. */
void mk_comb_lift(mk_fe *slot);

/* nothing -> [m]P as a weighted sum[10]. It leaves its echo in MK_COMB_ECHO_SLOT. */
void mk_comb(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES], uint8_t secrecy);

/* Gives k the digits of m, and starts the sum with the first entry that they choose. */
void mk_comb_start(mk_fe *slot, uint8_t k[MK_SCALAR_BYTES], const uint8_t m[MK_SCALAR_BYTES],
                   uint8_t secrecy);

/* Adds the generator's entries for a round, and echoes those steps. The rounds count
 * down from MK_COMB_ROUNDS - 1, and the caller doubles the sum between them. */
void mk_comb_round(mk_fe *slot, const uint8_t k[MK_SCALAR_BYTES], uint8_t round, uint8_t secrecy);

/* With MK_COMB_IN_LANES, all the rounds at once, from nothing. It returns 0, and does nothing, if
 * the CPU has no vectors for that. */
uint8_t mk_comb_in_lanes(mk_fe *slot, const uint8_t k[MK_SCALAR_BYTES], uint8_t secrecy);

/* Whether m is none of 0, 1 and N - 1. A comb could multiply by the last two, but the small profile
 * cannot, and both must refuse alike. */
uint8_t mk_is_recoverable(const uint8_t m[MK_SCALAR_BYTES]);

#if MK_COMB_ROUNDS != 3
#error "mk_comb_digits takes every third bit"
#endif

/* The digits that choose an entry of a table in a round, as bits. */
static inline uint8_t mk_comb_digits(const uint8_t *k, uint8_t teeth, uint8_t table, uint8_t round)
{
    unsigned lowest = MK_COMB_ROUNDS * teeth * table + round + 1u;
    const uint8_t *byte = k + (lowest + MK_COMB_ROUNDS * (teeth - 1u)) / 8;
    uint32_t bits = *byte;
    while (byte != k + lowest / 8)
        bits = bits << 8 | *--byte;
    /* Every third bit, gathered in twos, in fours, and then all together. */
    bits = bits >> lowest % 8 & 0x49249;
    bits = (bits | bits >> 2) & 0xc30c3;
    bits = (bits | bits >> 4) & 0x0f00f;
    return (uint8_t)((bits | bits >> 8) & ((1u << teeth) - 1));
}

/* The point that those digits stand for. A table holds only the points whose top digit is +1. For
 * the others, this takes the point of the opposite digits, and negates it. It is inline so that
 * each comb gets a copy for its own number of teeth. */
static inline void mk_comb_entry(mk_fe P[4], mk_flash_address tables, uint8_t teeth,
                                 const uint8_t *k, uint8_t table, uint8_t round, uint8_t secrecy)
{
    const uint8_t count = (uint8_t)(1 << (teeth - 1));
    uint8_t digits = mk_comb_digits(k, teeth, table, round);
    mk_limb is_negative = mk_mask((digits >> (teeth - 1)) ^ 1);
    uint8_t index = (uint8_t)((digits ^ is_negative) & (count - 1u));

    tables += table * (count * MK_ENTRY_BYTES);
    if (secrecy == MK_SECRET) {
        mk_lookup(P, tables, count, index);
    } else {
        tables += index * MK_ENTRY_BYTES;
#if MK_BEST == MK_BY_M4
        MK_UNROLLED_ON_M4
        for (uint8_t i = 0; i < 4; i++)
            mk_load_element(P + i, tables + i * sizeof *P);
#else
        mk_load(P, tables, MK_ENTRY_BYTES);
#endif
        if (!is_negative)
            return;
    }
    /* Entries are below q, so q - a is a with its 127 bits flipped. */
    MK_UNROLLED_ON_M4
    for (uint8_t i = 0; i < MK_LIMBS - 1; i++) {
        P[2].limb[i] ^= is_negative;
        P[3].limb[i] ^= is_negative;
    }
    P[2].limb[MK_LIMBS - 1] ^= is_negative >> 1;
    P[3].limb[MK_LIMBS - 1] ^= is_negative >> 1;
}

#endif
