/* skip.h on simavr. There is one core, so the leader's state is put aside during a try. */
#include "skip.h"

/* A try is compared with the clean run after this many instructions: about two ladder steps, by
 * when whatever a harmless skip left in registers and on the stack has been overwritten. */
#define REJOIN_AFTER 40000
#define MOST_DATA 0x4100

struct state {
    uint8_t data[MOST_DATA], sreg[8];
    uint32_t pc;
};

/* One call is led at a time, since Python holds its lock throughout. */
static struct state leader, ahead, tried;

static void save(struct state *state, const avr_t *avr)
{
    memcpy(state->data, avr->data, avr->ramend + 1u);
    memcpy(state->sreg, avr->sreg, sizeof state->sreg);
    state->data[R_SREG] = 0; /* simavr brings it up to date only when it is read */
    state->pc = avr->pc;
}

/* Restores `size` bytes of data, which are the registers alone or the RAM too. */
static void restore(avr_t *avr, const struct state *state, unsigned size)
{
    memcpy(avr->data, state->data, size);
    memcpy(avr->sreg, state->sreg, sizeof avr->sreg);
    avr->pc = state->pc;
    avr->state = cpu_Running;
    avr_fault = NULL;
}

static int is_running(const avr_t *avr)
{
    return avr->state == cpu_Running && avr->pc < 2 * code_words;
}

static uint64_t run(avr_t *avr, uint64_t count, uint32_t *trace)
{
    uint64_t done = 0;

    while (done < count && is_running(avr)) {
        if (trace)
            trace[done] = avr->pc;
        else if ((done += sprint(avr, count - done, NULL)) == count || !is_running(avr))
            break;
        avr->run_cycle_count = 0; /* a single instruction */
        avr->pc = avr_run_one(avr);
        done++;
    }
    return done;
}

void skip_begin(avr_t *avr, uint32_t code_end)
{
    forget_code(code_end);
    save(&leader, avr);
}

/* With a trace, this runs on simavr alone. */
uint64_t skip_advance(avr_t *avr, uint64_t count, uint32_t *trace)
{
    restore(avr, &leader, avr->ioend + 1u);
    count = run(avr, count, trace);
    save(&leader, avr);
    return count;
}

enum outcome skip_try(avr_t *avr, struct call *call)
{
    const unsigned op = avr->flash[leader.pc] | avr->flash[leader.pc + 1] << 8u;
    const int is_wide = (op & 0xFC0F) == 0x9000 || (op & 0xFE0C) == 0x940C; /* LDS, STS; JMP, CALL */

    restore(avr, &leader, avr->ioend + 1u);
    run(avr, REJOIN_AFTER, NULL);
    save(&ahead, avr);

    restore(avr, &leader, avr->ramend + 1u);
    avr->pc += is_wide ? 4 : 2;
    run(avr, REJOIN_AFTER - 1, NULL);
    save(&tried, avr);
    if (is_running(avr) && !memcmp(&tried, &ahead, sizeof tried))
        return REJOINED;

    run(avr, call->cycle_limit, NULL);
    read_registers(avr, call);
    return avr->state == cpu_Running && avr->pc == avr->flashend - 1 ? RETURNED : STOPPED;
}
