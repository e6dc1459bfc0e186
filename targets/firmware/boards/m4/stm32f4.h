/* Any STM32F405, STM32F407 or STM32F415, at 115200 baud, 8N1. The chip stays on its internal 16 MHz,
 * at which the flash needs no wait state. A board's file defines USART_NUMBER, GPIO_PORT, TX_PIN and
 * RX_PIN, and then includes this one. */
#include "../m0/cortex_m0.h"
#include "board.h"

#define UNIQUE_ID(word) REGISTER(0x1FFF7A10 + 4 * (word))

#define TIM2_CR1 REGISTER(0x40000000)
#define TIM2_CNT REGISTER(0x40000024)
#define TIM2_ARR REGISTER(0x4000002C)

#if USART_NUMBER == 1
#define USART(offset) REGISTER(0x40011000 + (offset))
#define ENABLE_USART() (RCC_APB2ENR |= 1u << 4)
#else
#define USART(offset) REGISTER(0x40004400 + (offset))
#define ENABLE_USART() (RCC_APB1ENR |= 1u << 17)
#endif
#define USART_SR USART(0x00)
#define USART_DR USART(0x04)
#define USART_BRR USART(0x08)
#define USART_CR1 USART(0x0C)

#define GPIO(offset) REGISTER(0x40020000 + 0x400 * (GPIO_PORT - 'A') + (offset))
#define GPIO_MODER GPIO(0x00)
#define GPIO_PUPDR GPIO(0x0C)
#define GPIO_AFR(pin) GPIO(0x20 + 4 * ((pin) / 8))

#define RCC_CR REGISTER(0x40023800)
#define RCC_AHB1ENR REGISTER(0x40023830)
#define RCC_APB1ENR REGISTER(0x40023840)
#define RCC_APB2ENR REGISTER(0x40023844)

/* Interrupts 32 to 63, of which USART1 has 37 and USART2 has 38. */
#define NVIC_ISER1 REGISTER(0xE000E104)
#define NVIC_ICPR1 REGISTER(0xE000E284)
#define USART_IRQ (1u << (4 + USART_NUMBER))

#define BAUD 115200UL

enum { CR_HSIRDY = 1 << 1 };
enum { APB1ENR_TIM2EN = 1 << 0 };
enum { MODE_ALTERNATE = 2, PULL_UP = 1, AF_USART = 7 };
enum { CR1_RE = 1 << 2, CR1_TE = 1 << 3, CR1_RXNEIE = 1 << 5, CR1_UE = 1 << 13 };
enum { SR_RXNE = 1 << 5, SR_TXE = 1 << 7, CR1_CEN = 1 << 0 };

/* QEMU has no oscillator to be ready, and faults on a read of the serial number. */
static int on_qemu(void) { return !(RCC_CR & CR_HSIRDY); }

void board_init(void)
{
    RCC_AHB1ENR |= 1u << (GPIO_PORT - 'A');
    ENABLE_USART();
    RCC_APB1ENR |= APB1ENR_TIM2EN;
    (void)RCC_APB1ENR; /* a peripheral's clock starts two cycles after the write */

    /* Bits are only added, since both ports have pins that belong to the debug port. */
    GPIO_AFR(TX_PIN) |= AF_USART << 4 * (TX_PIN % 8);
    GPIO_AFR(RX_PIN) |= AF_USART << 4 * (RX_PIN % 8);
    GPIO_PUPDR |= PULL_UP << 2 * RX_PIN;
    GPIO_MODER |= MODE_ALTERNATE << 2 * TX_PIN | MODE_ALTERNATE << 2 * RX_PIN;

    USART_BRR = (BOARD_CLOCK_HZ + BAUD / 2) / BAUD;
    /* The interrupt is masked, and only ends a WFI. */
    USART_CR1 = CR1_UE | CR1_RE | CR1_TE | CR1_RXNEIE;
    NVIC_ISER1 = USART_IRQ;

    /* TIM2 has 32 bits. Undivided, it runs at the CPU's clock. */
    TIM2_ARR = UINT32_MAX;
    TIM2_CR1 = CR1_CEN;
}

uint8_t board_is_simulated(void)
{
    return on_qemu() || (UNIQUE_ID(0) == SIMULATED_SERIAL && UNIQUE_ID(1) == SIMULATED_SERIAL);
}

/* Reading the status and then the data also clears an overrun. */
uint8_t board_getc(void)
{
    while (!(USART_SR & SR_RXNE)) {
        __asm__ volatile("wfi");
        NVIC_ICPR1 = USART_IRQ;
    }
    return (uint8_t)USART_DR;
}

void board_putc(uint8_t byte)
{
    while (!(USART_SR & SR_TXE)) {
    }
    USART_DR = byte;
}

void board_cycles_start(void) { TIM2_CNT = 0; }

uint32_t board_cycles_stop(void)
{
    uint32_t cycles = TIM2_CNT;
    return on_qemu() ? 0 : cycles; /* QEMU's timers do not count cycles */
}
