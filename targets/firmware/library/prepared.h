/* The layout of a prepared key's table. pymukummer/comb/prepared.py is the model. */
#ifndef MK_PREPARED_H
#define MK_PREPARED_H

#include "comb.h"
#include "verify.h"

#define MK_PREPARED_VERSION 1
#define MK_PREPARED_DIGITS 126
#define MK_PREPARED_TABLES(teeth) (MK_PREPARED_DIGITS / MK_COMB_ROUNDS / (teeth))
#define MK_LARGE_TEETH 7
#define MK_SMALL_TEETH 3

/* It is padded with zeros to the size of an entry. The remainders follow, and then the comb. */
typedef struct {
    uint8_t public_key[MK_PUBLIC_BYTES];
    uint8_t version, teeth;
} mk_prepared_heading;

#define MK_REMAINDERS 4

/* One view of the caller's table. */
typedef struct {
    volatile mk_flash_address table;
    mk_prepared_heading heading;
} mk_prepared_view;

/* As mk_recommit_var, for the key of a table. It points the claim at the key in each heading. */
uint8_t mk_recommit_prepared_var(mk_claim *claim, mk_prepared_view view[MK_VIEWS]);

#endif
