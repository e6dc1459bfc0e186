/* Calling one function on Unicorn's Cortex-M0. The memory belongs to Python. */
#include <stdlib.h>

#include "call.h"
#include "m0_core.h"

#define THUMB_STATE (1u << 24)

struct region {
    uint32_t start, size;
    const uint16_t *memory;
    struct region *next;
};

struct core {
    uc_engine *uc;
    struct region *regions, *running;
    struct call *call;
    uint16_t last_op;
};

static int may_move_sp(uint16_t op)
{
    return (op & 0xFF00) == 0xB000 || (op & 0xFE00) == 0xB400 || /* ADD and SUB SP; PUSH */
           (op & 0xFD87) == 0x4485 || (op & 0xFFF0) == 0xF380;   /* ADD and MOV SP; MSR */
}

static void on_instruction(uc_engine *uc, uint64_t address, uint32_t size, void *context)
{
    struct core *core = context;
    struct call *call = core->call;
    const uint32_t pc = (uint32_t)address;

    (void)size;
    if (is_conditional_branch(core->last_op) && pc != call->pc + 2)
        charge(call, TAKEN_BRANCH_EXTRA);
    else if (may_move_sp(core->last_op))
        note_stack(call, m0_register(uc, UC_ARM_REG_SP));
    if (!call->fault)
        begin_instruction(call, pc);
    if (!call->fault) {
        unsigned cycles;

        while (pc - core->running->start >= core->running->size)
            core->running = core->running->next ? core->running->next : core->regions;
        core->last_op = core->running->memory[(pc - core->running->start) / 2];
        cycles = m0_cycles(core->last_op);
        charge(call, cycles);
        if (cycles == NOT_ON_M0)
            call->fault = m0_fault(UC_ERR_INSN_INVALID);
    }
    if (call->fault)
        uc_emu_stop(uc);
}

struct core *core_open(void)
{
    struct core *core = calloc(1, sizeof *core);
    uc_hook hook;

    if (!core || !(core->uc = m0_open()))
        return NULL;
    uc_hook_add(core->uc, &hook, UC_HOOK_CODE, (void *)on_instruction, core, 1, 0);
    return core;
}

int core_map(struct core *core, uint32_t start, uint32_t size, uint32_t permissions, void *memory)
{
    struct region *region = malloc(sizeof *region);

    if (!region)
        return UC_ERR_NOMEM;
    *region = (struct region){start, size, memory, core->regions};
    core->regions = core->running = region;
    return (int)uc_mem_map_ptr(core->uc, start, size, permissions, memory);
}

void core_close(struct core *core)
{
    uc_close(core->uc);
    for (struct region *next; core->regions; core->regions = next) {
        next = core->regions->next;
        free(core->regions);
    }
    free(core);
}

void core_call(struct core *core, struct call *call, uint32_t caller)
{
    const uint32_t link = caller | 1, flags = 0;
    uc_engine *uc = core->uc;
    uc_err error;

    for (int i = 0; i <= 12; i++)
        uc_reg_write(uc, UC_ARM_REG_R0 + i, &call->registers[i]);
    uc_reg_write(uc, UC_ARM_REG_SP, &call->sp);
    uc_reg_write(uc, UC_ARM_REG_LR, &link);
    uc_reg_write(uc, UC_ARM_REG_APSR_NZCV, &flags);
    core->call = call;
    core->last_op = 0;

    error = uc_emu_start(uc, call->pc | 1, caller, 0, 0);
    if (!call->fault && !(m0_register(uc, UC_ARM_REG_XPSR) & THUMB_STATE))
        call->fault = "a jump to an address without the Thumb bit";
    if (!call->fault && (error || m0_register(uc, UC_ARM_REG_PC) != caller))
        call->fault = error ? m0_fault(error) : "a halt";

    for (int i = 0; i <= 12; i++)
        call->registers[i] = m0_register(uc, UC_ARM_REG_R0 + i);
    call->sp = m0_register(uc, UC_ARM_REG_SP);
}
