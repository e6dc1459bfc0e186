/* The Cortex-M0's quick engine, which runs a block of instructions between hooks.
 *
 * It is about ten times as fast as a hook on each instruction, and counts the same cycles. Only
 * the M0 has it: on the later cores Unicorn forgives unaligned accesses and hides the conditions of
 * an IT block, so each of their instructions must be looked at.
 */
struct known_block {
    struct block block;
    uint32_t deepest; /* How far its pushes and subtractions take SP below its value on entry. */
    int moves_sp;     /* Whether it also sets SP from a register. */
};

static struct known_block learn_block(const uint16_t *code, uint32_t address, uint32_t size)
{
    struct known_block known = {decode_block(code, address, size), 0, 0};
    int depth = 0;

    for (; code <= known.block.last; code += is_wide(code) ? 2 : 1) {
        const unsigned op = code[0];

        if ((op & 0xF600) == 0xB400) /* PUSH, POP */
            depth += (op & 0x800 ? -4 : 4) * __builtin_popcount(op & 0x1FF);
        else if ((op & 0xFF00) == 0xB000) /* SUB SP, ADD SP */
            depth += (op & 0x80 ? 4 : -4) * (int)(op & 0x7F);
        else if ((op & 0xFD87) == 0x4485 || (op & 0xFFF0) == 0xF380) /* ADD and MOV SP; MSR */
            known.moves_sp = 1;
        if (!known.moves_sp && depth > (int)known.deepest)
            known.deepest = (uint32_t)depth;
    }
    return known;
}

static inline const struct known_block *block_at(struct core *core, uint32_t pc, uint32_t size)
{
    const uint16_t *code = code_at(core, pc);
    struct region *region = core->running;
    struct known_block *known;

    if (!region->blocks && !(region->blocks = calloc(region->size / 2, sizeof *known)))
        abort();
    known = &region->blocks[(pc - region->start) / 2];
    if (known->block.size != size)
        *known = learn_block(code, pc, size);
    return known;
}

static void on_quick_block(uc_engine *uc, uint64_t address, uint32_t size, void *context)
{
    struct core *core = context;
    struct call *call = core->call;
    const struct known_block *before = core->block, *known;
    const uint32_t pc = (uint32_t)address;

    if (pc == core->caller || !size)
        return;
    if (before && before->block.branches) {
        const uint32_t following = call->pc + before->block.size;

        call->cycles += pc != following ? TAKEN_BRANCH_EXTRA : 0;
        note_branch(call, following - 2, pc != following);
    }
    known = core->block = block_at(core, pc, size);
    if (known->deepest || (before && before->moves_sp))
        note_stack(call, read_register(uc, SP_REGISTER) - known->deepest);
    if (core->is_closely_watched)
        watch_closely(core, uc, pc);
    if (call->cycles >= call->cycle_limit)
        call->fault = CYCLE_LIMIT;
    else if (known->block.illegal)
        call->fault = LACKED;
    else if (known->block.last[0] == BRANCH_TO_ITSELF)
        call->fault = ENDLESS_LOOP;
    else if (++core->blocks_run % 0x4000 == 0 && call->is_interrupted())
        call->fault = INTERRUPTION;
    call->pc = pc;
    call->cycles += known->block.cycles;
    call->instructions += known->block.instructions;
    core->last = known->block.last;
    if (call->fault)
        uc_emu_stop(uc);
}

static uc_engine *quick_engine(struct core *core)
{
    if (!core->quick) {
        core->quick = sibling(core, UC_HOOK_BLOCK, (void *)on_quick_block);
        watch_buffers(core, core->quick);
    }
    return core->quick;
}
