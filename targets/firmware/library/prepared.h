/* The layout of a prepared key's table. pymukummer/comb/prepared.py is the model. */
#ifndef MK_PREPARED_H
#define MK_PREPARED_H

#include "comb.h"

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

/* As mk_recommit_var, for the key of a table. It also gives the heading, for the key in it. */
uint8_t mk_recommit_prepared_var(uint8_t T[MK_PUBLIC_BYTES], mk_prepared_heading *heading,
                                 mk_flash_address table,
                                 const uint8_t signature[MK_SIGNATURE_BYTES]);

#endif
