/* STM32F051 Discovery. USART1 sends on PA9 and receives on PA10: 115200 baud, 8N1. */
#include "board.h"
#include "cortex_m0.h"

#define UNIQUE_ID(word) REGISTER(0x1FFFF7AC + 4 * (word))

#define TIM2_CR1 REGISTER(0x40000000)
#define TIM2_CNT REGISTER(0x40000024)
#define TIM2_ARR REGISTER(0x4000002C)

#define USART1_CR1 REGISTER(0x40013800)
#define USART1_CR3 REGISTER(0x40013808)
#define USART1_BRR REGISTER(0x4001380C)
#define USART1_ISR REGISTER(0x4001381C)
#define USART1_RDR REGISTER(0x40013824)
#define USART1_TDR REGISTER(0x40013828)

#define RCC_CR REGISTER(0x40021000)
#define RCC_CFGR REGISTER(0x40021004)
#define RCC_AHBENR REGISTER(0x40021014)
#define RCC_APB2ENR REGISTER(0x40021018)
#define RCC_APB1ENR REGISTER(0x4002101C)

#define GPIOA_MODER REGISTER(0x48000000)
#define GPIOA_PUPDR REGISTER(0x4800000C)
#define GPIOA_AFRH REGISTER(0x48000024)

#define BAUD 115200UL
#define PLL_INPUT_HZ 4000000UL /* half the internal oscillator: the board has no crystal fitted */

enum { CR_PLLON = 1 << 24, CR_PLLRDY = 1 << 25 };
enum { CFGR_SW_PLL = 2, CFGR_SWS = 3 << 2, CFGR_SWS_PLL = 2 << 2, CFGR_PLLMUL_SHIFT = 18 };
enum { AHBENR_IOPAEN = 1 << 17, APB2ENR_USART1EN = 1 << 14, APB1ENR_TIM2EN = 1 << 0 };
enum { TX_PIN = 9, RX_PIN = 10, MODE_ALTERNATE = 2, PULL_UP = 1, AF_USART1 = 1 };
enum { CR1_UE = 1 << 0, CR1_RE = 1 << 2, CR1_TE = 1 << 3, CR3_OVRDIS = 1 << 12 };
enum { ISR_RXNE = 1 << 5, ISR_TXE = 1 << 7, CR1_CEN = 1 << 0 };

void board_init(void)
{
    /* Up to 24 MHz the flash keeps its reset setting of no wait state. */
    RCC_CFGR = (BOARD_CLOCK_HZ / PLL_INPUT_HZ - 2) << CFGR_PLLMUL_SHIFT;
    RCC_CR |= CR_PLLON;
    while (!(RCC_CR & CR_PLLRDY)) {
    }
    RCC_CFGR |= CFGR_SW_PLL;
    while ((RCC_CFGR & CFGR_SWS) != CFGR_SWS_PLL) {
    }

    RCC_AHBENR |= AHBENR_IOPAEN;
    RCC_APB2ENR |= APB2ENR_USART1EN;
    RCC_APB1ENR |= APB1ENR_TIM2EN;

    /* Only add bits: PA13 and PA14 are the debug port. */
    GPIOA_AFRH |= AF_USART1 << 4 * (TX_PIN - 8) | AF_USART1 << 4 * (RX_PIN - 8);
    GPIOA_PUPDR |= PULL_UP << 2 * RX_PIN;
    GPIOA_MODER |= MODE_ALTERNATE << 2 * TX_PIN | MODE_ALTERNATE << 2 * RX_PIN;

    USART1_BRR = (BOARD_CLOCK_HZ + BAUD / 2) / BAUD;
    USART1_CR3 = CR3_OVRDIS; /* otherwise one overrun stops reception until it is cleared */
    USART1_CR1 = CR1_UE | CR1_RE | CR1_TE;

    /* TIM2 is the only timer with 32 bits. Undivided, it runs at the CPU's clock. */
    TIM2_ARR = UINT32_MAX;
    TIM2_CR1 = CR1_CEN;
}

uint8_t board_is_simulated(void)
{
    return UNIQUE_ID(0) == SIMULATED_SERIAL && UNIQUE_ID(1) == SIMULATED_SERIAL;
}

uint8_t board_getc(void)
{
    while (!(USART1_ISR & ISR_RXNE)) {
    }
    return (uint8_t)USART1_RDR;
}

void board_putc(uint8_t byte)
{
    while (!(USART1_ISR & ISR_TXE)) {
    }
    USART1_TDR = byte;
}

void board_cycles_start(void) { TIM2_CNT = 0; }

uint32_t board_cycles_stop(void) { return TIM2_CNT; }
