/* A Cortex-M0 on Unicorn, and the model of its timing: no wait states, a one-cycle multiplier. */
#include <stdint.h>

#include <unicorn/unicorn.h>

enum { WFI = 0xBF30, TAKEN_BRANCH_EXTRA = 2, NOT_ON_M0 = 0 };

static int is_conditional_branch(uint16_t op) { return op >= 0xD000 && op < 0xDE00; }

static int is_wide(uint16_t op) { return op >= 0xE800; }

/* The cycles of the instruction that starts with this halfword, if it is not a taken conditional
 * branch. Unicorn runs CBZ and IT, which an M0 lacks; it refuses the wide ones itself. */
static unsigned m0_cycles(uint16_t op)
{
    unsigned listed = (unsigned)__builtin_popcount(op & 0xFF), lr_or_pc = op >> 8 & 1;

    if (is_wide(op)) /* BL, MRS, MSR and the barriers */
        return 4;
    if (op >= 0xE000 || (op & 0xFF00) == 0x4700 || (op & 0xFD87) == 0x4487) /* B, BX; MOV, ADD PC */
        return 3;
    if (op >= 0x4800 && op < 0xA000) /* loads and stores */
        return 2;
    if ((op & 0xF000) == 0xC000) /* LDM, STM */
        return 1 + listed;
    if ((op & 0xFE00) == 0xB400) /* PUSH */
        return 1 + listed + lr_or_pc;
    if ((op & 0xFE00) == 0xBC00) /* POP */
        return (lr_or_pc ? 4 : 1) + listed + lr_or_pc;
    if ((op & 0xF500) == 0xB100 || ((op & 0xFF00) == 0xBF00 && op & 0xF)) /* CBZ, CBNZ; IT */
        return NOT_ON_M0;
    return 1;
}

/* UC_MODE_MCLASS would select a Cortex-M33, which forgives unaligned access and has UMULL. */
static uc_engine *m0_open(void)
{
    uc_engine *uc;

    if (uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &uc) || uc_ctl_set_cpu_model(uc, UC_CPU_ARM_CORTEX_M0))
        return NULL;
    return uc;
}

static uint32_t m0_register(uc_engine *uc, int name)
{
    uint32_t value = 0;

    uc_reg_read(uc, name, &value);
    return value;
}

static const char *m0_fault(uc_err error)
{
    switch (error) {
    case UC_ERR_READ_UNMAPPED:
        return "a read outside memory";
    case UC_ERR_WRITE_UNMAPPED:
    case UC_ERR_WRITE_PROT:
        return "a write outside RAM";
    case UC_ERR_FETCH_UNMAPPED:
    case UC_ERR_FETCH_PROT:
        return "a jump outside the code";
    case UC_ERR_INSN_INVALID:
        return "an instruction that a Cortex-M0 lacks";
    case UC_ERR_EXCEPTION:
        return "a hard fault, such as an unaligned access";
    default:
        return uc_strerror(error);
    }
}
