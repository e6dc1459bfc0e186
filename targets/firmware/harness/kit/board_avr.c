/* USART0 of an ATmega, at 115,200 baud: on an Arduino, the USB port. */
#include <avr/io.h>

#include "board.h"

#define BAUD 115200UL

void board_init(void)
{
    UCSR0A = _BV(U2X0); /* at 16 MHz, this is 2.1% off the rate; single speed would be 3.5% */
    UBRR0 = (F_CPU + 4 * BAUD) / (8 * BAUD) - 1;
    UCSR0B = _BV(RXEN0) | _BV(TXEN0);
}

const char *board_name(void) { return "ATmega"; }
uint32_t board_clock_hz(void) { return F_CPU; }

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
