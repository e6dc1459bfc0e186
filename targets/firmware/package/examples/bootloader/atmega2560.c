/* An ATmega2560 at 16 MHz. Its BOOTRST and BOOTSZ fuses must send a reset to 0x3e000, as those of an
 * Arduino Mega do. The application finds the cause of the reset in GPIOR0. */
#include <avr/eeprom.h>
#include <avr/io.h>
#include <avr/pgmspace.h>

#include "chip.h"

void chip_print(const char *text)
{
    UCSR0A = 1 << U2X0;
    UBRR0 = 16;
    UCSR0B = 1 << TXEN0;
    while (*text) {
        loop_until_bit_is_set(UCSR0A, UDRE0);
        UDR0 = (uint8_t)*text++;
    }
}

#ifdef IS_BOOTLOADER

#define RECORDS ((version_record *)(E2END + 1) - 2)

__attribute__((naked, used, section(".boot"))) void boot_section(void)
{
    __asm__ volatile("jmp __vectors");
}

/* A glitch that upsets the stack most often makes the CPU return to address 0, which therefore must
 * not be the application's. This table starts the check again, and passes the interrupts on. */
#if APPLICATION_START != 0
__attribute__((naked, used, section(".first_page"))) void first_page(void)
{
    __asm__ volatile("jmp __vectors\n\t"
                     ".set .Lvector, %0\n\t"
                     ".rept %1\n\t"
                     ".set .Lvector, .Lvector + 4\n\t"
                     "jmp .Lvector\n\t"
                     ".endr\n\t"
                     ".balignw 256, 0xcfff" /* endless loops, as erased words would lead on */
                     :
                     : "n"(APPLICATION_START), "n"(_VECTORS_SIZE / 4 - 1));
}
#endif

/* After a watchdog reset the watchdog stays on, and would fire again within 16 ms. Its longest
 * period is chosen too, since the WDTON fuse may forbid turning it off. */
void chip_init(void)
{
    GPIOR0 = MCUSR;
    MCUSR &= (uint8_t)~(1 << WDRF);
    __asm__ volatile("wdr\n\tsts %0, %1\n\tsts %0, %2"
                     :
                     : "n"(_SFR_MEM_ADDR(WDTCSR)), "r"((uint8_t)(1 << WDCE | 1 << WDE)),
                       "r"((uint8_t)(1 << WDP3 | 1 << WDP0)));
}

void chip_read_flash(void *to, uint32_t address, size_t size)
{
    __asm__ volatile("wdr");
    memcpy_PF(to, address, size);
}

int chip_compare_flash(const void *bytes, uint32_t address, size_t size)
{
    return memcmp_PF(bytes, address, size);
}

void chip_read_record(uint8_t number, version_record *record)
{
    eeprom_read_block(record, RECORDS + number, sizeof *record);
}

void chip_write_record(uint8_t number, const version_record *record)
{
    eeprom_update_block(record, RECORDS + number, sizeof *record);
    eeprom_busy_wait();
}

void chip_start_application(void)
{
    __asm__ volatile(".rept 2\n"
                     "1:\tlds r24, approval\n\t"
                     "cpi r24, %0\n\t"
                     "brne 1b\n\t"
                     ".endr\n\t"
                     "jmp %1"
                     :
                     : "n"(APPROVED), "n"(APPLICATION_START)
                     : "r24");
    __builtin_unreachable();
}

#endif
