/* A Cortex-M on Unicorn. The CPU's record defines CORE_TITLE, Unicorn's CORE_MODEL, CORE_REGISTERS
 * (r0 to r12, and then any s0 to s31) and CORE_TIMING. That names a header which defines:
 *
 *   instruction_cycles(code, before)   the cycles of any instruction but a conditional branch that
 *                                      is taken, after the instruction `before` or NULL; or
 *                                      NOT_ON_THIS_CORE if Unicorn runs it and the core lacks it
 *   TAKEN_BRANCH_EXTRA                 what taking a conditional branch adds
 */
#include "unicorn_core.h"

enum { WFI = 0xBF30, BRANCH_TO_ITSELF = 0xE7FE, NOT_ON_THIS_CORE = 0, THUMB_STATE = 1 << 24 };

static inline int is_wide(const uint16_t *code) { return code[0] >= 0xE800; }

static inline int is_cbz(const uint16_t *code) { return (code[0] & 0xF500) == 0xB100; }

static inline int is_it(const uint16_t *code) { return code[0] >> 8 == 0xBF && code[0] & 0xF; }

static inline int is_conditional_branch(const uint16_t *code)
{
    if (is_wide(code)) /* the conditions 14 and 15 encode other instructions */
        return (code[0] & 0xF800) == 0xF000 && (code[1] & 0xD000) == 0x8000 &&
               (code[0] & 0x380) != 0x380;
    return (code[0] >= 0xD000 && code[0] < 0xDE00) || is_cbz(code);
}

/* WFE and YIELD may do nothing, but Unicorn stops after them as if they were invalid. */
static inline int is_pause(const uint16_t *code)
{
    const unsigned hint = code[0] == 0xF3AF ? code[1] ^ 0x8000u : (code[0] ^ 0xBF00u) / 16;

    return !is_it(code) && (hint == 1 || hint == 2);
}

#include CORE_TIMING

/* A straight run of code, as Unicorn translates it. */
struct block {
    uint32_t size, cycles, instructions;
    uint32_t illegal;     /* The address of an instruction that the core lacks, or 0. */
    const uint16_t *last; /* Its last instruction. */
    int branches;         /* Whether that instruction is a conditional branch. */
};

static inline struct block decode_block(const uint16_t *code, uint32_t address, uint32_t size)
{
    struct block block = {size, 0, 0, 0, NULL, 0};

    for (uint32_t offset = 0; offset < size; offset += is_wide(block.last) ? 4 : 2) {
        const unsigned cost = instruction_cycles(code + offset / 2, block.last);

        if (cost == NOT_ON_THIS_CORE && !block.illegal)
            block.illegal = address + offset;
        block.cycles += cost;
        block.instructions++;
        block.last = code + offset / 2;
        block.branches = is_conditional_branch(block.last);
    }
    return block;
}

/* UC_MODE_MCLASS would select a Cortex-M33, whatever the model. */
static uc_engine *cortex_m_open(void)
{
    uc_engine *uc;

    if (uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &uc) || uc_ctl_set_cpu_model(uc, CORE_MODEL))
        return NULL;
    return uc;
}

#define LACKED "an instruction that a " CORE_TITLE " lacks"

/* Why the core stopped with an error, or with an exception of this number, after it began `code`. */
static inline const char *cause_of_stop(uc_engine *uc, uc_err error, int exception,
                                        const uint16_t *code)
{
    enum { SVC = 2, PREFETCH_ABORT = 3, DATA_ABORT = 4, BKPT = 7, RETURN = 8, NO_COPROCESSOR = 17 };

    if (!(read_register(uc, UC_ARM_REG_XPSR) & THUMB_STATE) && !bad_access(error))
        return "a jump to an address without the Thumb bit";
    switch (exception) {
    case SVC:
        return "a supervisor call (SVC) with no handler";
    case PREFETCH_ABORT:
    case RETURN:
        return "a jump outside the code";
    case DATA_ABORT:
        return "an unaligned access";
    case BKPT:
        return code[0] == 0xBEAB ? "a semihosting call with no debugger"
                                 : "a breakpoint instruction (BKPT)";
    case NO_COPROCESSOR:
        return "an instruction for a floating-point unit or coprocessor that the core lacks";
    }
    if (error == UC_ERR_INSN_INVALID)
        return code[0] >> 8 == 0xDE || (code[0] >> 4 == 0xF7F && code[1] >> 12 == 0xA)
                   ? "a deliberate trap (UDF, as for a panic or a failed check)"
                   : LACKED;
    if (error)
        return bad_access(error) ? bad_access(error) : uc_strerror(error);
    return exception == NO_EXCEPTION ? "a WFI with no interrupt to wake it"
                                     : "an exception that is not modelled";
}
