/* Verifying with a prepared key: one running sum takes in the generator's comb and the key's. */
#include "prepared.h"

#ifdef MK_FAST

/* The echo of the key's comb is all of each step's trace, by Horner's rule. A shorter one would not
 * do, since whoever sends a signature could search for an h that fits it. */
static void echo_trace(mk_fe *echo, const mk_fe *trace)
{
    if (MK_CHECKED) {
        mk_fe_add(echo, echo, echo);
        mk_fe_add(echo, echo, trace);
    }
}

/* Adds the point that follows the sum, if the digits `k` of s are given, and echoes its trace. */
static void take_point(mk_fe *slot, mk_fe *echo, const uint8_t *k)
{
    if (k)
        mk_comb_add(slot);
    echo_trace(echo, slot + (k ? MK_TRACE_SLOT : MK_SUM_SLOTS + 3));
}

/* Goes through the entries that h chooses. With `k` it adds them, and the generator's, to the sum.
 * With NULL it only works out their echo. The two echoes follow the comb's slots. */
static MK_NOINLINE void walk_combs(mk_fe *slot, const mk_prepared_view *view, const uint8_t *h,
                                   const uint8_t *k)
{
    const uint8_t teeth = view->heading.teeth, count = (uint8_t)(1 << (teeth - 1));
    const uint8_t tables = teeth == MK_LARGE_TEETH ? MK_PREPARED_TABLES(MK_LARGE_TEETH)
                                                   : MK_PREPARED_TABLES(MK_SMALL_TEETH);
    const mk_flash_address remainders = view->table + MK_ENTRY_BYTES;
    mk_fe *P = slot + MK_SUM_SLOTS, *echo = slot + MK_COMB_SLOTS + (k ? MK_FIRST : MK_SECOND);

    for (uint8_t round = MK_COMB_ROUNDS; round--;) {
        if (k)
            mk_comb_round(slot, k, round, MK_PUBLIC);
        for (uint8_t i = 0; i < tables; i++) {
            mk_comb_entry(P, remainders + (MK_REMAINDERS + i * count) * MK_ENTRY_BYTES, count,
                          mk_comb_digits(h, teeth, i, round), MK_PUBLIC);
            take_point(slot, echo, k);
        }
        if (round) {
            if (k)
                mk_run(slot, mk_formula_comb_double, 0);
            else
                mk_clear(slot + MK_TRACE_SLOT, sizeof *slot);
            echo_trace(echo, slot + MK_TRACE_SLOT);
        }
    }
    /* Bits 0 and 127 of h gave no digit. */
    uint8_t remainder = (h[0] & 1) | (h[MK_CHALLENGE_BYTES - 1] >> 6 & 2);
    mk_load(P, remainders + remainder * MK_ENTRY_BYTES, MK_ENTRY_BYTES);
    take_point(slot, echo, k);
    if (MK_CHECKED)
        mk_fe_freeze(echo, echo);
}

/* It fails for the scalars that mk_verify refuses, wherever an addition does, and after a skip. */
static MK_NOINLINE uint8_t by_combs(mk_claim *claim, const mk_prepared_view view[MK_VIEWS])
{
    const uint8_t *s = claim->inputs[MK_FIRST].signature, *h = s + MK_SCALAR_BYTES;
    mk_fe slot[MK_COMB_SLOTS + 2 * MK_CHECKED], *echo = slot + MK_COMB_SLOTS;
    uint8_t k[MK_SCALAR_BYTES];

    if (!mk_scalar_is_reduced(s) || !mk_is_recoverable(s) ||
        (h[0] < 2 && mk_is_zero(h + 1, MK_CHALLENGE_BYTES - 1)))
        return 0;
    mk_comb_start(slot, k, s, MK_PUBLIC);
    mk_clear(echo, 2 * MK_CHECKED * sizeof *echo);
    walk_combs(slot, view + MK_FIRST, h, k);
    if (!mk_run(slot, mk_formula_comb_finish, 0))
        return 0;
    if (MK_CHECKED) {
        s = claim->inputs[MK_SECOND].signature;
        walk_combs(slot, view + MK_SECOND, s + MK_SCALAR_BYTES, NULL);
        if (!mk_scalar_is_reduced(s) || !mk_equal(echo + MK_FIRST, echo + MK_SECOND, sizeof *echo))
            return 0;
    }
    return mk_encode_views(claim->T[MK_FIRST], claim->T[MK_SECOND], slot);
}

static MK_NOINLINE uint8_t read_heading(volatile mk_inputs *inputs, mk_prepared_view *view)
{
    mk_prepared_heading *heading = &view->heading;
    mk_load(heading, view->table, sizeof *heading);
    inputs->public_key = heading->public_key;
    return heading->version == MK_PREPARED_VERSION &&
           (heading->teeth == MK_LARGE_TEETH || heading->teeth == MK_SMALL_TEETH);
}

/* A signer can steer the sum into a case that the additions miss. The ordinary way then decides. */
MK_NOINLINE uint8_t mk_recommit_prepared_var(mk_claim *claim, mk_prepared_view view[MK_VIEWS])
{
    return read_heading(claim->inputs + MK_FIRST, view + MK_FIRST) &&
           (!MK_CHECKED || read_heading(claim->inputs + MK_SECOND, view + MK_SECOND)) &&
           (by_combs(claim, view) || mk_recommit_var(claim));
}

int MK_FENCED(mk_verify_prepared)(mk_flash_address table, const uint8_t *message, size_t length,
                                  const uint8_t signature[MK_SIGNATURE_BYTES])
{
    mk_claim claim;
    mk_prepared_view view[MK_VIEWS];
    MK_KEEP(view, table, table);
    MK_KEEP(claim.message, bytes, message);
    MK_KEEP(claim.message, length, length);
    MK_KEEP_INPUTS(claim, NULL, signature);
    MK_FENCE();
    return mk_verify_message(&claim, mk_recommit_prepared_var(&claim, view)) - MK_BOTH_MARKS;
}

int MK_FENCED(mk_verify_prepared_init)(mk_verifier *state, mk_flash_address table,
                                       const uint8_t signature[MK_SIGNATURE_BYTES])
{
    mk_claim claim;
    mk_prepared_view view[MK_VIEWS];
    MK_KEEP(claim.message, shake, mk_shake_in(&state->hash));
    MK_KEEP(view, table, table);
    MK_KEEP_INPUTS(claim, NULL, signature);
    MK_FENCE();
    claim.message[MK_SECOND].shake->is_open = 0;
    return mk_verify_start(&claim, mk_recommit_prepared_var(&claim, view));
}

#endif
