#include "group.h"

#include "bytes.h"
#include "fpga.h"

#define TOP_LIMB (MK_LIMBS - 1)
#define TOP_BIT (MK_LIMB_BITS - 1)

static uint8_t is_canonical(const mk_fe *a)
{
    mk_fe frozen;
    mk_fe_freeze(&frozen, a);
    return mk_equal(&frozen, a, sizeof frozen);
}

/* An encoding keeps a bit above each of its two 127-bit elements. */
static void freeze_under(mk_fe *a, uint8_t bit)
{
    mk_fe_freeze(a, a);
    a->limb[TOP_LIMB] |= (mk_limb)((mk_limb)bit << TOP_BIT);
}

static uint8_t take_top_bit(mk_fe *a)
{
    uint8_t bit = (uint8_t)(a->limb[TOP_LIMB] >> TOP_BIT);
    a->limb[TOP_LIMB] &= (mk_limb)-1 >> 1;
    return bit;
}

uint8_t mk_read_elements(mk_fe *slot, const uint8_t *bytes, uint8_t count)
{
    uint8_t ok = 1;
    mk_copy(slot, bytes, count * sizeof(mk_fe));
    while (count--)
        ok &= is_canonical(slot + count);
    return ok;
}

#ifdef MK_FPGA
uint8_t mk_ladder(mk_fe *slot, const uint8_t *scalar, uint16_t bits)
{
    return mk_fpga_ladder(slot, scalar, bits);
}

/* The core gives no echo, and a skip could spoil what it is sent. So the whole ladder runs
 * twice. */
MK_NOINLINE uint8_t mk_echoed_ladder(mk_fe *slot, const uint8_t *scalar, uint16_t bits)
{
    mk_fe first[8];
    uint8_t ok = mk_fpga_ladder(slot, scalar, bits);
    mk_copy(first, slot + 3, sizeof first);
    ok &= mk_fpga_ladder(slot, scalar, bits);
    ok &= mk_equal(first, slot + 3, sizeof first);
    mk_forget(first, sizeof first);
    mk_clear(slot + MK_ECHO_SLOT, sizeof *slot);
    mk_is_echo(slot + MK_ECHO_SLOT, scalar, bits);
    return ok;
}
#else
uint8_t mk_ladder(mk_fe *slot, const uint8_t *scalar, uint16_t bits)
{
    mk_run(slot, mk_formula_ladder_start, 0);
    mk_ladder_steps(slot + 3, slot, scalar, bits);
    return 1;
}

/* If the ladder fails to save its return address, it returns to where an earlier call did, and runs
 * again. The echo is started before the points, so that it cannot then start afresh without them. */
uint8_t mk_echoed_ladder(mk_fe *slot, const uint8_t *scalar, uint16_t bits)
{
    mk_clear(slot + MK_ECHO_SLOT, sizeof *slot);
    slot[MK_ECHO_SLOT].limb[0] = 1;
    mk_run(slot, mk_formula_ladder_start, 0);
    mk_ladder_echoed(slot + 3, slot, scalar, bits);
    return 1;
}
#endif

/* A ladder on k swaps by the bits of k ^ 2k, from bit `bits` down. They follow the echo's first
 * value, 1, and wrap around it. */
MK_NOINLINE uint8_t mk_is_echo(mk_fe *echo, const uint8_t *scalar, uint16_t bits)
{
    uint8_t *folded = (uint8_t *)echo, below = 0;
    const uint8_t whole = (uint8_t)(bits / 8), rest = bits % 8;
    for (uint8_t i = 0; i <= whole; i++) {
        uint8_t byte = i < whole || rest ? *scalar++ : 0;
        folded[i % sizeof *echo] ^= (uint8_t)(byte ^ (uint8_t)(byte << 1) ^ below >> 7);
        below = byte;
    }
    folded[whole % sizeof *echo] ^= (uint8_t)(2 << rest); /* no ladder here has a rest of 7 */
    return mk_is_zero(echo, sizeof *echo);
}

uint8_t mk_checked_ladder_var(mk_fe *slot, const uint8_t *scalar, const uint8_t *second_view,
                              uint16_t bits)
{
    if (!MK_CHECKED)
        return mk_ladder(slot, scalar, bits);
    return mk_echoed_ladder(slot, scalar, bits) && mk_is_echo(slot + MK_ECHO_SLOT, second_view, bits);
}

uint8_t mk_multiply(mk_fe *slot, const uint8_t *scalar, uint16_t bits)
{
    mk_ladder(slot + 4, scalar, bits);
    return mk_run(slot, mk_formula_recover_wrapped, 0);
}

const uint8_t *mk_compress(mk_fe *slot)
{
    uint8_t bits = mk_run(slot, mk_formula_compress, 0);
    freeze_under(slot, bits & 1);
    freeze_under(slot + 1, bits >> 1);
    return (const uint8_t *)slot;
}

static MK_NOINLINE void encode_copy(uint8_t encoded[MK_PUBLIC_BYTES], mk_fe *slot)
{
    mk_copy(slot + 4, slot, 4 * sizeof(mk_fe));
    mk_copy(encoded, mk_compress(slot + 4), MK_PUBLIC_BYTES);
}

/* The test lies between the two encodings, so a point that is spoilt after it spoils only one. */
uint8_t mk_encode_views(uint8_t first[MK_PUBLIC_BYTES], uint8_t second[MK_PUBLIC_BYTES], mk_fe *slot)
{
    encode_copy(first, slot);
    uint8_t ok = MK_CHECKS_POINTS ? mk_run(slot, mk_formula_is_on_curve, 0) : 1;
    if (MK_CHECKED)
        encode_copy(second, slot);
    return ok;
}

uint8_t mk_decompress(mk_fe *slot, const uint8_t encoded[MK_PUBLIC_BYTES])
{
    mk_copy(slot, encoded, MK_PUBLIC_BYTES);
    uint8_t w_bit = take_top_bit(slot), v1_bit = take_top_bit(slot + 1);
    uint8_t ok = is_canonical(slot) & is_canonical(slot + 1);
    return ok & mk_run(slot, mk_formula_decompress, (uint8_t)(w_bit | v1_bit << 1));
}
