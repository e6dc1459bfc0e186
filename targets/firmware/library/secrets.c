/* secrets.h without the countermeasures. */
#include "secrets.h"

#ifndef MK_COUNTERMEASURES

uint8_t mk_raw_ladder(mk_fe *slot, const uint8_t *scalar, uint16_t bits)
{
    uint8_t ok = mk_ladder(slot, scalar, bits);
    mk_wipe_stack(0);
    return ok;
}

uint8_t mk_secret_ladder(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES])
{
    return mk_raw_ladder(slot, m, MK_SCALAR_BITS);
}

uint8_t mk_witnessed_ladder(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES], mk_witness *witness)
{
    if (!MK_CHECKED)
        return mk_secret_ladder(slot, m);
    uint8_t ok = mk_echoed_ladder(slot, m, MK_SCALAR_BITS);
    mk_copy(&witness->echo, slot + MK_ECHO_SLOT, sizeof witness->echo);
    mk_wipe_stack(0);
    return ok;
}

uint8_t mk_is_ladder_witness(mk_witness *witness, const uint8_t m[MK_SCALAR_BYTES])
{
    return mk_is_echo(&witness->echo, m, MK_SCALAR_BITS);
}

uint8_t mk_split(mk_shares *shares)
{
    (void)shares;
    return 1;
}

#endif
