/* skip.h on Unicorn. A hook on every instruction makes it ten times slower, so the tries run on an
 * engine of their own, which only counts blocks. All the engines share the memory. */
#include "skip.h"

struct skipper {
    uc_engine *leader, *runner;
    uint32_t caller, pc, size; /* the leader's next instruction */
    uint32_t conditional_end;  /* of the IT block that it is in, or 0 */
    uint64_t count, limit;
    uint32_t *trace;
};

static void on_leading(uc_engine *uc, uint64_t address, uint32_t size, void *context)
{
    struct core *core = context;
    struct skipper *skipper = core->skipper;
    const uint32_t pc = (uint32_t)address;
    const int is_conditional = skipper->pc < pc && pc < skipper->conditional_end;

    skipper->pc = pc;
    skipper->size = size;
    if (skipper->count >= skipper->limit && !is_conditional) {
        uc_emu_stop(uc);
        return;
    }
    if (!is_conditional)
        skipper->conditional_end = pc + conditional_size(code_at(core, pc));
    if (skipper->trace && skipper->count < skipper->limit)
        skipper->trace[skipper->count] = pc + (is_conditional ? UNSKIPPABLE : 0);
    skipper->count++;
}

static void on_block(uc_engine *uc, uint64_t address, uint32_t size, void *context)
{
    struct skipper *skipper = ((struct core *)context)->skipper;

    (void)address;
    skipper->count += size / 4 + 1; /* about the least number of instructions that fill it */
    if (skipper->count > skipper->limit)
        uc_emu_stop(uc);
}

void skip_begin(struct core *core, uint32_t caller)
{
    struct skipper *skipper = core->skipper;

    if (!skipper) {
        if (!(skipper = core->skipper = calloc(1, sizeof *skipper)))
            abort();
        skipper->leader = sibling(core, UC_HOOK_CODE, (void *)on_leading);
        skipper->runner = sibling(core, UC_HOOK_BLOCK, (void *)on_block);
    }
    copy_registers(skipper->leader, core->uc);
    skipper->caller = caller;
    skipper->pc = read_register(core->uc, PC_REGISTER);
    skipper->conditional_end = 0;
}

uint64_t skip_advance(struct core *core, uint64_t count, uint32_t *trace)
{
    struct skipper *skipper = core->skipper;

    skipper->count = 0;
    skipper->limit = count;
    skipper->trace = trace;
    uc_emu_start(skipper->leader, skipper->pc | CODE_BIT, skipper->caller, 0, 0);
    return skipper->count;
}

enum outcome skip_try(struct core *core, struct call *call)
{
    struct skipper *skipper = core->skipper;
    uc_engine *uc = skipper->runner;
    uc_err error;

    copy_registers(uc, skipper->leader);
    skipper->count = 0;
    skipper->limit = call->cycle_limit;
    error = uc_emu_start(uc, (skipper->pc + skipper->size) | CODE_BIT, skipper->caller, 0, 0);
    read_registers(uc, call);
    return !error && read_register(uc, PC_REGISTER) == skipper->caller ? RETURNED : STOPPED;
}

static void close_skipper(struct skipper *skipper)
{
    if (skipper) {
        uc_close(skipper->leader);
        uc_close(skipper->runner);
        free(skipper);
    }
}
