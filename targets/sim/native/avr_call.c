/* Calling one function on simavr. Addresses are in bytes, and `sp` is that of the last byte pushed,
 * one above what the AVR's own register holds. */
#include "avr_core.h"
#include "call.h"
#include "avr_sprint.h"

enum { JUMP_TO_ITSELF = 0xCFFF, SLEEP = 0x9588 };

static uint8_t ready_to_send(avr_t *avr, avr_io_addr_t address, void *unused)
{
    enum { SENT = 0x40, EMPTY = 0x20 };

    (void)avr, (void)address, (void)unused;
    return SENT | EMPTY;
}

/* Each UART takes any byte at once and drops it, so that code which prints still returns. */
avr_t *core_open(const char *chip)
{
    static const unsigned uarts[] = {0xC0, 0xC8, 0xD0, 0x130};
    enum { UART_REGISTERS = 7 };
    avr_t *avr = avr_open(chip);

    for (size_t i = 0; avr && i < sizeof uarts / sizeof *uarts && uarts[i] < avr->ioend; i++) {
        for (unsigned n = 0; n < UART_REGISTERS; n++) {
            avr->io[AVR_DATA_TO_IO(uarts[i] + n)].r.c = n ? NULL : ready_to_send;
            avr->io[AVR_DATA_TO_IO(uarts[i] + n)].w.c = NULL;
        }
    }
    return avr;
}

uint8_t *core_flash(avr_t *avr) { return avr->flash; }

uint8_t *core_data(avr_t *avr) { return avr->data; }

void core_close(avr_t *avr)
{
    avr_terminate(avr);
    free(avr);
}

static uint32_t stack_pointer(const avr_t *avr)
{
    return (uint32_t)(avr->data[R_SPH] << 8 | avr->data[R_SPL]) + 1;
}

static int writes_half_of_sp(unsigned op)
{
    unsigned without_register = op & 0xFE0F;

    return without_register == 0xBE0D || without_register == 0xBE0E; /* OUT SPL, OUT SPH */
}

/* The address of a load or store through X, Y or Z, or else -1. Bit 9 is set in a store. */
static int accessed(const avr_t *avr, unsigned op)
{
    static const uint8_t pointers[16] = {
        [1] = R_ZL, [2] = R_ZL, [9] = R_YL, [10] = R_YL, [12] = R_XL, [13] = R_XL, [14] = R_XL};
    unsigned pointer = 0;
    int offset = 0;

    if ((op & 0xD000) == 0x8000) { /* LDD, STD */
        pointer = op & 8 ? R_YL : R_ZL;
        offset = (int)((op >> 8 & 0x20) | (op >> 7 & 0x18) | (op & 7));
    } else if ((op & 0xFC00) == 0x9000) { /* LD, ST */
        pointer = pointers[op & 15];
        offset = (op & 3) == 2 ? -1 : 0;
    }
    return pointer ? (avr->data[pointer + 1] << 8 | avr->data[pointer]) + offset : -1;
}

static int is_conditional(unsigned op)
{
    return (op & 0xF800) == 0xF000 || (op & 0xFC08) == 0xFC00 || /* BRxx; SBRC, SBRS */
           (op & 0xFC00) == 0x1000 || (op & 0xFD00) == 0x9900;   /* CPSE; SBIC, SBIS */
}

static void read_registers(const avr_t *avr, struct call *call)
{
    for (int i = 0; i < 32; i++)
        call->registers[i] = avr->data[i];
    call->sp = stack_pointer(avr);
}

/* The registers are shown as they were before the return address was pushed. */
static void show_awaited(const avr_t *avr, struct call *call)
{
    read_registers(avr, call);
    call->link = 0;
    for (int i = 0; i < avr->address_size; i++)
        call->link = call->link << 8 | (uint32_t)avr->data[call->sp++] << 1;
    reach_awaited(call);
}

void core_call(avr_t *avr, struct call *call, uint32_t code_end)
{
    const uint32_t caller = avr->flashend - 1, top = call->sp;
    const int may_sprint = call->is_quick && !call->stack && !call->on_awaited;
    unsigned sprints = 0;
    unsigned unsettled = 0; /* how many instructions may still pass before SP's other half comes */

    for (int i = 0; i < 32; i++)
        avr->data[i] = (uint8_t)call->registers[i];
    for (int i = 0; i < 8; i++)
        avr->sreg[i] = call->flags >> i & 1;
    if (avr->rampz) /* The compiler sets it before each ELPM, so it may hold anything. */
        avr->data[avr->rampz] = call->flags & 1;
    if (may_sprint)
        forget_code(code_end);
    _avr_sp_set(avr, (uint16_t)(call->sp - 1));
    _avr_push_addr(avr, caller);
    note_stack(call, stack_pointer(avr));
    avr->pc = call->pc;
    avr->state = cpu_Running;
    avr_fault = NULL;

    while (avr->pc != caller && !call->fault) {
        const avr_cycle_count_t before = avr->cycle;
        unsigned op;

        if (may_sprint && !unsettled) {
            sprint(avr, LONGEST_SPRINT, call);
            if (++sprints % 0x400 == 0 && call->is_interrupted()) {
                call->fault = INTERRUPTION;
                break;
            }
        }
        if (avr->pc >= code_end) {
            call->fault = "a jump outside the code";
            call->bad_address = avr->pc;
            break;
        }
        if (call->watched_register >= 0)
            note_register(call, avr->pc, avr->data[call->watched_register]);
        if (call->stack && !unsettled && avr->sreg[S_I])
            imitate_interrupt(call, stack_pointer(avr), top);
        if (call->on_awaited && avr->pc == call->awaited)
            show_awaited(avr, call);
        if (!call->fault)
            begin_instruction(call, avr->pc);
        if (call->fault)
            break;
        op = (unsigned)(avr->flash[avr->pc + 1] << 8 | avr->flash[avr->pc]);
        if (op == JUMP_TO_ITSELF || op == SLEEP) {
            call->fault = op == SLEEP ? "a SLEEP with no interrupt to wake it" : ENDLESS_LOOP;
            break;
        }
        if (call->touches && accessed(avr, op) >= 0)
            note_access(call, (uint32_t)accessed(avr, op), 1, op >> 9 & 1);
        if (writes_half_of_sp(op))
            unsettled = unsettled ? 0 : 4;
        else if (unsettled)
            unsettled--;

        avr->run_cycle_count = 0; /* a single instruction */
        avr->pc = avr_run_one(avr);
        charge(call, (unsigned)(avr->cycle - before));
        if (is_conditional(op))
            note_branch(call, call->pc, avr->pc != call->pc + 2);
        if (avr->state != cpu_Running) {
            call->fault = avr_fault ? avr_fault : "a stop that simavr does not explain";
            call->bad_address = avr_fault ? avr_bad_address : -1;
        }
        if (!unsettled)
            note_stack(call, stack_pointer(avr));
    }

    read_registers(avr, call);
    if (!avr->sreg[S_I])
        call->flags &= ~(unsigned)INTERRUPTS_ON;
}

#include "avr_skip.h"
