/* An ATmega, such as the Arduino Mega 2560 or the Uno. USART0 goes to the USB bridge, as 8N1. */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/wdt.h>

#include "board.h"

#ifndef BAUD
#define BAUD 115200
#endif

/* At double speed a bit takes 8 clocks, times a whole number. So only some rates can be had. */
#define DIVISOR ((BOARD_CLOCK_HZ + 4UL * BAUD) / (8UL * BAUD))
#define PER_MILLE_OF_BAUD (125ULL * BOARD_CLOCK_HZ / (DIVISOR * BAUD))

#if DIVISOR < 1 || DIVISOR > 4096 || PER_MILLE_OF_BAUD < 975 || PER_MILLE_OF_BAUD > 1025
#error "At this F_CPU the UART would be over 2.5% off BAUD. Try BAUD=38400, or 9600, with --baud."
#endif

/* The coarse timer is Timer3 if the chip has one, and otherwise Timer0, which has 8 bits. */
#ifdef TCNT3
#define COARSE(before, after) before##3##after
#define COARSE_BITS 16
typedef uint8_t wrap_count;
#else
#define COARSE(before, after) before##0##after
#define COARSE_BITS 8
typedef uint16_t wrap_count;
#endif

extern uint8_t __heap_start;

static volatile wrap_count coarse_wraps;

void board_init(void)
{
    /* The watchdog outlives a reset that it caused. */
    MCUSR = 0;
    wdt_disable();

    /* At 16 MHz and double speed, 115200 baud is 2.1% high, as the bridge's is. */
    UCSR0A = _BV(U2X0);
    UBRR0 = DIVISOR - 1;
    UCSR0C = _BV(UCSZ01) | _BV(UCSZ00);
    UCSR0B = _BV(RXEN0) | _BV(TXEN0);

    TCCR1A = TCCR1B = 0;
    COARSE(TCCR, A) = COARSE(TCCR, B) = 0;
    COARSE(TIMSK, ) = _BV(COARSE(TOIE, ));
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

/* Timer1 has the low 16 bits of the count. The coarse timer, at clk/1024, tells how often Timer1
 * wrapped. So nothing interrupts the code under test until the coarse timer itself wraps: after 2^26
 * cycles for Timer3, and 2^18 for Timer0. */
ISR(COARSE(TIMER, _OVF_vect)) { coarse_wraps++; }

void board_cycles_start(void)
{
    coarse_wraps = 0;
    GTCCR = _BV(PSRSYNC);
    COARSE(TCCR, B) = _BV(COARSE(CS, 2)) | _BV(COARSE(CS, 0));
    COARSE(TCNT, ) = 0;
    TCCR1B = _BV(CS10);
    TCNT1 = 0;
}

uint32_t board_cycles_stop(void)
{
    uint16_t fine = TCNT1, coarse;
    wrap_count wraps;
    uint32_t estimate;

    do {
        wraps = coarse_wraps;
        coarse = COARSE(TCNT, );
    } while (wraps != coarse_wraps);
    TCCR1B = COARSE(TCCR, B) = 0;

    /* The count nearest to the estimate that has the right low bits. */
    estimate = (uint32_t)wraps << (10 + COARSE_BITS) | (uint32_t)coarse << 10;
    return estimate + (int16_t)(fine - (uint16_t)estimate);
}

uint8_t *board_stack_limit(void) { return &__heap_start; }
