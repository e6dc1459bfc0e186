/* An RV32IMAC core on Unicorn. */
#include "unicorn_core.h"

static uc_engine *rv32_open(void)
{
    uc_engine *uc;

    if (uc_open(UC_ARCH_RISCV, UC_MODE_RISCV32, &uc) ||
        uc_ctl_set_cpu_model(uc, UC_CPU_RISCV32_SIFIVE_E31))
        return NULL;
    return uc;
}

static const char *cause_of_stop(uc_err error, int exception)
{
    enum { ILLEGAL = 2, LOAD_UNALIGNED = 4, STORE_UNALIGNED = 6, ECALL = 8 };

    if (exception == ILLEGAL || error == UC_ERR_INSN_INVALID)
        return "an instruction that an RV32IMAC core lacks";
    if (exception == LOAD_UNALIGNED || exception == STORE_UNALIGNED)
        return "an unaligned access";
    if (exception == ECALL)
        return "a system call (ECALL) with no handler";
    if (error)
        return bad_access(error) ? bad_access(error) : uc_strerror(error);
    return "an exception that is not modelled";
}
