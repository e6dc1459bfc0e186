/* The comb on AVX-512 IFMA. Each of its three rounds is summed in a lane of its own, and the three
 * sums are then joined. `multiply_in_lanes` of pymukummer/comb/__init__.py is the model of this file. */
#include "bytes.h"
#ifdef MK_COMB_IN_LANES

#include "comb.h"
#include "ifma.h"

#if MK_COMB_ROUNDS != 3 || defined(MK_COUNTERMEASURES)
#error "muKummer: the comb in lanes has three rounds, and does not randomise its sums"
#endif

IFMA_INLINE quad quad_add(quad a, quad b)
{
    MK_UNROLLED
    for (int i = 0; i < 3; i++)
        a.limb[i] += b.limb[i];
    return a;
}

/* For a tight b. It adds 2 q. */
IFMA_INLINE quad quad_sub(quad a, quad b)
{
    MK_UNROLLED
    for (int i = 0; i < 3; i++)
        a.limb[i] += 2 * LIMB_FULL(i) - b.limb[i];
    return a;
}

/* Every slot is tight. */
#define GET(a) x = slot[a];
#define PRODUCT(a, b) x = quad_mul(slot[a], slot[b], 4);
#define SQUARE(a) x = quad_sqr(slot[a]);
#define PLUS(a) x = quad_add(x, slot[a]);
#define MINUS(a) x = quad_sub(x, slot[a]);
#define TAKE_FROM(a) x = quad_sub(slot[a], quad_carry(x));
#define PUT(r) slot[r] = quad_carry(x);
#define PASS PUT

static MK_NOINLINE MK_TARGET_IFMA void add_in_lanes(quad *slot)
{
    quad x;
#include "comb_add.h"
}

#undef GET
#undef PRODUCT
#undef SQUARE
#undef PLUS
#undef MINUS
#undef TAKE_FROM
#undef PUT

/* As mk_comb_entry with a secret, for every round in one pass over the table. */
IFMA_INLINE void scan_table(mk_fe P[MK_COMB_ROUNDS][4], const uint8_t *k, uint8_t table)
{
    typedef uint64_t half __attribute__((vector_size(32), aligned(8), may_alias));
    const lanes q_twice = {UINT64_MAX, INT64_MAX, UINT64_MAX, INT64_MAX};
    lanes u[MK_COMB_ROUNDS], v[MK_COMB_ROUNDS], index[MK_COMB_ROUNDS], negation[MK_COMB_ROUNDS];
    MK_UNROLLED
    for (int round = 0; round < MK_COMB_ROUNDS; round++) {
        uint8_t digits = mk_comb_digits(k, MK_COMB_TEETH, table, (uint8_t)round);
        uint64_t is_negative = mk_mask((digits >> (MK_COMB_TEETH - 1)) ^ 1);
        u[round] = v[round] = (lanes){0};
        index[round] = (lanes){0} + ((digits ^ is_negative) & (MK_COMB_ENTRIES - 1));
        negation[round] = q_twice & is_negative;
    }
    lanes place = {0};
    _Pragma("GCC unroll 4")
    for (int i = 0; i < MK_COMB_ENTRIES; i++, place += 1) {
        const half *entry = (const half *)mk_comb_tables[table][i];
        MK_UNROLLED
        for (int round = 0; round < MK_COMB_ROUNDS; round++) {
            lanes mask = (lanes)(index[round] == place);
            __asm__("" : "+x"(mask)); /* or a compiler might load under the mask, and skip lines */
            u[round] |= entry[0] & mask;
            v[round] |= entry[1] & mask;
        }
    }
    MK_UNROLLED
    for (int round = 0; round < MK_COMB_ROUNDS; round++) {
        ((half *)P[round])[0] = u[round];
        ((half *)P[round])[1] = v[round] ^ negation[round];
    }
}

/* A table's entry for each round. The fourth lane idles. */
IFMA_INLINE void take_entries(quad point[4], const uint8_t *k, uint8_t table, uint8_t secrecy)
{
    mk_fe P[MK_COMB_ROUNDS][4];
    if (secrecy == MK_SECRET)
        scan_table(P, k, table);
    else
        for (uint8_t round = 0; round < MK_COMB_ROUNDS; round++)
            mk_comb_entry(P[round], MK_FLASH_ADDRESS(mk_comb_tables[table]), MK_COMB_ENTRIES,
                          mk_comb_digits(k, MK_COMB_TEETH, table, round), MK_PUBLIC);
    MK_UNROLLED
    for (int i = 0; i < 4; i++)
        point[i] = quad_of((const mk_fe[4]){P[0][i], P[1][i], P[2][i]});
}

IFMA_INLINE void take_sum(mk_fe sum[MK_SUM_SLOTS], const quad *slot, int round)
{
    for (int i = 0; i < MK_SUM_SLOTS; i++)
        sum[i] = quad_lane(slot[i], round);
}

static MK_NOINLINE MK_TARGET_IFMA void comb_ifma(mk_fe *sum, const uint8_t *k, uint8_t secrecy)
{
    quad slot[MK_COMB_ADD_SLOTS];
    mk_fe joined[MK_COMB_JOIN_SLOTS];

    /* The first entries, with every denominator 1 and t = 0. */
    take_entries(slot, k, 0, secrecy);
    for (int i = 4; i < MK_SUM_SLOTS; i++)
        slot[i] = (quad){{(lanes){0} + (i < MK_SUM_SLOTS - 1)}};
    for (uint8_t table = 1; table < MK_COMB_TABLES; table++) {
        take_entries(slot + MK_SUM_SLOTS, k, table, secrecy);
        add_in_lanes(slot);
    }

    take_sum(joined, slot, MK_COMB_ROUNDS - 1);
    for (int round = MK_COMB_ROUNDS - 1; round--;) {
        take_sum(joined + MK_SUM_SLOTS, slot, round);
        mk_run(joined, mk_formula_comb_join, 0);
    }
    mk_copy(sum, joined, MK_SUM_SLOTS * sizeof(mk_fe));
}

uint8_t mk_comb_in_lanes(mk_fe *slot, const uint8_t k[MK_SCALAR_BYTES], uint8_t secrecy)
{
    if (mk_chosen_path != MK_IFMA)
        return 0;
    comb_ifma(slot, k, secrecy);
    return 1;
}

#endif
