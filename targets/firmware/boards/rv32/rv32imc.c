/* A bare RV32IMC core, which exists only in our emulator: see sim/native/rv32_board.c. It has no
 * clock, and so counts no cycles. */
#include "board.h"

/* A read waits for a byte, and a write sends one. */
#define UART (*(volatile uint32_t *)0x10000000)

void board_init(void) {}

uint8_t board_is_simulated(void) { return 1; }

uint8_t board_getc(void) { return (uint8_t)UART; }

void board_putc(uint8_t byte) { UART = byte; }

void board_cycles_start(void) {}

uint32_t board_cycles_stop(void) { return 0; }
