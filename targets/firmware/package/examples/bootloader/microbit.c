/* A BBC micro:bit v1 (nRF51822), from reset on. The bootloader and the application both use it. */
#include <string.h>

#include "chip.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))

#define CLOCK_HFCLKSTART REGISTER(0x40000000)
#define CLOCK_HFCLKSTARTED REGISTER(0x40000100)
#define UART_STARTRX REGISTER(0x40002000)
#define UART_STARTTX REGISTER(0x40002008)
#define UART_TXDRDY REGISTER(0x4000211C)
#define UART_ENABLE REGISTER(0x40002500)
#define UART_PSELTXD REGISTER(0x4000250C)
#define UART_PSELRXD REGISTER(0x40002514)
#define UART_TXD REGISTER(0x4000251C)
#define UART_BAUDRATE REGISTER(0x40002524)
#define NVMC_READY REGISTER(0x4001E400)
#define NVMC_CONFIG REGISTER(0x4001E504)
#define NVMC_ERASEPAGE REGISTER(0x4001E508)
#define GPIO_OUTSET REGISTER(0x50000508)
#define GPIO_DIRSET REGISTER(0x50000518)

enum { TX_PIN = 24, RX_PIN = 25, UART_ENABLED = 4, BAUD_115200 = 0x01D7E000 };
enum { FLASH_READ_ONLY, FLASH_WRITE, FLASH_ERASE, PAGE_SIZE = 1024 };

/* These come from microbit.ld. */
extern uint8_t stack_top[], data_start[], data_end[], data_in_flash[], bss_start[], bss_end[];
extern void (*const constructors_start[])(void), (*const constructors_end[])(void);

int main(void);

void chip_print(const char *text)
{
    CLOCK_HFCLKSTART = 1;
    while (!CLOCK_HFCLKSTARTED) {
    }
    GPIO_OUTSET = GPIO_DIRSET = 1u << TX_PIN;
    UART_PSELTXD = TX_PIN;
    UART_PSELRXD = RX_PIN;
    UART_BAUDRATE = BAUD_115200;
    UART_ENABLE = UART_ENABLED;
    UART_STARTTX = UART_STARTRX = 1;
    while (*text) {
        UART_TXDRDY = 0;
        UART_TXD = (uint8_t)*text++;
        while (!UART_TXDRDY) {
        }
    }
}

static void halt(void)
{
    for (;;) {
    }
}

static void run_program(void)
{
    memcpy(data_start, data_in_flash, (size_t)(data_end - data_start));
    memset(bss_start, 0, (size_t)(bss_end - bss_start));
    for (void (*const *constructor)(void) = constructors_start; constructor < constructors_end;)
        (*constructor++)();
    main();
    halt();
}

/* It switches on every block of RAM (POWER's RAMON and RAMONB) before anything uses the stack. */
__attribute__((naked)) void reset(void)
{
    __asm__(".syntax unified\n\t"
            "ldr r0, =0x40000524\n\t"
            "movs r1, #3\n\t"
            "str r1, [r0]\n\t"
            "str r1, [r0, #0x30]\n\t"
            "ldr r0, =%c0\n\t"
            "bx r0\n\t"
            ".ltorg"
            :
            : "i"(run_program));
}

#ifdef IS_BOOTLOADER

#define RECORD_PAGE(number) (APPLICATION_START - (2u - (number)) * PAGE_SIZE)

void chip_init(void) {}

void chip_read_flash(void *to, uint32_t address, size_t size)
{
    for (size_t i = 0; i < size; i += 4)
        *(uint32_t *)((uint8_t *)to + i) = REGISTER(address + i);
}

/* Beyond the last byte, the last word still holds what chip_read_flash put there. */
int chip_compare_flash(const void *bytes, uint32_t address, size_t size)
{
    uint32_t difference = 0;
    for (size_t i = 0; i < size; i += 4)
        difference |= *(const uint32_t *)((const uint8_t *)bytes + i) ^ REGISTER(address + i);
    return difference != 0;
}

void chip_read_record(uint8_t number, version_record *record)
{
    chip_read_flash(record, RECORD_PAGE(number), sizeof *record);
}

static void set_flash_mode(uint32_t mode)
{
    while (!NVMC_READY) {
    }
    NVMC_CONFIG = mode;
}

void chip_write_record(uint8_t number, const version_record *record)
{
    set_flash_mode(FLASH_ERASE);
    NVMC_ERASEPAGE = RECORD_PAGE(number);
    set_flash_mode(FLASH_WRITE);
    REGISTER(RECORD_PAGE(number)) = record->version;
    set_flash_mode(FLASH_WRITE);
    REGISTER(RECORD_PAGE(number) + 4) = record->complement;
    set_flash_mode(FLASH_READ_ONLY);
}

/* The application begins with its own vectors: a stack pointer, and then where to start. */
__attribute__((naked)) void chip_start_application(void)
{
    __asm__(".syntax unified\n\t"
            ".rept 2\n"
            "1:\tldr r0, =approval\n\t"
            "ldrb r0, [r0]\n\t"
            "cmp r0, %c0\n\t"
            "bne 1b\n\t"
            ".endr\n\t"
            "ldr r0, =%c1\n\t"
            "ldm r0, {r0, r1}\n\t"
            "msr msp, r0\n\t"
            "bx r1\n\t"
            ".ltorg"
            :
            : "i"(APPROVED), "i"(APPLICATION_START));
}

/* A Cortex-M0 cannot move its vectors, so the bootloader passes each exception on to the
 * application's. It enables none itself, and keeps the two that it cannot mask: through those,
 * unsigned code could run. */
__attribute__((naked)) static void exception(void)
{
    __asm__(".syntax unified\n\t"
            "mrs r0, ipsr\n\t"
            "lsls r0, r0, #2\n\t"
            "1:\tbeq 1b\n\t" /* only a glitch comes here outside an exception */
            "ldr r1, =%c0\n\t"
            "ldr r0, [r1, r0]\n\t"
            "bx r0\n\t"
            ".ltorg"
            :
            : "i"(APPLICATION_START));
}

#else
/* The application defines this if it wants exceptions. */
void exception(void) __attribute__((weak, alias("halt")));
#endif

__attribute__((section(".vectors"), used)) static const struct {
    uint8_t *stack;
    void (*reset)(void), (*nmi)(void), (*hard_fault)(void), (*others[44])(void);
} vectors = {stack_top, reset, halt, halt, {[0 ... 43] = exception}};
