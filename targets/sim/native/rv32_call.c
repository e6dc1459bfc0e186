/* Calling one function on an RV32IMAC core. What is counted is instructions. */
#include "rv32_core.h"

enum { PC_REGISTER = UC_RISCV_REG_PC, SP_REGISTER = UC_RISCV_REG_SP, CODE_BIT = 0 };
enum { LINK_REGISTER = UC_RISCV_REG_RA };
#include "unicorn_call.h"

enum { RA = 1, SP = 2, REGISTERS = 32 };
enum { LOAD = 0x03, STORE = 0x23, COMPRESSED_LW = 0x4000, COMPRESSED_SW = 0xC000 };
enum { BRANCH = 0x63, COMPRESSED_BRANCH = 0xC001 };
enum { JUMP_TO_ITSELF = 0x6F, COMPRESSED_JUMP_TO_ITSELF = 0xA001 };
enum { EBREAK = 0x00100073, COMPRESSED_EBREAK = 0x9002, WFI = 0x10500073 };
#define UNIMP 0xC0001073u

static uc_engine *open_engine(void) { return rv32_open(); }

static int register_name(int n) { return UC_RISCV_REG_X0 + n; }

static inline uint32_t instruction(const uint16_t *code)
{
    return (code[0] & 3) == 3 ? code[0] | (uint32_t)code[1] << 16 : code[0];
}

static inline uint32_t x(uc_engine *uc, unsigned n)
{
    return read_register(uc, register_name((int)n));
}

static void read_registers(uc_engine *uc, struct call *call)
{
    for (unsigned n = 1; n < REGISTERS; n++)
        call->registers[n] = x(uc, n);
    call->sp = call->registers[SP];
}

static void copy_registers(uc_engine *to, uc_engine *from)
{
    for (int n = 1; n < REGISTERS; n++)
        copy_register(to, from, UC_RISCV_REG_X0 + n);
}

static uint32_t conditional_size(const uint16_t *code) { return (void)code, 0; }

/* Unicorn forgives an unaligned access, but a core may trap on one, and small cores do. */
static inline int is_unaligned(uc_engine *uc, uint32_t op)
{
    const uint32_t below_size = (1u << (op >> 12 & 3)) - 1;

    if ((op & 0xE003) == COMPRESSED_LW || (op & 0xE003) == COMPRESSED_SW)
        return x(uc, 8 + (op >> 7 & 7)) % 4 != 0;
    if (((op & 0x7F) != LOAD && (op & 0x7F) != STORE) || !below_size)
        return 0;
    return ((x(uc, op >> 15 & 31) + (op >> ((op & 0x7F) == LOAD ? 20 : 7))) & below_size) != 0;
}

static void on_instruction(uc_engine *uc, uint64_t address, uint32_t size, void *context)
{
    struct core *core = context;
    struct call *call = core->call;

    (void)size;
    if (core->last && (core->last[0] >> 7 & 31) == SP) /* where every format has its destination */
        note_stack(call, x(uc, SP));
    if (core->last && (core->last[0] & 0x7F) == BRANCH)
        note_branch(call, call->pc, address != call->pc + 4);
    else if (core->last && (core->last[0] & 0xC003) == COMPRESSED_BRANCH)
        note_branch(call, call->pc, address != call->pc + 2);
    if (core->is_closely_watched && !call->fault)
        watch_closely(core, uc, (uint32_t)address);
    if (!call->fault)
        begin_instruction(call, (uint32_t)address);
    if (!call->fault) {
        const uint32_t op = instruction(core->last = code_at(core, call->pc));

        charge(call, 1);
        if (op == JUMP_TO_ITSELF || op == COMPRESSED_JUMP_TO_ITSELF)
            call->fault = ENDLESS_LOOP;
        else if (op == EBREAK || op == COMPRESSED_EBREAK)
            call->fault = "a breakpoint instruction (EBREAK, as for a failed check)";
        else if (op == UNIMP || op == 0)
            call->fault = "a deliberate trap (UNIMP, as for a panic or a failed check)";
        else if (op == WFI)
            call->fault = "a WFI with no interrupt to wake it";
        else if (is_unaligned(uc, op))
            call->fault = "an unaligned access";
    }
    if (call->fault)
        uc_emu_stop(uc);
}

void core_call(struct core *core, struct call *call, uint32_t caller)
{
    uc_engine *uc = core->uc;
    uc_err error;

    call->registers[RA] = caller;
    call->registers[SP] = call->sp;
    for (int n = 1; n < REGISTERS; n++)
        uc_reg_write(uc, UC_RISCV_REG_X0 + n, &call->registers[n]);
    begin_call(core, uc, call, caller);

    error = uc_emu_start(uc, call->pc, caller, 0, 0);
    if (!call->fault && (error || read_register(uc, UC_RISCV_REG_PC) != caller))
        call->fault = cause_of_stop(error, core->exception);
    read_registers(uc, call);
}
