/* A Cortex-M0 board that is reached through its debug port. Standard input is a listening socket,
 * for OpenOCD's remote_bitbang adapter. */
#include <poll.h>
#include <sys/socket.h>

#include "jtag_dp.h"
#include "m0_debug.h"

#define PRIVATE_BUS 0xE0000000u

enum { SLICE_CYCLES = 20000, IDLE_MILLISECONDS = 20 };

static uint32_t ram_start, ram_size;
static uint8_t *last_ram, *ram;
static int busy = 1;

static int bus_read(uint32_t address, uint32_t *word)
{
    if (address < PRIVATE_BUS)
        return !uc_mem_read(core, address, word, 4);
    *word = debug_read(address);
    return 1;
}

static int bus_write(uint32_t address, uint32_t value, unsigned size)
{
    busy = 1;
    if (address < PRIVATE_BUS)
        return address - ram_start < ram_size && !uc_mem_write(core, address, &value, size);
    debug_write(address, value);
    return 1;
}

/* Firmware that changes nothing in RAM is waiting, and need not cost a whole CPU. */
static int ram_has_changed(void)
{
    uint8_t *const before = last_ram;

    uc_mem_read(core, ram_start, ram, ram_size);
    last_ram = ram;
    ram = before;
    return memcmp(ram, last_ram, ram_size) != 0;
}

/* Returns 0 when the client has gone. */
static int serve_pins(int client)
{
    static int tck;
    char commands[1 << 16], samples[sizeof commands];
    const ssize_t size = read(client, commands, sizeof commands);
    ssize_t sampled = 0;

    for (ssize_t i = 0; i < size; i++) {
        const int pins = commands[i] - '0';

        if (commands[i] == 'R')
            samples[sampled++] = (char)('0' + jtag_tdo());
        if (pins < 0 || pins > 7)
            continue;
        if (pins & 4 && !tck)
            jtag_clock(pins >> 1 & 1, pins & 1);
        tck = pins & 4;
    }
    return size > 0 && (!sampled || send(client, samples, sampled, MSG_NOSIGNAL) == sampled);
}

int main(int count, char **arguments)
{
    struct pollfd watched = {STDIN_FILENO, POLLIN, 0};

    (void)count;
    open_core(arguments);
    ram_start = number_argument(2);
    ram_size = number_argument(3);
    ram = calloc(ram_size, 1);
    last_ram = calloc(ram_size, 1);

    for (;;) {
        const int called = poll(&watched, 1, busy ? 0 : IDLE_MILLISECONDS) > 0;

        if (called && watched.fd == STDIN_FILENO) {
            watched.fd = accept(STDIN_FILENO, NULL, NULL);
        } else if (called && !serve_pins(watched.fd)) {
            close(watched.fd);
            watched.fd = STDIN_FILENO;
        }
        if (busy || !called) {
            run_core(SLICE_CYCLES);
            busy = ram_has_changed();
        }
    }
}
