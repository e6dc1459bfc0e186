/* Multiples of the generator P, for m below N. group.h explains the slots and the notation.
 *
 * base_comb.c has them by a comb, and base_ladder.c by the ladder. MK_FAST chooses the comb, but a
 * power trace can read a comb's entries, so MK_COUNTERMEASURES keeps the ladder for secrets. */
#ifndef MK_BASE_H
#define MK_BASE_H

#include "secrets.h"
#include "verify.h"

#ifdef MK_FAST
/* An echo lies among the slots, so that steps which a skip sends to other memory are missing from
 * it. */
#define MK_COMB_ECHO_SLOT \
    MK_MAX(MK_MAX(MK_COMB_ADD_SLOTS, MK_COMB_DOUBLE_SLOTS), MK_COMB_FINISH_SLOTS)
#define MK_COMB_SLOTS (MK_COMB_ECHO_SLOT + MK_CHECKED)
#define MK_COMBINE_SLOTS                                                    \
    MK_MAX(MK_MAX(4 + MK_ECHOED_LADDER_SLOTS, MK_RECOVER_PROJECTIVE_SLOTS), \
           MK_MAX(5 + MK_COMB_SLOTS, MK_COMB_FINISH_PROJECTIVE_SLOTS))
#else
#define MK_COMBINE_SLOTS (4 + MK_MULTIPLY_SLOTS)
#endif

/* Each MK_..._STACK is what a secret multiple takes besides its slots. */
#if defined(MK_FAST) && !defined(MK_COUNTERMEASURES)
#define MK_SECRETS_BY_COMB
#define MK_MULTIPLY_BASE_SLOTS MK_COMB_SLOTS
#define MK_KUMMER_BASE_SLOTS MK_COMB_SLOTS
#define MK_BASE_STACK (4 * MK_SCALAR_BYTES) /* the digits, and the addition's running values in C */
#define MK_KUMMER_BASE_STACK MK_BASE_STACK
#else
#define MK_MULTIPLY_BASE_SLOTS MK_MULTIPLY_SLOTS
#define MK_KUMMER_BASE_SLOTS MK_ECHOED_LADDER_SLOTS
#define MK_BASE_STACK (MK_CHECKED * 8 * sizeof(mk_fe) + MK_SECRET_LADDER_STACK)
#define MK_KUMMER_BASE_STACK MK_SECRET_LADDER_STACK
#endif

/* nothing -> [m]P[4]. It fails for 0, 1 and N - 1. */
uint8_t mk_multiply_base(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES], mk_witness *witness);

/* nothing -> [m]P[4] on the Kummer surface. It may fail for 0. */
uint8_t mk_kummer_base(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES], mk_witness *witness);

/* Returns 1 if the multiplication that left this witness took the steps that m calls for. */
uint8_t mk_is_witness_of(mk_witness *witness, const uint8_t m[MK_SCALAR_BYTES]);

/* Q[4], wrapped[3] -> nothing. It gives the claim T = [s]P + [h]Q, in variable time. It fails for
 * an s of 0, 1 and N - 1, where mk_multiply or ADD does, and after a skip. It encodes T itself, or
 * Q would pass for T if the call were skipped. */
uint8_t mk_combine_var(mk_fe *slot, mk_claim *claim);

#endif
