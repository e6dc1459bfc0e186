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

/* The digits that choose an entry of a table in a round, as bits. It is inline so that the
 * generator's comb gets a copy for its own number of teeth. */
MK_INLINE uint8_t mk_comb_digits(const uint8_t *k, uint8_t teeth, uint8_t table, uint8_t round)
{
    const uint8_t lowest = (uint8_t)(MK_COMB_ROUNDS * teeth * table + round + 1);
    const uint8_t *first = k + lowest / 8;
    const uint8_t *last = k + (uint8_t)(lowest + MK_COMB_ROUNDS * (teeth - 1)) / 8;
    /* A byte past the last is not read. What stands in for it holds no digit. */
    uint32_t bits = *first | (uint32_t)first[last > first] << 8 | (uint32_t)*last << 16;
    if (teeth > 6 && last > first + 2)
        bits = (uint16_t)bits | (uint32_t)first[2] << 16 | (uint32_t)*last << 24;
    bits >>= lowest % 8;
    /* Every third bit, gathered in twos, and then all together. */
    unsigned six = bits & 0x9249;
    six = (six | six >> 2) & 0x30c3;
    six = (six | six >> 4 | six >> 8) & 0x3f;
    return (uint8_t)((six | (bits >> 12 & 0x40)) & ((1u << teeth) - 1));
}

/* The point that some digits stand for, from the table at this address. A table holds only the points
 * whose top digit is +1. For the others, this takes the point of the opposite digits, and negates
 * it. `count` is the number of entries. */
void mk_comb_entry(mk_fe P[4], mk_flash_address table, uint8_t count, uint8_t digits, uint8_t secrecy);

#endif
