/* Making a prepared key's table at run time, with the comb's own formulas. So every point here is
 * on the shifted curve. An AVR could not use the result: it reads tables from flash. */
#include "bytes.h"
#include "prepared.h"
#include "verify.h"

#if defined(MK_FAST) && !defined(__AVR__)

typedef mk_fe mk_point[4];

/* From the first slots, to the shifted curve and canonical elements. */
static void put_shifted(mk_point R, mk_fe *slot)
{
    mk_run(slot, mk_formula_comb_shift, 0);
    for (uint8_t i = 0; i < 4; i++)
        mk_fe_freeze(R + i, slot + i);
}

/* R = [2^doublings]P + sign Q, where the sign is -1, 0 or 1. */
static MK_NOINLINE uint8_t double_and_add(mk_point R, const mk_point P, uint8_t doublings, int sign,
                                          const mk_point Q)
{
    mk_fe slot[MK_COMB_SLOTS], *addend = slot + MK_SUM_SLOTS;
    mk_copy(slot, P, sizeof(mk_point));
    mk_comb_lift(slot);
    while (doublings--)
        mk_run(slot, mk_formula_comb_double, 0);
    if (sign) {
        mk_copy(addend, Q, sizeof(mk_point));
        for (uint8_t i = 2; sign < 0 && i < 4; i++)
            mk_fe_neg(addend + i, addend + i);
        mk_comb_add(slot);
    }
    uint8_t ok = mk_run(slot, mk_formula_comb_finish, 0);
    put_shifted(R, slot);
    return ok;
}

/* `tooth` is the table's lowest, and becomes the next table's. The first entry has every digit -1
 * but the top one, and to turn a digit to +1 adds its tooth twice. */
static MK_NOINLINE uint8_t fill_table(mk_point *entry, mk_point tooth, uint8_t teeth)
{
    uint8_t ok = 1;
    mk_point twice;
    mk_copy(entry, tooth, sizeof(mk_point));
    for (uint8_t i = 1; i < teeth; i++)
        ok &= double_and_add(entry[0], entry[0], MK_COMB_ROUNDS, -1, tooth);
    for (unsigned done = 1; done < 1u << (teeth - 1); done *= 2) {
        ok &= double_and_add(twice, tooth, 1, 0, NULL);
        for (unsigned i = 0; i < done; i++)
            ok &= double_and_add(entry[done + i], entry[i], 0, 1, twice);
        ok &= double_and_add(tooth, twice, MK_COMB_ROUNDS - 1, 0, NULL);
    }
    return ok & double_and_add(tooth, tooth, MK_COMB_ROUNDS, 0, NULL);
}

/* It fails for a key that mk_verify refuses whatever the signature, as it does this one. */
static MK_NOINLINE uint8_t read_key(mk_point Q, const uint8_t public_key[MK_PUBLIC_BYTES])
{
    mk_fe slot[MK_MAX(MK_DECOMPRESS_SLOTS, MK_COMB_SHIFT_SLOTS)];
    uint8_t *signature = (uint8_t *)slot;
    mk_claim claim;
    for (uint8_t i = 0; i < MK_SIGNATURE_BYTES; i++)
        signature[i] = 1;
    MK_KEEP_INPUTS(claim, public_key, signature);
    uint8_t ok = mk_recommit_var(&claim) && mk_decompress(slot, public_key);
    if (ok)
        put_shifted(Q, slot);
    return ok;
}

/* The remainders are Q times 2^126 - 1, 2^126, 3 * 2^126 - 1 and 3 * 2^126. The second is the tooth
 * that comes after the last table's. */
static uint8_t fill_points(mk_point *remainder, const uint8_t *public_key, uint8_t teeth)
{
    mk_fe *Q = remainder[0], *tooth = remainder[1];
    mk_point *entries = remainder + MK_REMAINDERS;
    if (!read_key(Q, public_key))
        return 0;
    uint8_t ok = 1;
    mk_copy(tooth, Q, sizeof(mk_point));
    for (uint8_t digit = 0; digit < MK_PREPARED_DIGITS; digit += MK_COMB_ROUNDS * teeth) {
        ok &= fill_table(entries, tooth, teeth);
        entries += 1u << (teeth - 1);
    }
    ok &= double_and_add(remainder[3], tooth, 1, 1, tooth);
    ok &= double_and_add(remainder[2], remainder[3], 0, -1, Q);
    return ok & double_and_add(remainder[0], tooth, 0, -1, Q);
}

int mk_prepare(uint64_t *table, size_t size, const uint8_t public_key[MK_PUBLIC_BYTES])
{
    mk_prepared_heading heading;
    mk_copy(heading.public_key, public_key, MK_PUBLIC_BYTES);
    heading.version = MK_PREPARED_VERSION;
    heading.teeth = size == MK_PREPARED_BYTES ? MK_LARGE_TEETH : MK_SMALL_TEETH;
    if ((size != MK_PREPARED_BYTES && size != MK_PREPARED_SMALL_BYTES) ||
        !fill_points((mk_point *)(void *)table + 1, heading.public_key, heading.teeth)) {
        mk_clear(table, size);
        return MK_REFUSED;
    }
    mk_clear(table, MK_ENTRY_BYTES);
    mk_copy(table, &heading, sizeof heading);
    return MK_OK;
}

#endif
