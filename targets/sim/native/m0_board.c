/* A Cortex-M0 board that is reached through its UART. */
#include "m0_chip.h"

static int sleeping;

static void on_block(uc_engine *uc, uint64_t address, uint32_t size, void *unused)
{
    const struct block *block = enter_block(address, size);

    (void)uc, (void)unused;
    if (block->illegal)
        crash("%s at 0x%x", m0_fault(UC_ERR_INSN_INVALID), block->illegal);
    sleeping = block->sleeps;
}

int main(int count, char **arguments)
{
    uc_engine *uc = open_chip(arguments, on_block);
    uint32_t sp = vector(STACK_VECTOR), pc = vector(RESET_VECTOR);
    uc_err error;

    (void)count;
    uc_reg_write(uc, UC_ARM_REG_SP, &sp);
    /* Unicorn returns at a WFI. */
    while (!(error = uc_emu_start(uc, pc | 1, UINT32_MAX, 0, 0)) && sleeping) {
        uart_wait();
        pc = m0_register(uc, UC_ARM_REG_PC);
    }
    crash("%s near 0x%x", error ? m0_fault(error) : "it halted", m0_register(uc, UC_ARM_REG_PC));
}
