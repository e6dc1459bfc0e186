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

static inline __attribute__((always_inline)) mk_step fetch(mk_flash_address from)
{
    mk_step step;
#ifdef __AVR__
    __asm__(MK_AVR_SEEK
            MK_AVR_LPM " %0, Z+\n\t" MK_AVR_LPM " %1, Z+\n\t" MK_AVR_LPM " %2, Z+\n\t" MK_AVR_DONE
            : "=r"(step.r), "=r"(step.a), "=r"(step.b)
            : [from] "r"(from)
            : "r30", "r31");
#else
    step.r = from[0], step.a = from[1], step.b = from[2];
#endif
    step.op = step.r % 8;
    step.r /= 8;
    if (step.op == MK_COPY) {
        step.op += step.b / 16;
        step.b %= 16;
    }
    return step;
}

/* Past 128 KB a jump table needs EIND set, which a bootloader's own start-up code seldom does. */
#if defined(__AVR_HAVE_EIJMP_EICALL__) && !defined(__clang__)
__attribute__((optimize("no-jump-tables")))
#endif
uint8_t mk_interpret(mk_fe *slot, mk_flash_address program, uint8_t bits)
{
    MK_NEEDS_ASSEMBLY;
#if defined(__AVR__) && MK_CHECKED
    /* If the move of `slot` to a saved register were skipped, a whole program would run on whatever
     * memory the caller's value of that register points to, such as the stored key. */
    mk_fe *given = slot;
    __asm__("movw %0, %1\n\tmovw %0, %1" : "=&r"(slot) : "r"(given));
#endif
    for (;; program += MK_STEP_BYTES) {
        mk_step step = fetch(program);
        uint8_t r = step.r, a = step.a, b = step.b;
        /* Three steps in four are these, and a jump through a table is slow. */
        if (step.op <= MK_SUB) {
#if MK_COMPOUND == MK_BY_M4 && defined(MK_FAST)
            program = mk_arithmetic_steps(slot, program, mk_constants) - MK_STEP_BYTES;
#else
            if (step.op == MK_MUL)
                mk_fe_mul(slot + r, slot + a, slot + b);
            else if (step.op == MK_ADD)
                mk_fe_add(slot + r, slot + a, slot + b);
            else
                mk_fe_sub(slot + r, slot + a, slot + b);
#endif
            continue;
        }
        switch (step.op) {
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
            mk_fe_mul_small(slot + r, slot + r, (uint16_t)((unsigned)b << 8 | a));
            break;
        case MK_LOAD:
            mk_load_element(slot + r, MK_FLASH_ADDRESS(mk_constants) + a * sizeof(mk_fe));
            break;
        case MK_COPY:
            mk_copy_element(slot + r, slot + a);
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
