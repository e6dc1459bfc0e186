/* Algorithms 6 and 7 on the field section's routines, where ladder_wide.c does not serve. */
#include "backend/echo.h"
#include "backend/multiplier.h"
#if MK_LADDER == MK_BY_PORTABLE && !defined(MK_WIDE_LADDER)

/* The echo is found from where the loop stopped, so that it is lost if a skip cuts the loop short. */
static void swap_if(mk_fe V[8], uint8_t bit, uint8_t is_echoed)
{
    mk_limb mask = mk_mask(bit);
    mk_fe *element = V;
    for (; element < V + 4; element++) {
        for (uint8_t j = 0; j < MK_LIMBS; j++) {
            mk_limb difference = (element[0].limb[j] ^ element[4].limb[j]) & mask;
            element[0].limb[j] ^= difference;
            element[4].limb[j] ^= difference;
        }
        __asm__("" : "+r"(element));
    }
    if (is_echoed)
        mk_echo_swap(element + 4, mask);
}

/* Both sets of inverse theta constants can be scaled to the form (-a : b : c : d). */
static void scale(mk_fe P[4], uint16_t a, uint16_t b, uint16_t c, uint16_t d)
{
    mk_fe_mul_small(&P[0], &P[0], a);
    mk_fe_neg(&P[0], &P[0]);
    mk_fe_mul_small(&P[1], &P[1], b);
    mk_fe_mul_small(&P[2], &P[2], c);
    mk_fe_mul_small(&P[3], &P[3], d);
}

/* It is inline, since the echo would not show that a call to it was skipped. */
MK_HOT void xdbladd(mk_fe V[8], const mk_fe wrapped[3])
{
    mk_fe *V1 = V, *V2 = V + 4;
    mk_hadamard(V1, V1);
    mk_hadamard(V2, V2);
    for (uint8_t i = 0; i < 4; i++) {
        mk_fe_mul(&V2[i], &V1[i], &V2[i]);
        mk_fe_sqr(&V1[i], &V1[i]);
    }
    for (mk_fe *P = V1; P <= V2; P += 4) {
        scale(P, 833, 2499, 1617, 561);
        mk_hadamard(P, P);
    }
    for (uint8_t i = 0; i < 8; i++)
        mk_fe_sqr(&V[i], &V[i]);
    scale(V1, 114, 57, 66, 418);
    for (uint8_t i = 0; i < 3; i++)
        mk_fe_mul(&V2[1 + i], &V2[1 + i], &wrapped[i]);
}

static void climb(mk_fe *V, const mk_fe wrapped[3], const uint8_t *scalar, uint16_t bits,
                  uint8_t is_echoed)
{
    uint8_t swapped = 0;
    while (bits--) {
        uint8_t bit = scalar[bits / 8] >> bits % 8 & 1;
        swap_if(V, swapped ^ bit, is_echoed);
        swapped = bit;
        xdbladd(V, wrapped);
    }
    swap_if(V, swapped, is_echoed);
}

void mk_ladder_steps(mk_fe V[8], const mk_fe wrapped[3], const uint8_t *scalar, uint16_t bits)
{
    climb(V, wrapped, scalar, bits, 0);
}

void mk_ladder_echoed(mk_fe V[9], const mk_fe wrapped[3], const uint8_t *scalar, uint16_t bits)
{
    climb(V, wrapped, scalar, bits, 1);
}

#endif
