/* Calling one function on a Cortex-M. */
#include "cortex_m_core.h"

enum { PC_REGISTER = UC_ARM_REG_PC, SP_REGISTER = UC_ARM_REG_SP, CODE_BIT = 1 };
enum { LINK_REGISTER = UC_ARM_REG_LR };
#include "unicorn_call.h"

#include "m0_blocks.h"

#define IS_M0 (CORE_MODEL == UC_CPU_ARM_CORTEX_M0)

enum { SP = 13, PC = 15 };

static uc_engine *open_engine(void) { return cortex_m_open(); }

static int register_name(int n) { return n < SP ? UC_ARM_REG_R0 + n : UC_ARM_REG_S0 + n - SP; }

static void read_registers(uc_engine *uc, struct call *call)
{
    for (int n = 0; n < CORE_REGISTERS; n++)
        call->registers[n] = read_register(uc, register_name(n));
    call->sp = read_register(uc, UC_ARM_REG_SP);
}

static void copy_registers(uc_engine *to, uc_engine *from)
{
    for (int n = 0; n < CORE_REGISTERS; n++)
        copy_register(to, from, register_name(n));
    copy_register(to, from, UC_ARM_REG_SP);
    copy_register(to, from, UC_ARM_REG_LR);
    copy_register(to, from, UC_ARM_REG_XPSR);
}

static uint32_t conditional_size(const uint16_t *code)
{
    uint32_t halves = 1;

    if (!is_it(code))
        return 0;
    for (int left = 4 - __builtin_ctz(code[0]); left; left--)
        halves += is_wide(code + halves) ? 2 : 1;
    return 2 * halves;
}

static inline int may_lower_sp(const uint16_t *code)
{
    const unsigned op = code[0];

    if (is_wide(code)) /* SP is the base or a destination; MSR */
        return (op & 15) == SP || (code[1] >> 8 & 15) == SP || code[1] >> 12 == SP ||
               (op & 0xFFF0) == 0xF380;
    return (op & 0xFF00) == 0xB000 || (op & 0xFE00) == 0xB400 || /* ADD and SUB SP; PUSH */
           (op & 0xFD87) == 0x4485;                              /* ADD and MOV SP */
}

/* Loads and stores of several words fault at an unaligned address on every core, but Unicorn
 * forgives them on those that allow an unaligned LDR. Their offsets are whole words. */
static inline int is_unaligned(uc_engine *uc, const uint16_t *code)
{
    const unsigned op = code[0];
    unsigned base = op & 15;

    if ((op & 0xF000) == 0xC000) /* LDM, STM */
        base = op >> 8 & 7;
    else if (((op & 0xFE00) != 0xE800 && (op & 0xFE00) != 0xEC00) || /* the wide ones; LDRD; VLDR */
             (op & 0xFF60) == 0xE840 || (op & 0xFFE0) == 0xEC40)     /* not TBB, LDREX or VMOV */
        return 0;
    if (base == SP || base == PC)
        return 0;
    return read_register(uc, base == 14 ? UC_ARM_REG_LR : register_name((int)base)) % 4 != 0;
}

static inline void begin(struct core *core, uint32_t pc)
{
    struct call *call = core->call;
    unsigned cycles;

    begin_instruction(call, pc);
    if (call->fault)
        return;
    cycles = instruction_cycles(code_at(core, pc), core->last);
    core->last = code_at(core, pc);
    charge(call, cycles);
    if (cycles == NOT_ON_THIS_CORE)
        call->fault = LACKED;
    else if (is_it(core->last))
        core->conditional = 4 - (unsigned)__builtin_ctz(core->last[0]);
    else if (core->conditional)
        core->conditional--;
}

static inline uint32_t following(const struct core *core)
{
    return core->call->pc + (is_wide(core->last) ? 4 : 2);
}

static void on_instruction(uc_engine *uc, uint64_t address, uint32_t size, void *context)
{
    struct core *core = context;
    struct call *call = core->call;
    const uint32_t pc = (uint32_t)address;

    (void)size;
    if (core->last && !call->fault) {
        const int has_jumped = pc != following(core);

        if (is_conditional_branch(core->last)) {
            charge(call, has_jumped ? TAKEN_BRANCH_EXTRA : 0);
            note_branch(call, call->pc, has_jumped);
        } else if (is_it(core->last)) { /* It counts as a branch over its first instruction. */
            note_branch(call, call->pc, has_jumped);
        } else if (may_lower_sp(core->last)) {
            note_stack(call, read_register(uc, UC_ARM_REG_SP));
        }
        /* Unicorn does not tell of an instruction whose condition fails, but it takes its time. */
        while (core->conditional && pc != following(core) && !call->fault)
            begin(core, following(core));
    }
    if (core->is_closely_watched && !call->fault)
        watch_closely(core, uc, pc);
    if (!call->fault) {
        const int is_conditional = core->conditional != 0;

        begin(core, pc);
        if (!call->fault && core->last[0] == BRANCH_TO_ITSELF && !is_conditional)
            call->fault = ENDLESS_LOOP;
        if (!call->fault && !IS_M0 && is_unaligned(uc, core->last))
            call->fault = "an unaligned access to several words (LDM, LDRD or the like)";
    }
    if (call->fault)
        uc_emu_stop(uc);
}

void core_call(struct core *core, struct call *call, uint32_t caller)
{
    /* The flags N, Z, C and V are the top bits of the status. No IT block is under way. */
    const uint32_t link = caller | 1, status = THUMB_STATE | call->flags << 28, unmasked = 0;
    uc_engine *uc = IS_M0 && call->is_quick ? quick_engine(core) : core->uc;
    uint32_t pc = call->pc;
    uc_err error;

    for (int n = 0; n < CORE_REGISTERS; n++)
        uc_reg_write(uc, register_name(n), &call->registers[n]);
    uc_reg_write(uc, UC_ARM_REG_SP, &call->sp);
    uc_reg_write(uc, UC_ARM_REG_LR, &link);
    uc_reg_write(uc, UC_ARM_REG_XPSR, &status);
    uc_reg_write(uc, UC_ARM_REG_PRIMASK, &unmasked);
    begin_call(core, uc, call, caller);

    do {
        error = uc_emu_start(uc, pc | 1, caller, 0, 0);
        pc = read_register(uc, UC_ARM_REG_PC);
    } while (error == UC_ERR_INSN_INVALID && !call->fault && core->last && is_pause(core->last));
    if (!call->fault && (error || pc != caller))
        call->fault = cause_of_stop(uc, error, core->exception, core->last);
    read_registers(uc, call);
    if (read_register(uc, UC_ARM_REG_PRIMASK))
        call->flags &= ~(unsigned)INTERRUPTS_ON;
}
