/* A Cortex-M0 under a debugger: halting, registers, reset and four breakpoints. It halts only
 * between straight runs of code, so a step goes as far as the next branch. */
#include "cortex_m_chip.h"

#define BP_CTRL 0xE0002000u
#define BP_COMP0 0xE0002008u
#define CPUID 0xE000ED00u
#define AIRCR 0xE000ED0Cu
#define DFSR 0xE000ED30u
#define DHCSR 0xE000EDF0u
#define DCRSR 0xE000EDF4u
#define DCRDR 0xE000EDF8u
#define DEMCR 0xE000EDFCu

enum { SIMULATED_CPUID = 0x41FCC20F }; /* revision r15p15, by which the host knows us */
enum { C_DEBUGEN = 1, C_HALT = 2, C_STEP = 4, C_ALL = 15, DHCSR_KEY = 0xA05F };
enum { S_REGRDY = 1 << 16, S_HALT = 1 << 17, S_RESET_ST = 1 << 25 };
enum { DFSR_HALTED = 1, DFSR_BKPT = 2, DFSR_VCATCH = 8, VC_CORERESET = 1, VC_HARDERR = 1 << 10 };
enum { SYSTEM_RESET = 0x05FA0004, DCRSR_WRITE = 1 << 16, BREAKPOINTS = 4 };
enum { PC_SELECTOR = 15, XPSR_SELECTOR = 16 };

static uc_engine *core;
static uint32_t pc, dhcsr, dfsr, dcrdr, demcr, bp_ctrl, bp_comp[BREAKPOINTS];
static uint64_t pause_at; /* in cycles */
static int resetting, faulted;

static void halt(uint32_t cause)
{
    if (dhcsr & C_DEBUGEN) {
        dhcsr |= C_HALT;
        dfsr |= cause;
    }
}

static void reset_chip(void)
{
    const uint32_t sp = vector(STACK_VECTOR);

    memset(registers, 0, sizeof registers);
    uc_reg_write(core, UC_ARM_REG_SP, &sp);
    pc = vector(RESET_VECTOR) & ~1u;
    dhcsr = (dhcsr & ~(uint32_t)C_HALT) | S_RESET_ST;
    if (demcr & VC_CORERESET)
        halt(DFSR_VCATCH);
}

static int is_breakpoint(uint32_t address)
{
    const uint32_t half = address & 2 ? 1u << 31 : 1u << 30;

    for (int i = 0; i < BREAKPOINTS && bp_ctrl & 1; i++)
        if (bp_comp[i] & 1 && bp_comp[i] & half && (bp_comp[i] & 0x1FFFFFFC) == (address & ~3u))
            return 1;
    return 0;
}

static void on_block(uc_engine *uc, uint64_t address, uint32_t size, void *unused)
{
    (void)unused;
    pc = (uint32_t)address;
    if (cycles < pause_at && is_breakpoint(pc))
        halt(DFSR_BKPT);
    if (cycles >= pause_at || resetting || dhcsr & C_HALT ||
        (faulted = enter_block(address, size)->illegal != 0))
        uc_emu_stop(uc);
}

/* Runs the core for about this many cycles, unless it halts. */
static void run_core(unsigned budget)
{
    if (dhcsr & C_HALT)
        return;
    pause_at = cycles + (dhcsr & C_STEP ? 1 : budget);
    if (uc_emu_start(core, pc | 1, UINT32_MAX, 0, 0) || faulted) {
        pc = vector(HARD_FAULT_VECTOR) & ~1u;
        if (demcr & VC_HARDERR)
            halt(DFSR_VCATCH);
    }
    if (resetting)
        reset_chip();
    resetting = faulted = 0;
    if (dhcsr & C_STEP)
        halt(DFSR_HALTED);
}

static void transfer_register(uint32_t request)
{
    const unsigned selector = request & 0x7F;
    const int name = selector == 13   ? UC_ARM_REG_SP
                     : selector == 14 ? UC_ARM_REG_LR
                                      : UC_ARM_REG_R0 + (int)selector;

    if (request & DCRSR_WRITE && selector == PC_SELECTOR)
        pc = dcrdr & ~1u;
    else if (request & DCRSR_WRITE && selector < PC_SELECTOR)
        uc_reg_write(core, name, &dcrdr);
    else if (selector < PC_SELECTOR)
        dcrdr = read_register(core, name);
    else
        dcrdr = selector == PC_SELECTOR ? pc : selector == XPSR_SELECTOR ? THUMB_STATE : 0;
}

static uint32_t debug_read(uint32_t address)
{
    const uint32_t status = dhcsr | S_REGRDY | (dhcsr & C_HALT ? S_HALT : 0);

    if (address - BP_COMP0 < sizeof bp_comp)
        return bp_comp[(address - BP_COMP0) / 4];
    switch (address) {
    case BP_CTRL:
        return BREAKPOINTS << 4 | bp_ctrl;
    case CPUID:
        return SIMULATED_CPUID;
    case DFSR:
        return dfsr;
    case DHCSR:
        dhcsr &= ~(uint32_t)S_RESET_ST;
        return status;
    case DCRDR:
        return dcrdr;
    case DEMCR:
        return demcr;
    default:
        return 0;
    }
}

static void debug_write(uint32_t address, uint32_t value)
{
    if (address - BP_COMP0 < sizeof bp_comp)
        bp_comp[(address - BP_COMP0) / 4] = value;
    else if (address == BP_CTRL && value & 2)
        bp_ctrl = value & 1;
    else if (address == AIRCR && value == SYSTEM_RESET)
        reset_chip();
    else if (address == DFSR)
        dfsr &= ~value;
    else if (address == DCRSR)
        transfer_register(value);
    else if (address == DCRDR)
        dcrdr = value;
    else if (address == DEMCR)
        demcr = value;
    else if (address == DHCSR && value >> 16 == DHCSR_KEY) {
        if (value & ~dhcsr & C_HALT)
            dfsr |= DFSR_HALTED;
        dhcsr = (dhcsr & S_RESET_ST) | (value & C_DEBUGEN ? value & C_ALL : 0);
        if (dhcsr & C_STEP)
            run_core(1);
    }
}

static void (*peripheral_write)(uint32_t address, uint32_t value);

static void firmware_write(uint32_t address, uint32_t value)
{
    resetting |= address == AIRCR && value == SYSTEM_RESET;
    peripheral_write(address, value);
}

static void open_core(char **arguments)
{
    core = open_chip(arguments, on_block);
    peripheral_write = chip.write;
    chip.write = firmware_write;
    reset_chip();
}
