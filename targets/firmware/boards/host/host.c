/* The host as a board: its UART is standard input and output. */
#define _XOPEN_SOURCE 700

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "board.h"

/* A microcontroller resets after a fault, and so does this. */
static void reset(int signal_number)
{
    static const char text[] = "the host firmware crashed\n";

    if (write(STDERR_FILENO, text, sizeof text - 1) > 0)
        execl("/proc/self/exe", "firmware", (char *)NULL);
    _exit(128 + signal_number);
}

void board_init(void)
{
    struct sigaction action = {.sa_handler = reset, .sa_flags = SA_NODEFER};

    /* Fed from a file or a pipe, it is under a fuzzer, which must see the crash. */
    if (isatty(STDIN_FILENO)) {
        sigaction(SIGSEGV, &action, NULL);
        sigaction(SIGBUS, &action, NULL);
        sigaction(SIGILL, &action, NULL);
        sigaction(SIGFPE, &action, NULL);
    }
    setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
}

const char *board_name(void) { return "host"; }

uint8_t board_is_simulated(void) { return 1; }

uint8_t board_getc(void)
{
    int byte;

    fflush(stdout);
    byte = getchar();
    if (byte == EOF)
        exit(0);
    return (uint8_t)byte;
}

void board_putc(uint8_t byte)
{
    putchar(byte);
    if (byte == 0) /* the end of a frame */
        fflush(stdout);
}

uint32_t board_clock_hz(void) { return 0; }

void board_cycles_start(void) {}

uint32_t board_cycles_stop(void) { return 0; }

uint8_t *board_stack_limit(void) { return NULL; }
