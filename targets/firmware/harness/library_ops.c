/* The inner operations of operations.h, served by our library. public_ops.h has the others.
 *
 * Functions on bytes get the harness's own pointers, so they meet any aliasing or misalignment.
 * Field elements must be aligned, so they are copied; an output that the harness puts on top of an
 * input stays there. Formulas always work in place.
 */
#include "base.h"
#include "bytes.h"
#include "library_formulas.h"
#include "operations.h"
#include "public_ops.h"
#include "qdsa/qdsa.h"
#include "shake.h"

/* Returns the next free slot. */
static mk_fe *put(mk_fe *slot, const uint8_t *bytes, uint8_t count)
{
    mk_copy(slot, bytes, count * sizeof(mk_fe));
    return slot + count;
}

static int get(uint8_t *bytes, const mk_fe *slot, uint8_t count)
{
    mk_copy(bytes, slot, count * sizeof(mk_fe));
    return 0;
}

static int get_point_if(uint8_t *bytes, const mk_fe *slot, uint8_t ok)
{
    get(bytes, slot, 4);
    return ok ^ 1;
}

static int unary(void (*function)(mk_fe *, const mk_fe *), uint8_t *r, const uint8_t *a,
                 uint8_t count)
{
    mk_fe in[4], apart[4], *out = r == a ? in : apart;
    put(in, a, count);
    function(out, in);
    return get(r, out, count);
}

static int binary(void (*function)(mk_fe *, const mk_fe *, const mk_fe *), uint8_t *r,
                  const uint8_t *a, const uint8_t *b)
{
    mk_fe left, right, apart, *out = r == a ? &left : r == b ? &right : &apart;
    put(&left, a, 1);
    put(&right, b, 1);
    function(out, &left, &right);
    return get(r, out, 1);
}

static int formula(mk_flash_address program, uint8_t *r, uint8_t outputs, const uint8_t *a,
                   uint8_t inputs)
{
    mk_fe slot[MK_MULTIPLY_SLOTS]; /* more than any formula of one argument needs */
    put(slot, a, inputs);
    mk_interpret(slot, program, 0);
    return get(r, slot, outputs);
}

/* The library reduces a product as it forms it, so it has no function for either half. These
 * three are plain C, to show what the operations mean. */
int op_bigint_mul(uint8_t *r, const uint8_t *a, const uint8_t *b)
{
    mk_clear(r, 16);
    for (uint8_t i = 0; i < 16; i++) {
        uint16_t column = 0;
        for (uint8_t j = 0; j < 16; j++) {
            column = (uint16_t)((unsigned)a[i] * b[j] + r[i + j] + (column >> 8));
            r[i + j] = (uint8_t)column;
        }
        r[i + 16] = (uint8_t)(column >> 8);
    }
    return 0;
}

int op_bigint_sqr(uint8_t *r, const uint8_t *a)
{
    return op_bigint_mul(r, a, a);
}

int op_bigint_red(uint8_t *r, const uint8_t *wide)
{
    uint16_t column = 0;
    /* Since 2^128 = 2, the high half counts twice, and so does a carry out of the top. */
    for (uint8_t i = 0; i < 16; i++) {
        column = (uint16_t)(wide[i] + 2 * wide[16 + i] + (column >> 8));
        r[i] = (uint8_t)column;
    }
    for (uint8_t fold = 0; fold < 2; fold++) {
        column = (uint16_t)(2 * (column & 0xff00));
        for (uint8_t i = 0; i < 16; i++) {
            column = (uint16_t)(r[i] + (column >> 8));
            r[i] = (uint8_t)column;
        }
    }
    return 0;
}

int op_field_reduce(uint8_t *r, const uint8_t *a)
{
    return unary(mk_fe_freeze, r, a, 1);
}

int op_field_add(uint8_t *r, const uint8_t *a, const uint8_t *b)
{
    return binary(mk_fe_add, r, a, b);
}

int op_field_sub(uint8_t *r, const uint8_t *a, const uint8_t *b)
{
    return binary(mk_fe_sub, r, a, b);
}

int op_field_neg(uint8_t *r, const uint8_t *a)
{
    return unary(mk_fe_neg, r, a, 1);
}

int op_field_mul(uint8_t *r, const uint8_t *a, const uint8_t *b)
{
    return binary(mk_fe_mul, r, a, b);
}

int op_field_sqr(uint8_t *r, const uint8_t *a)
{
    return unary(mk_fe_sqr, r, a, 1);
}

int op_field_mul_small(uint8_t *r, const uint8_t *a, const uint8_t *c)
{
    mk_fe in, apart, *out = r == a ? &in : &apart;
    put(&in, a, 1);
    mk_fe_mul_small(out, &in, (uint16_t)((unsigned)c[1] << 8 | c[0]));
    return get(r, out, 1);
}

int op_hadamard(uint8_t *r, const uint8_t *v)
{
    return unary(mk_hadamard, r, v, 4);
}

int op_field_mul_sums(uint8_t *r, const uint8_t *v)
{
    mk_fe in[4], out[4];
    put(in, v, 4);
    mk_fe_add(out + 2, in, in + 1);
    mk_fe_add(out, in + 2, in + 3);
    mk_fe_sub(out + 1, in, in + 1);
    mk_fe_sub(out + 3, in + 2, in + 3);
    for (uint8_t i = 0; i < 2; i++) {
        mk_fe_mul(out + i, out + i, out + i + 2);
        mk_fe_sqr(out + i + 2, out + i + 2);
    }
    return get(r, out, 4);
}

int op_hadamard_mul(uint8_t *product, uint8_t *square, const uint8_t *u, const uint8_t *v)
{
    mk_fe slot[8], *U = slot, *V = slot + 4;
    put(put(slot, u, 4), v, 4);
    mk_hadamard(U, U);
    mk_hadamard(V, V);
    for (uint8_t i = 0; i < 4; i++) {
        mk_fe_mul(V + i, U + i, V + i);
        mk_fe_sqr(U + i, U + i);
    }
    get(product, V, 4);
    return get(square, U, 4);
}

int op_field_invert(uint8_t *r, const uint8_t *a)
{
    return formula(MK_FLASH_ADDRESS(mk_formula_invert), r, 1, a, 1);
}

int op_field_powminhalf(uint8_t *r, const uint8_t *a)
{
    return formula(MK_FLASH_ADDRESS(mk_formula_powminhalf), r, 1, a, 1);
}

int op_field_sqrtinv(uint8_t *root, uint8_t *inverse, const uint8_t *a, const uint8_t *b,
                     const uint8_t *sign)
{
    mk_fe slot[MK_SQRTINV_SLOTS];
    put(put(slot, a, 1), b, 1);
    mk_run(slot, mk_formula_sqrtinv, *sign & 1);
    get(root, slot, 1);
    return get(inverse, slot + 1, 1);
}

int op_shake128(uint8_t *digest, const uint8_t *message, size_t length)
{
    mk_shake shake;
    mk_shake_start(&shake);
    mk_shake_absorb(&shake, message, length);
    mk_copy(digest, mk_shake_finish(&shake), MK_DIGEST_BYTES);
    return 0;
}

int op_scalar_reduce(uint8_t *r, const uint8_t *wide)
{
    mk_scalar_reduce_wide(r, wide);
    return 0;
}

int op_scalar_response(uint8_t *s, const uint8_t *r, const uint8_t *h, const uint8_t *d)
{
    mk_scalar_response(s, r, h, d);
    return 0;
}

int op_unwrap(uint8_t *r, const uint8_t *wrapped)
{
    return formula(MK_FLASH_ADDRESS(mk_formula_unwrap), r, 4, wrapped, 3);
}

int op_wrap(uint8_t *wrapped, const uint8_t *p)
{
    return formula(MK_FLASH_ADDRESS(mk_formula_wrap), wrapped, 3, p, 4);
}

int op_project(uint8_t *r, const uint8_t *p)
{
    return formula(MK_FLASH_ADDRESS(mk_formula_project), r, 4, p, 4);
}

int op_xadd(uint8_t *sum, const uint8_t *p, const uint8_t *q, const uint8_t *difference)
{
    mk_fe slot[MK_XADD_SLOTS];
    put(put(put(slot, p, 4), q, 4), difference, 4);
    mk_run(slot, mk_formula_xadd, 0);
    return get(sum, slot, 4);
}

int op_xdbladd(uint8_t *doubled, uint8_t *sum, const uint8_t *p, const uint8_t *q,
               const uint8_t *wrapped)
{
    const uint8_t zero = 0;
    mk_fe slot[11];
    put(put(put(slot, p, 4), q, 4), wrapped, 3);
    mk_ladder_steps(slot, slot + 8, &zero, 1);
    get(doubled, slot, 4);
    return get(sum, slot + 4, 4);
}

int op_ladder(uint8_t *multiple, uint8_t *next, const uint8_t *scalar, const uint8_t *wrapped,
              const uint8_t *bits)
{
    mk_fe slot[MK_LADDER_SLOTS];
    if (!*bits)
        return 1;
    put(slot, wrapped, 3);
    mk_ladder(slot, scalar, *bits);
    get(multiple, slot + 3, 4);
    return get(next, slot + 7, 4);
}

int op_jacobian_add(uint8_t *sum, const uint8_t *p, const uint8_t *q)
{
    mk_fe slot[MK_ADD_SLOTS];
    put(put(slot, p, 4), q, 4);
    return get_point_if(sum, slot, mk_run(slot, mk_formula_add, 0));
}

int op_compress(uint8_t *encoded, const uint8_t *p)
{
    mk_fe slot[MK_COMPRESS_SLOTS];
    put(slot, p, 4);
    mk_copy(encoded, mk_compress(slot), MK_PUBLIC_BYTES);
    return 0;
}

int op_decompress(uint8_t *p, const uint8_t *encoded)
{
    mk_fe slot[MK_DECOMPRESS_SLOTS];
    return get_point_if(p, slot, mk_decompress(slot, encoded));
}

int op_fast2gen_partial(uint8_t *r, const uint8_t *p)
{
    return formula(MK_FLASH_ADDRESS(mk_formula_fast2gen_partial), r, 3, p, 4);
}

int op_fast2gen_full(uint8_t *r, const uint8_t *p)
{
    return formula(MK_FLASH_ADDRESS(mk_formula_fast2gen_full), r, 4, p, 4);
}

int op_recover_general(uint8_t *q, const uint8_t *p, const uint8_t *gp, const uint8_t *gq,
                       const uint8_t *gs, const uint8_t *gd)
{
    mk_fe slot[MK_RECOVER_GENERAL_SLOTS];
    put(put(put(put(put(slot, p, 4), gp, 3), gq, 4), gs, 3), gd, 3);
    return get_point_if(q, slot, mk_run(slot, mk_formula_recover_general, 0));
}

int op_recover(uint8_t *q, const uint8_t *p, const uint8_t *xp, const uint8_t *xq,
               const uint8_t *xs)
{
    mk_fe slot[MK_RECOVER_SLOTS];
    put(put(put(put(slot, p, 4), xp, 4), xq, 4), xs, 4);
    return get_point_if(q, slot, mk_run(slot, mk_formula_recover, 0));
}

int op_jacobian_scalarmult(uint8_t *r, const uint8_t *scalar, const uint8_t *p,
                           const uint8_t *wrapped)
{
    mk_fe slot[MK_MULTIPLY_SLOTS];
    put(put(slot, p, 4), wrapped, 3);
    return get_point_if(r, slot, mk_multiply(slot, scalar, MK_RAW_SCALAR_BITS));
}

#ifdef MK_FAST
#define comb_add mk_comb_add
#else
/* The small library has no comb, but its field can still take the steps of the comb's addition. */
#define GET(a) mk_copy(&x, slot + a, sizeof x);
#define PRODUCT(a, b) mk_fe_mul(&x, slot + a, slot + b);
#define SQUARE(a) mk_fe_sqr(&x, slot + a);
#define PLUS(a) mk_fe_add(&x, &x, slot + a);
#define MINUS(a) mk_fe_sub(&x, &x, slot + a);
#define TAKE_FROM(a) mk_fe_sub(&x, slot + a, &x);
#define PUT(r) mk_copy(slot + r, &x, sizeof x);
#define PASS PUT

static void comb_add(mk_fe *slot)
{
    mk_fe x;
#include "comb_add.h"
}
#endif

int op_comb_add(uint8_t *r, const uint8_t *weighted, const uint8_t *p)
{
    mk_fe slot[MK_COMB_ADD_SLOTS];
    put(put(slot, weighted, 10), p, 4);
    comb_add(slot);
    return get(r, slot, 8);
}

int op_base_scalarmult(uint8_t *r, const uint8_t *scalar)
{
    mk_fe slot[MK_MULTIPLY_BASE_SLOTS];
    mk_witness unused;
    return get_point_if(r, slot, mk_multiply_base(slot, scalar, &unused));
}

int op_qdsa_compress(uint8_t *encoded, const uint8_t *p)
{
    mk_fe slot[MK_QDSA_COMPRESS_SLOTS];
    put(slot, p, 4);
    mk_copy(encoded, mk_qdsa_compress(slot), MK_QDSA_POINT_BYTES);
    return 0;
}

int op_qdsa_decompress(uint8_t *p, const uint8_t *encoded)
{
    mk_fe slot[MK_QDSA_DECOMPRESS_SLOTS];
    return get_point_if(p, slot, mk_qdsa_decompress_var(slot, encoded));
}

int op_qdsa_check(const uint8_t *p, const uint8_t *q, const uint8_t *s)
{
    mk_fe slot[MK_QDSA_CHECK_SLOTS];
    put(put(put(slot, s, 4), p, 4), q, 4);
    return !mk_run(slot, mk_formula_qdsa_check, 0);
}
