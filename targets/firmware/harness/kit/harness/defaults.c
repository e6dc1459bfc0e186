/* The optional part of board.h. A function of yours replaces the one of the same name here. */
#include "board.h"

#define DEFAULT __attribute__((weak))

DEFAULT void board_init(void) {}
DEFAULT const char *board_name(void) { return "unnamed board"; }
DEFAULT uint8_t board_is_simulated(void) { return 0; }
DEFAULT uint32_t board_clock_hz(void) { return 0; }
DEFAULT void board_cycles_start(void) {}
DEFAULT uint32_t board_cycles_stop(void) { return 0; }
DEFAULT uint8_t *board_stack_limit(void) { return NULL; }
