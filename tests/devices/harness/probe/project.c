/* A user's project around the porting kit: start-up code for an nRF51, and faulty operations.
 * It has no board_ function, so it never says that it is simulated. */
#include <stdint.h>

#include "operations.h"

extern uint32_t bss_start[], bss_end[], stack_top[];
int main(void);

void reset_handler(void)
{
    for (volatile uint32_t *to = bss_start; to != bss_end;)
        *to++ = 0;
    while (NEVER_STARTS)
        ;
    main();
}

static void hard_fault_handler(void)
{
    if (RESETS_ON_FAULT)
        *(volatile uint32_t *)0xE000ED0C = 0x05FA0004;
    for (;;)
        ;
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset_handler, hard_fault_handler, hard_fault_handler}};

/* A carry lost in one square of two. */
int op_field_sqr(uint8_t *r, const uint8_t *a)
{
    const uint8_t lost = a[0] & 1;
    op_field_mul(r, a, a);
    r[8] ^= lost;
    return 0;
}

/* Tells how often it has been called. */
int op_field_reduce(uint8_t *r, const uint8_t *a)
{
    static uint8_t calls;
    (void)a;
    r[0] = ++calls;
    return 0;
}

int op_field_neg(uint8_t *r, const uint8_t *a)
{
    (void)r, (void)a;
    __builtin_trap();
}

int op_field_invert(uint8_t *r, const uint8_t *a)
{
    (void)r, (void)a;
    for (;;)
        ;
}
