/* What the Cortex-M0 boards share. */
#ifndef MK_CORTEX_M0_H
#define MK_CORTEX_M0_H

#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))

#define NVIC_ISER REGISTER(0xE000E100)
#define NVIC_ICPR REGISTER(0xE000E280)
#define SCB_AIRCR REGISTER(0xE000ED0C)

/* Our simulator gives this as both of the first two words of the chip's serial number. */
#define SIMULATED_SERIAL 0x53494D55u

#endif
