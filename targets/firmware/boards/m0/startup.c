/* From reset to main on any Cortex-M or RV32 core. Interrupts stay masked, so none has a vector. */
#include "board.h"

extern uint32_t data_start[], data_end[], data_in_flash[], bss_start[], bss_end[], stack_top[];

int main(void);

__attribute__((used)) static void start(void)
{
    const uint32_t *from = data_in_flash;

    for (uint32_t *to = data_start; to != data_end;)
        *to++ = *from++;
    for (uint32_t *to = bss_start; to != bss_end;)
        *to++ = 0;
    main();
}

#ifdef __riscv

/* The core starts at the first word of its flash. */
__attribute__((naked, section(".vectors"))) void reset_handler(void)
{
    __asm__("la sp, stack_top\n\tcall start\n\tunimp");
}

#else

#include "cortex_m0.h"

#define AIRCR_SYSTEM_RESET 0x05FA0004u

/* After a fault the board comes back, so that a validation can go on. */
__attribute__((used)) static void fault_handler(void)
{
    SCB_AIRCR = AIRCR_SYSTEM_RESET;
    for (;;)
        __asm__ volatile("dsb");
}

/* A board defines this if its RAM needs switching on. It may use neither stack nor variables. */
__attribute__((weak, naked)) void board_power_ram(void) { __asm__("bx lr"); }

__attribute__((naked)) void reset_handler(void)
{
    __asm__("cpsid i\n\tbl board_power_ram\n\tbl start\n\tbl fault_handler");
}

/* All 16 of the core's words are here, so that no code lies among them: on NXP's LPC parts, OpenOCD
 * and other tools write a checksum over the eighth, at 0x1c. */
__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*reset)(void), (*exceptions[14])(void);
} vectors = {stack_top, reset_handler, {[0 ... 4] = fault_handler, [6 ... 13] = fault_handler}};

#endif

const char *board_name(void) { return BOARD_NAME; }

uint32_t board_clock_hz(void) { return BOARD_CLOCK_HZ; }

uint8_t *board_stack_limit(void) { return (uint8_t *)bss_end; }
