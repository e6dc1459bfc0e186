/* A simavr core whose own process survives firmware that accesses or jumps to a bad address. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <simavr/sim_avr.h>
#include <simavr/sim_core.h>

/* simavr makes an access even where it reports it, so both memories span all that can be named. */
#define DATA_SPACE (0x10000 + 64)
#define PROGRAM_SPACE (0x2000000 + 4)

/* simavr reports a crash only in its log, and would carry on after an invalid opcode. */
static _Thread_local const char *avr_fault;
static _Thread_local long avr_bad_address; /* the one that the fault was about, or -1 */

static void note_fault(avr_t *avr, const int level, const char *format, va_list arguments)
{
    char text[256];
    const char *address;

    if (!avr || level != LOG_ERROR || avr_fault)
        return;
    vsnprintf(text, sizeof text, format, arguments);
    avr_fault = strstr(text, "Invalid Opcode")  ? "an invalid opcode"
                : strstr(text, "Invalid write") ? "a write outside RAM"
                : strstr(text, "Invalid read")  ? "a read outside RAM"
                : avr->pc >= avr->flashend      ? "a jump outside flash"
                                                : "an error that simavr does not explain";
    address = strstr(text, "Address ");
    avr_bad_address = address ? strtol(address + strlen("Address "), NULL, 16) : -1;
    avr->state = cpu_Crashed;
}

static void never_sleep(avr_t *avr, avr_cycle_count_t cycles) { (void)avr, (void)cycles; }

static uint8_t *widened(uint8_t *memory, size_t size, size_t space)
{
    uint8_t *wide = calloc(space, 1);

    if (!wide)
        abort();
    memcpy(wide, memory, size);
    free(memory);
    return wide;
}

static avr_t *avr_open(const char *chip)
{
    avr_t *avr;

    avr_global_logger_set(note_fault);
    avr = avr_make_mcu_by_name(chip);
    if (!avr || avr_init(avr))
        return NULL;
    avr->data = widened(avr->data, avr->ramend + 1u, DATA_SPACE);
    avr->flash = widened(avr->flash, avr->flashend + 1u, PROGRAM_SPACE);
    avr->sleep = never_sleep;
    return avr;
}
