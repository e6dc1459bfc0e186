/* base.h as in the paper: the ladder, and recovery. */
#include "base.h"

#ifndef MK_SECRETS_BY_COMB

/* Recovery runs twice, since a skip of one of its negations gives -[m]P, which is on the curve. */
MK_NOINLINE
uint8_t mk_multiply_base(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES], mk_witness *witness)
{
    mk_run(slot, mk_formula_generator, 0);
    uint8_t ok = mk_witnessed_ladder(slot + 4, m, witness);
    if (!MK_CHECKED)
        return ok & mk_run(slot, mk_formula_recover_wrapped, 0);

    mk_fe kept[8];
    mk_copy(kept, slot + 7, sizeof kept);
    ok &= mk_run(slot, mk_formula_recover_wrapped, 0);
    mk_copy(slot + 7, kept, sizeof kept);
    mk_copy(kept, slot, 4 * sizeof(mk_fe));
    mk_run(slot, mk_formula_generator, 0);
    mk_run(slot, mk_formula_recover_wrapped, 0);
    return ok & mk_equal(kept, slot, 4 * sizeof(mk_fe));
}

uint8_t mk_kummer_base(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES], mk_witness *witness)
{
    mk_run(slot, mk_formula_generator, 0);
    mk_copy(slot, slot + 4, 3 * sizeof(mk_fe));
    uint8_t ok = mk_witnessed_ladder(slot, m, witness);
    mk_copy(slot, slot + 3, 4 * sizeof(mk_fe));
    return ok;
}

uint8_t mk_is_witness_of(mk_witness *witness, const uint8_t m[MK_SCALAR_BYTES])
{
    return mk_is_ladder_witness(witness, m);
}

#endif

#ifndef MK_FAST

uint8_t mk_combine_var(mk_fe *slot, mk_claim *claim)
{
    const uint8_t *s = claim->inputs[MK_FIRST].signature, *h = s + MK_SCALAR_BYTES;
    const uint8_t *second_h = claim->inputs[MK_SECOND].signature + MK_SCALAR_BYTES;
#ifdef MK_FPGA
    if (!MK_CHECKED) {
        /* The core has two slots, so it runs both ladders at once. */
        mk_fe base[4 + MK_LADDER_SLOTS];
        mk_run(base, mk_formula_generator, 0);
        if (!mk_fpga_two_ladders(slot + 4, h, 8 * MK_CHALLENGE_BYTES, base + 4, s, MK_SCALAR_BITS) ||
            !mk_run(slot, mk_formula_recover_wrapped, 0))
            return 0;
        mk_copy(slot + 4, base, sizeof base);
        return mk_run(slot + 4, mk_formula_recover_wrapped, 0) && mk_run(slot, mk_formula_add, 0) &&
               mk_encode_views(claim->T[MK_FIRST], claim->T[MK_SECOND], slot);
    }
#endif
    /* If recovery were skipped, Q would stand in for [h]Q. */
    mk_fe key_u1;
    mk_copy(&key_u1, slot, sizeof key_u1);
    if (!mk_checked_ladder_var(slot + 4, h, second_h, 8 * MK_CHALLENGE_BYTES) ||
        !mk_run(slot, mk_formula_recover_wrapped, 0) ||
        (MK_CHECKED && mk_equal(&key_u1, slot, sizeof key_u1)))
        return 0;
    mk_run(slot + 4, mk_formula_generator, 0);
    return mk_multiply(slot + 4, s, MK_SCALAR_BITS) && mk_run(slot, mk_formula_add, 0) &&
           mk_encode_views(claim->T[MK_FIRST], claim->T[MK_SECOND], slot);
}

#endif
