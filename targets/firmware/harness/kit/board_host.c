/* This computer as a board. It prints the name of its serial port, and serves until Ctrl-C. */
#define _DEFAULT_SOURCE
#define _XOPEN_SOURCE 600
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

#include "board.h"

static int uart;

static void require(int success)
{
    if (!success) {
        perror("pseudo-terminal");
        exit(1);
    }
}

void board_init(void)
{
    struct termios settings;
    int port; /* stays open, so that clients can come and go */

    uart = posix_openpt(O_RDWR | O_NOCTTY);
    require(uart >= 0 && grantpt(uart) == 0 && unlockpt(uart) == 0);
    port = open(ptsname(uart), O_RDWR | O_NOCTTY);
    require(port >= 0 && tcgetattr(port, &settings) == 0);
    cfmakeraw(&settings);
    require(tcsetattr(port, TCSANOW, &settings) == 0);
    puts(ptsname(uart));
    fflush(stdout);
}

const char *board_name(void) { return "host build"; }
uint8_t board_is_simulated(void) { return 1; }

uint8_t board_getc(void)
{
    uint8_t byte;
    require(read(uart, &byte, 1) == 1);
    return byte;
}

void board_putc(uint8_t byte) { require(write(uart, &byte, 1) == 1); }
