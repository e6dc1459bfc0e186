/* Calling one function on Unicorn: the part that does not depend on the CPU. The memory belongs to
 * Python. The file that includes this one defines the functions declared here, Unicorn's names
 * PC_REGISTER, SP_REGISTER and LINK_REGISTER, and the CODE_BIT that an address needs to be run. */
#include <stdlib.h>

#include "call.h"

struct region {
    uint32_t start, size, permissions;
    uint16_t *memory;
    struct known_block *blocks; /* The quick engine's notes on each halfword, or NULL. */
    struct region *next;
};

struct core {
    uc_engine *uc, *quick; /* They share the memory. The quick one is NULL until it is needed. */
    struct region *regions, *running;
    struct region *buffers; /* The region whose accesses can be watched. */
    struct call *call;
    uint32_t caller, top; /* The call's return address, and its first stack pointer. */
    int are_buffers_watched, is_closely_watched;
    const struct known_block *block; /* The block that the quick engine began last, or NULL. */
    unsigned blocks_run;
    const uint16_t *last; /* the instruction last begun, or NULL */
    unsigned conditional; /* how many instructions remain of an IT block */
    int exception;        /* Unicorn's number for the one that was raised */
    struct skipper *skipper; /* unicorn_skip.h's, or NULL */
};

static uc_engine *open_engine(void);
static void on_instruction(uc_engine *uc, uint64_t address, uint32_t size, void *core);
/* Unicorn's name for a register of struct call. */
static int register_name(int n);
static void read_registers(uc_engine *uc, struct call *call);
/* This copies them one at a time, since Unicorn's contexts cannot pass between engines. */
static void copy_registers(uc_engine *to, uc_engine *from);
/* The bytes of this instruction and of those that it makes conditional, or 0 if there are none. */
static uint32_t conditional_size(const uint16_t *code);
void core_call(struct core *core, struct call *call, uint32_t caller);

static void copy_register(uc_engine *to, uc_engine *from, int name)
{
    const uint32_t value = read_register(from, name);

    uc_reg_write(to, name, &value);
}

/* The code at an address that is about to run, and so is mapped. */
static inline const uint16_t *code_at(struct core *core, uint32_t pc)
{
    while (pc - core->running->start >= core->running->size)
        core->running = core->running->next ? core->running->next : core->regions;
    return &core->running->memory[(pc - core->running->start) / 2];
}

static void on_exception(uc_engine *uc, uint32_t number, void *core)
{
    ((struct core *)core)->exception = (int)number;
    uc_emu_stop(uc);
}

static bool on_bad_access(uc_engine *uc, uc_mem_type type, uint64_t address, int size,
                          int64_t value, void *context)
{
    struct call *call = ((struct core *)context)->call;

    (void)uc, (void)type, (void)size, (void)value;
    if (!call->fault && call->bad_address < 0)
        call->bad_address = (uint32_t)address;
    return false;
}

static uint64_t read_buffers(uc_engine *uc, uint64_t offset, unsigned size, void *context)
{
    struct core *core = context;
    uint64_t value = 0;

    (void)uc;
    if (core->call->touches)
        note_access(core->call, core->buffers->start + (uint32_t)offset, size, 0);
    memcpy(&value, (uint8_t *)core->buffers->memory + offset, size);
    return value;
}

static void write_buffers(uc_engine *uc, uint64_t offset, unsigned size, uint64_t value,
                          void *context)
{
    struct core *core = context;

    (void)uc;
    if (core->call->touches)
        note_access(core->call, core->buffers->start + (uint32_t)offset, size, 1);
    memcpy((uint8_t *)core->buffers->memory + offset, &value, size);
}

/* The buffers are mapped as a peripheral, because a hook on memory would slow every access. */
static void watch_buffers(struct core *core, uc_engine *uc)
{
    const struct region *buffers = core->buffers;

    if (uc_mem_unmap(uc, buffers->start, buffers->size) ||
        uc_mmio_map(uc, buffers->start, buffers->size, read_buffers, core, write_buffers, core))
        abort();
}

/* Another engine on the same memory, with one hook on the code that it runs. */
static uc_engine *sibling(struct core *core, int event, void *callback)
{
    uc_engine *uc = open_engine();
    uc_hook hook;

    if (!uc)
        abort();
    for (struct region *r = core->regions; r; r = r->next)
        uc_mem_map_ptr(uc, r->start, r->size, r->permissions, r->memory);
    uc_hook_add(uc, &hook, event, callback, core, 1, 0);
    uc_hook_add(uc, &hook, UC_HOOK_INTR, (void *)on_exception, core, 1, 0);
    return uc;
}

/* This does what few calls ask for, before the instruction at `pc`. */
static void watch_closely(struct core *core, uc_engine *uc, uint32_t pc)
{
    struct call *call = core->call;

    if (call->watched_register >= 0)
        note_register(call, pc, read_register(uc, register_name(call->watched_register)));
    if (call->stack)
        imitate_interrupt(call, read_register(uc, SP_REGISTER), core->top);
    if (call->on_awaited && pc == call->awaited) {
        read_registers(uc, call);
        call->link = read_register(uc, LINK_REGISTER) & ~1u;
        reach_awaited(call);
    }
}

static void begin_call(struct core *core, uc_engine *uc, struct call *call, uint32_t caller)
{
    if (call->touches && uc == core->uc && !core->are_buffers_watched) {
        watch_buffers(core, uc);
        core->are_buffers_watched = 1;
    }
    core->call = call;
    core->caller = caller;
    core->top = call->sp;
    core->is_closely_watched = call->watched_register >= 0 || call->stack || call->on_awaited;
    core->last = NULL;
    core->block = NULL;
    core->conditional = 0;
    core->exception = NO_EXCEPTION;
}

struct core *core_open(void)
{
    struct core *core = calloc(1, sizeof *core);
    uc_hook hook;

    if (!core || !(core->uc = open_engine()))
        return NULL;
    uc_hook_add(core->uc, &hook, UC_HOOK_CODE, (void *)on_instruction, core, 1, 0);
    uc_hook_add(core->uc, &hook, UC_HOOK_INTR, (void *)on_exception, core, 1, 0);
    uc_hook_add(core->uc, &hook, UC_HOOK_MEM_INVALID, (void *)on_bad_access, core, 1, 0);
    return core;
}

int core_map(struct core *core, uint32_t start, uint32_t size, uint32_t permissions, void *memory)
{
    struct region *region = malloc(sizeof *region);

    if (!region)
        return UC_ERR_NOMEM;
    *region = (struct region){start, size, permissions, memory, NULL, core->regions};
    core->regions = core->running = region;
    return (int)uc_mem_map_ptr(core->uc, start, size, permissions, memory);
}

/* The region that was mapped last is the one that holds the buffers. */
void core_mark_buffers(struct core *core) { core->buffers = core->regions; }

#include "unicorn_skip.h"

void core_close(struct core *core)
{
    close_skipper(core->skipper);
    if (core->quick)
        uc_close(core->quick);
    uc_close(core->uc);
    for (struct region *next; core->regions; core->regions = next) {
        next = core->regions->next;
        free(core->regions->blocks);
        free(core->regions);
    }
    free(core);
}
