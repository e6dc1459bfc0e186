/* From reset to main on any Cortex-M0. Interrupts stay masked, so none has a vector. */
#include "board.h"
#include "cortex_m0.h"

#define AIRCR_SYSTEM_RESET 0x05FA0004u

extern uint32_t data_start[], data_end[], data_in_flash[], bss_start[], bss_end[], stack_top[];

int main(void);

/* After a fault the board comes back, so that a validation can go on. */
static void fault_handler(void)
{
    SCB_AIRCR = AIRCR_SYSTEM_RESET;
    for (;;)
        __asm__ volatile("dsb");
}

void reset_handler(void)
{
    const uint32_t *from = data_in_flash;

    __asm__ volatile("cpsid i");
    for (uint32_t *to = data_start; to != data_end;)
        *to++ = *from++;
    for (uint32_t *to = bss_start; to != bss_end;)
        *to++ = 0;
    main();
    fault_handler();
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*reset)(void), (*nmi)(void), (*hard_fault)(void);
} vectors = {stack_top, reset_handler, fault_handler, fault_handler};

const char *board_name(void) { return BOARD_NAME; }

uint32_t board_clock_hz(void) { return BOARD_CLOCK_HZ; }

uint8_t *board_stack_limit(void) { return (uint8_t *)bss_end; }
