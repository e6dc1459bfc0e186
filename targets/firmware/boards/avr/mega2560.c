/* Arduino Mega 2560. USART0 goes to the USB bridge: 115200 baud, 8N1. */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/wdt.h>

#include "board.h"

#define BAUD 115200UL

extern uint8_t __heap_start;

static volatile uint8_t coarse_wraps;

void board_init(void)
{
    /* The watchdog outlives a reset that it caused. */
    MCUSR = 0;
    wdt_disable();

    /* At double speed the rate is 2.1% high, as the bridge's is; otherwise it is 3.5% low. */
    UCSR0A = _BV(U2X0);
    UBRR0 = (BOARD_CLOCK_HZ + 4 * BAUD) / (8 * BAUD) - 1;
    UCSR0C = _BV(UCSZ01) | _BV(UCSZ00);
    UCSR0B = _BV(RXEN0) | _BV(TXEN0);

    TCCR1A = TCCR1B = 0;
    TCCR3A = TCCR3B = 0;
    TIMSK3 = _BV(TOIE3);
    sei();
}

const char *board_name(void) { return BOARD_NAME; }

/* Silicon reads back what was written to this spare register. Our simulator does not. */
uint8_t board_is_simulated(void)
{
    GPIOR2 = 0;
    return GPIOR2 != 0;
}

uint8_t board_getc(void)
{
    loop_until_bit_is_set(UCSR0A, RXC0);
    return UDR0;
}

void board_putc(uint8_t byte)
{
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = byte;
}

uint32_t board_clock_hz(void) { return BOARD_CLOCK_HZ; }

/* Timer1 has the low 16 bits of the count. Timer3, at clk/1024, tells how often Timer1 wrapped, so
 * nothing interrupts the code under test until Timer3 itself wraps, after 2^26 cycles. */
ISR(TIMER3_OVF_vect) { coarse_wraps++; }

void board_cycles_start(void)
{
    coarse_wraps = 0;
    GTCCR = _BV(PSRSYNC);
    TCCR3B = _BV(CS32) | _BV(CS30);
    TCNT3 = 0;
    TCCR1B = _BV(CS10);
    TCNT1 = 0;
}

uint32_t board_cycles_stop(void)
{
    uint16_t fine = TCNT1, coarse;
    uint8_t wraps;
    uint32_t estimate;

    do {
        wraps = coarse_wraps;
        coarse = TCNT3;
    } while (wraps != coarse_wraps);
    TCCR1B = TCCR3B = 0;

    /* The count nearest to the estimate that has the right low bits. */
    estimate = (uint32_t)wraps << 26 | (uint32_t)coarse << 10;
    return estimate + (int16_t)(fine - (uint16_t)estimate);
}

uint8_t *board_stack_limit(void) { return &__heap_start; }
