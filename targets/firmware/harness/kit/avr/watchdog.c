/* An ATmega's watchdog. */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/wdt.h>

#include "board.h"

/* The watchdog counts 8 s at most, so it first interrupts every 2 s. Each interrupt clears WDIE,
 * and once that is left clear, the next period ends in a reset. */
static volatile uint16_t periods_left;

ISR(WDT_vect)
{
    if (--periods_left)
        WDTCSR |= _BV(WDIE);
}

void board_watchdog(uint16_t seconds)
{
    wdt_disable();
    if (seconds) {
        periods_left = seconds / 2 + 1;
        wdt_enable(WDTO_2S);
        WDTCSR |= _BV(WDIE);
    }
}
