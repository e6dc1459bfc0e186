/* Resets an ATmega2560 in simavr, and shows what it prints. Its EEPROM lasts between runs.
 *
 *     avr_boot FLASH EEPROM LINES */
#include <stdio.h>
#include <stdlib.h>

#include <simavr/avr_eeprom.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>

enum { BOOT_SECTION = 0x3e000, SECONDS = 20 };

static int lines_left;

static void print_byte(avr_irq_t *irq, uint32_t byte, void *unused)
{
    (void)irq, (void)unused;
    putchar((int)byte);
    lines_left -= byte == '\n';
}

int main(int count, char **arguments)
{
    static uint8_t stored[4096];
    avr_eeprom_desc_t eeprom = {stored, 0, sizeof stored};
    avr_t *avr = avr_make_mcu_by_name("atmega2560");
    uint32_t no_flags = 0;

    if (count != 4)
        return 2;
    FILE *flash = fopen(arguments[1], "rb"), *kept = fopen(arguments[2], "r+b");
    avr_init(avr);
    if (!fread(avr->flash, avr->flashend + 1, 1, flash) || !fread(stored, sizeof stored, 1, kept))
        return 2;
    avr->frequency = 16000000, avr->log = 0, avr->codeend = avr->flashend;
    avr->pc = avr->reset_pc = BOOT_SECTION;
    avr_ioctl(avr, AVR_IOCTL_EEPROM_SET, &eeprom);
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT),
                            print_byte, NULL);

    lines_left = atoi(arguments[3]);
    for (long steps = 0; lines_left && steps < SECONDS * (long)avr->frequency; steps++) {
        if (avr_run(avr) >= cpu_Done)
            break;
    }
    avr_ioctl(avr, AVR_IOCTL_EEPROM_GET, &eeprom);
    rewind(kept);
    return !fwrite(eeprom.ee, sizeof stored, 1, kept);
}
