/* Integers modulo the group order N, as little-endian bytes. An output may be an input. */
#ifndef MK_SCALAR_H
#define MK_SCALAR_H

#include "mk_flash.h"

#define MK_SCALAR_BYTES 32
#define MK_SCALAR_BITS 250 /* of N */
#define MK_RAW_SCALAR_BITS 251
#define MK_CHALLENGE_BYTES 16

uint8_t mk_scalar_is_reduced(const uint8_t s[MK_SCALAR_BYTES]);

void mk_scalar_reduce(uint8_t r[MK_SCALAR_BYTES], const uint8_t s[MK_SCALAR_BYTES]);

void mk_scalar_reduce_wide(uint8_t r[MK_SCALAR_BYTES], const uint8_t wide[2 * MK_SCALAR_BYTES]);

/* 16 d mod N. */
void mk_scalar_times_cofactor(uint8_t r[MK_SCALAR_BYTES], const uint8_t d[MK_SCALAR_BYTES]);

/* (r - 16 h d) mod N, for r below N. */
void mk_scalar_response(uint8_t s[MK_SCALAR_BYTES], const uint8_t r[MK_SCALAR_BYTES],
                        const uint8_t h[MK_CHALLENGE_BYTES], const uint8_t d[MK_SCALAR_BYTES]);

/* r becomes (r + a b) mod N, for r and a below 2^250. */
void mk_scalar_add_product(uint8_t r[MK_SCALAR_BYTES], const uint8_t a[MK_SCALAR_BYTES],
                           const uint8_t b[MK_SCALAR_BYTES]);

/* (a - b) mod N, for both below N. */
void mk_scalar_subtract(uint8_t r[MK_SCALAR_BYTES], const uint8_t a[MK_SCALAR_BYTES],
                        const uint8_t b[MK_SCALAR_BYTES]);

/* Whichever of m and m - N is odd, in two's complement. */
void mk_scalar_make_odd(uint8_t k[MK_SCALAR_BYTES], const uint8_t m[MK_SCALAR_BYTES]);

/* The room for t in m + t N, which is a whole number of digits. */
#define MK_BLIND_BYTES 12

/* `blinded` holds m and then t, and becomes m + t n, for a 32-byte `order` n in MK_FLASH. */
void mk_scalar_blind(uint8_t blinded[MK_SCALAR_BYTES + MK_BLIND_BYTES], mk_flash_address order);

#endif
