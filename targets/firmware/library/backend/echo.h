/* The echo of mk_ladder_echoed, for the ladders in C. */
#ifndef MK_ECHO_H
#define MK_ECHO_H

#include "backend.h"

/* Rotates the echo left, and adds the mask's bit to it. */
static inline void mk_echo_swap(mk_fe *echo, mk_limb mask)
{
    mk_limb below = echo->limb[MK_LIMBS - 1] ^ mask;
    for (uint8_t i = 0; i < MK_LIMBS; i++) {
        mk_limb limb = echo->limb[i];
        echo->limb[i] = (mk_limb)(limb << 1 | below >> (MK_LIMB_BITS - 1));
        below = limb;
    }
}

#endif
