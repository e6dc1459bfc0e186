#include "qdsa.h"

#define TAU_BYTE 15   /* its top bit, above the element a */
#define SIGMA_BYTE 31 /* its top bit, above the element b */

const uint8_t *mk_qdsa_compress(mk_fe *slot)
{
    uint8_t *bytes = (uint8_t *)slot, bits = mk_run(slot, mk_formula_qdsa_compress, 0);
    mk_fe_freeze(slot, slot);
    mk_fe_freeze(slot + 1, slot + 1);
    bytes[TAU_BYTE] |= (uint8_t)(bits << 7);
    bytes[SIGMA_BYTE] |= (uint8_t)(bits >> 1 << 7);
    return bytes;
}

/* nothing -> a, b. It returns tau, and then sigma, as bits. */
static uint8_t unpack(mk_fe *slot, const uint8_t encoded[MK_QDSA_POINT_BYTES])
{
    uint8_t *bytes = (uint8_t *)slot;
    mk_copy(bytes, encoded, MK_QDSA_POINT_BYTES);
    bytes[TAU_BYTE] &= 0x7f;
    bytes[SIGMA_BYTE] &= 0x7f;
    return (uint8_t)(encoded[TAU_BYTE] >> 7 | encoded[SIGMA_BYTE] >> 7 << 1);
}

uint8_t mk_qdsa_decompress_var(mk_fe *slot, const uint8_t encoded[MK_QDSA_POINT_BYTES])
{
    uint8_t bits = unpack(slot + 2, encoded);
    return mk_read_elements(slot, (const uint8_t *)(slot + 2), 2) &&
           mk_run(slot, mk_formula_qdsa_decompress, bits);
}

uint8_t mk_qdsa_fits(mk_fe *slot, const uint8_t encoded[MK_QDSA_POINT_BYTES])
{
    return mk_run(slot, mk_formula_qdsa_fits, unpack(slot + 4, encoded) & 1);
}

uint8_t mk_qdsa_open_key_var(mk_fe *slot, const uint8_t encoded[MK_QDSA_POINT_BYTES])
{
    if (!mk_qdsa_decompress_var(slot, encoded) || !mk_run(slot, mk_formula_check_shared, 0))
        return 0;
    mk_run(slot, mk_formula_wrap, 0);
    return 1;
}

void mk_qdsa_reduce_challenge(uint8_t h[MK_SCALAR_BYTES], const uint8_t *digest, uint8_t parity)
{
    mk_scalar_reduce_wide(h, digest);
    uint8_t negate = (uint8_t)mk_mask((h[0] ^ parity) & 1), borrow = 0;
    for (uint8_t i = 0; i < MK_SCALAR_BYTES; i++) {
        unsigned difference = (unsigned)mk_flash_byte(MK_FLASH_ADDRESS(mk_order) + i) - h[i] - borrow;
        borrow = difference >> 8 & 1;
        h[i] ^= (uint8_t)((h[i] ^ difference) & negate);
    }
}
