/* One call of one function: what to watch, and what was seen. cores.py mirrors these structures. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ENDLESS_LOOP "a jump to itself (how abort and failed assertions end)"
#define CYCLE_LIMIT "no return within the cycle limit"
#define INTERRUPTION "an interruption"

/* The flags of one byte in `touches`. The call sets the first two, and its caller the others. */
enum { READ_FIRST = 1, WRITTEN = 2, FORBIDDEN = 4, OUTSIDE = 8, READ_ONLY = 16 };

/* The bit of `flags` that enables interrupts. The lower bits are the CPU's arithmetic flags. */
enum { INTERRUPTS_ON = 0x80 };

enum { BRANCH_SLOTS = 1 << 14, MOST_PROBES = 64, INTERRUPT_FRAME = 64, STOP_AWAITING = 1 };

/* A slot in a hash table of conditional branches. */
struct branch {
    uint32_t pc;
    uint32_t seen[2]; /* The last epoch in which it fell through, and was taken; 0 for never. */
};

struct stray {
    uint32_t address, pc; /* The address is 0 if there was no such access. */
};

struct call {
    uint64_t cycle_limit;
    uint32_t stack_floor;
    uint32_t function_count;
    const uint32_t *function_starts; /* ascending from 0 to UINT32_MAX, or NULL for no profile */
    uint64_t *function_cycles, *function_calls;
    uint32_t *trace; /* room for cycle_limit addresses, or NULL */

    uint32_t pc, sp, registers[45], flags; /* These hold the state before the call, then after. */

    uint32_t lowest_sp, function;
    uint64_t cycles, instructions, digest;
    const char *fault;   /* Why the call stopped without returning, or NULL. */
    int64_t bad_address; /* The address that it could not reach, or -1. */

    const uint8_t *watched; /* The call stops once this byte leaves watched_value. May be NULL. */
    uint8_t watched_value;

    int32_t watched_register; /* Its number, or -1. */
    uint32_t last_intact;     /* The last instruction that began with that register unchanged. */

    uint8_t *touches; /* The flags of each byte from touches_start, or NULL. */
    uint32_t touches_start, touches_size;
    uint32_t scratch_floor; /* From here up to the stack, a byte without flags is OUTSIDE. */
    struct stray strays[2]; /* The first read, and the first write, that the flags do not allow. */

    struct branch *branches; /* BRANCH_SLOTS of them, or NULL. */
    uint32_t epoch, new_ways; /* new_ways counts the ways that this epoch had not yet taken. */

    uint8_t *stack; /* To imitate interrupts: the memory at stack_floor. Otherwise NULL. */

    /* When the call reaches `awaited`, on_awaited sees its registers and the return address `link`,
     * and gives the next address to await, or STOP_AWAITING to stop the call. */
    uint32_t awaited, link;
    uint32_t (*on_awaited)(void);

    uint32_t is_quick; /* A CPU that can do so runs whole blocks, and then `pc` names a block. */

    int (*is_interrupted)(void); /* This is asked now and then, so that Ctrl-C ends a long call. */
};

static inline uint8_t *touch_of(struct call *call, uint32_t address)
{
    const uint32_t offset = address - call->touches_start;

    return offset < call->touches_size ? call->touches + offset : NULL;
}

/* A read that has any byte in a buffer is allowed, because library code reads whole words. */
static inline void note_access(struct call *call, uint32_t address, unsigned size, int is_write)
{
    const unsigned refused = is_write ? OUTSIDE | READ_ONLY : OUTSIDE;
    uint32_t first_stray = 0;
    unsigned strays = 0;

    for (uint32_t at = address; at < address + size; at++) {
        uint8_t *touch = touch_of(call, at);

        if (touch ? *touch & refused : at >= call->scratch_floor && at < call->lowest_sp)
            first_stray = strays++ ? first_stray : at;
        if (touch && *touch & FORBIDDEN && !call->fault)
            call->fault = "an access beyond a buffer";
        if (touch && !(*touch & WRITTEN))
            *touch |= is_write ? WRITTEN : READ_FIRST;
    }
    if (strays && (is_write || strays == size) && !call->strays[is_write].address)
        call->strays[is_write] = (struct stray){first_stray, call->pc};
}

static inline void note_branch(struct call *call, uint32_t pc, int is_taken)
{
    for (uint32_t i = 0; call->branches && i < MOST_PROBES; i++) {
        struct branch *branch = &call->branches[(pc / 2 + i * i) % BRANCH_SLOTS];

        if (branch->pc == pc || !(branch->seen[0] | branch->seen[1])) {
            call->new_ways += branch->seen[is_taken] != call->epoch;
            branch->pc = pc;
            branch->seen[is_taken] = call->epoch;
            return;
        }
    }
}

static uint32_t function_at(const struct call *call, uint32_t pc)
{
    uint32_t low = 0, high = call->function_count - 1;

    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(call->function_starts[middle] <= pc ? &low : &high) = middle;
    }
    return low;
}

static inline void begin_instruction(struct call *call, uint32_t pc)
{
    const uint32_t *starts = call->function_starts;

    if (call->cycles >= call->cycle_limit) {
        call->fault = CYCLE_LIMIT;
        return;
    }
    if (call->instructions % 0x10000 == 0xFFFF && call->is_interrupted()) {
        call->fault = INTERRUPTION;
        return;
    }
    if (call->watched && *call->watched != call->watched_value) {
        call->fault = "a write to the watched byte";
        return;
    }
    call->pc = pc;
    call->digest = ((call->digest << 29 | call->digest >> 35) ^ pc) * 0x9E3779B97F4A7C15u;
    if (call->trace && call->instructions < call->cycle_limit)
        call->trace[call->instructions] = pc;
    call->instructions++;
    if (starts) {
        if (pc < starts[call->function] || pc >= starts[call->function + 1])
            call->function = function_at(call, pc);
        call->function_calls[call->function] += pc == starts[call->function];
    }
}

/* Adds cycles to the instruction that began last. */
static inline void charge(struct call *call, unsigned cycles)
{
    call->cycles += cycles;
    if (call->function_starts)
        call->function_cycles[call->function] += cycles;
}

static inline void note_stack(struct call *call, uint32_t sp)
{
    if (sp < call->lowest_sp) {
        call->lowest_sp = sp;
        if (sp < call->stack_floor)
            call->fault = "a stack overflow";
    }
}

/* `value` is that of the watched register, before the instruction at `pc`. */
static inline void note_register(struct call *call, uint32_t pc, uint32_t value)
{
    if (value == call->registers[call->watched_register])
        call->last_intact = pc;
}

/* Overwrites the bytes below the stack pointer, as the handler of an interrupt would. `top` is the
 * stack pointer at the call, and bounds the memory that may be written. */
static inline void imitate_interrupt(struct call *call, uint32_t sp, uint32_t top)
{
    if (sp >= call->stack_floor + INTERRUPT_FRAME && sp <= top)
        memset(call->stack + (sp - call->stack_floor) - INTERRUPT_FRAME, 0x6B, INTERRUPT_FRAME);
}

static inline void reach_awaited(struct call *call)
{
    if ((call->awaited = call->on_awaited()) == STOP_AWAITING)
        call->fault = INTERRUPTION;
}
