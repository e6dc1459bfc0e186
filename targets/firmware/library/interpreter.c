#include "interpreter.h"

#include "bytes.h"

static void copy_if(mk_fe *r, const mk_fe *a, uint8_t bit)
{
    mk_limb mask = mk_mask(bit);
    for (uint8_t i = 0; i < MK_LIMBS; i++)
        r->limb[i] ^= (r->limb[i] ^ a->limb[i]) & mask;
}

static uint8_t get_bit(uint8_t bits, uint8_t place)
{
    return bits >> place & 1;
}

static uint8_t with_bit(uint8_t bits, uint8_t place, uint8_t bit)
{
    return (uint8_t)((bits & ~(1u << place)) | (unsigned)bit << place);
}

uint8_t mk_run(mk_fe *slot, const mk_step *program, uint8_t bits)
{
    for (;; program++) {
        uint8_t op = MK_FLASH_READ(&program->op), r = MK_FLASH_READ(&program->r);
        uint8_t a = MK_FLASH_READ(&program->a), b = MK_FLASH_READ(&program->b);
        switch (op) {
        case MK_MUL:
            mk_fe_mul(slot + r, slot + a, slot + b);
            break;
        case MK_ADD:
            mk_fe_add(slot + r, slot + a, slot + b);
            break;
        case MK_SUB:
            mk_fe_sub(slot + r, slot + a, slot + b);
            break;
        case MK_SQR:
            if (b == 1)
                mk_fe_sqr(slot + r, slot + a);
            else
                mk_fe_sqr_times(slot + r, slot + a, b);
            break;
        case MK_NEG:
            mk_fe_neg(slot + r, slot + a);
            break;
        case MK_MUL_SMALL:
            mk_fe_mul_small(slot + r, slot + a, MK_FLASH_READ(&mk_factors[b]));
            break;
        case MK_LOAD:
            mk_load_element(slot + r, &mk_constants[a]);
            break;
        case MK_COPY:
            slot[r] = slot[a];
            break;
        case MK_COPY_IF:
            copy_if(slot + r, slot + a, get_bit(bits, b));
            break;
        case MK_LSB:
            mk_fe_freeze(slot + a, slot + a);
            bits = with_bit(bits, r, slot[a].limb[0] & 1);
            break;
        case MK_IS_ZERO:
            mk_fe_freeze(slot + a, slot + a);
            bits = with_bit(bits, r, mk_is_zero(slot + a, sizeof(mk_fe)));
            break;
        case MK_SET:
            bits = with_bit(bits, r, a);
            break;
        case MK_AND:
            bits = with_bit(bits, r, get_bit(bits, a) & get_bit(bits, b));
            break;
        case MK_OR:
            bits = with_bit(bits, r, get_bit(bits, a) | get_bit(bits, b));
            break;
        case MK_XOR:
            bits = with_bit(bits, r, get_bit(bits, a) ^ get_bit(bits, b));
            break;
        default:
            return (uint8_t)(bits & ((1u << a) - 1));
        }
    }
}
