/* The STM32F405's USART1, USART2 and TIM2, on its internal 16 MHz. The two STM32s have their TIM2
 * and its state in common, so this file comes after stm32f051.h. */

enum {
    F4_UNIQUE_ID0 = 0x1FFF7A10,
    F4_UNIQUE_ID1 = 0x1FFF7A14,
    F4_USART1 = 0x40011000,
    F4_USART2 = 0x40004400,
    F4_GPIOA = 0x40020000,
    F4_RCC_CR = 0x40023800,
    F4_RCC_CFGR = 0x40023808,
    F4_RCC_AHB1ENR = 0x40023830,
    F4_RCC_APB1ENR = 0x40023840,
    F4_RCC_APB2ENR = 0x40023844,
};

enum { F4_SR = 0, F4_DR = 4, F4_BRR = 8, F4_CR1 = 12 };

/* Whether this pin of port A (0) or B (1) and the next pin are both given to a USART. */
static int f4_has_usart_pins(unsigned port, unsigned pin)
{
    const uint32_t gpio = F4_GPIOA + 0x400 * port;

    return field(F4_RCC_AHB1ENR, port, 1) && field(gpio, 2 * pin, 4) == 0xA &&
           field(gpio + 0x20 + pin / 8 * 4, pin % 8 * 4, 8) == 0x77;
}

static void f4_send(uint32_t usart, uint8_t byte)
{
    const int is_first = usart == F4_USART1;

    if (!(is_first ? field(F4_RCC_APB2ENR, 4, 1) : field(F4_RCC_APB1ENR, 17, 1)) ||
        (*stored(usart + F4_CR1) & 0x200C) != 0x200C)
        crash("USART%d is not clocked and enabled", 2 - is_first);
    if (is_first && !f4_has_usart_pins(1, 6) && !f4_has_usart_pins(0, 9))
        crash("PB6 and PB7, or PA9 and PA10, are not given to USART1");
    if (!is_first && !f4_has_usart_pins(0, 2))
        crash("PA2 and PA3 are not given to USART2");
    check_baud(16e6 / *stored(usart + F4_BRR));
    uart_send(byte);
}

static uint32_t f4_read(uint32_t address)
{
    switch (address) {
    case F4_UNIQUE_ID0:
    case F4_UNIQUE_ID1:
        return SIMULATED_SERIAL;
    case F4_RCC_CR: /* HSION and HSIRDY */
        return *stored(address) | 3;
    case F4_USART1 + F4_SR:
    case F4_USART2 + F4_SR: /* TXE, TC and RXNE */
        return 0xC0 | (uint32_t)uart_has_byte() << 5;
    case F4_USART1 + F4_DR:
    case F4_USART2 + F4_DR:
        return uart_receive();
    case STM_TIM2_CNT:
        return field(F4_RCC_APB1ENR, 0, 1) ? stm_timer() : 0;
    default:
        return *stored(address);
    }
}

static void f4_write(uint32_t address, uint32_t value)
{
    switch (address) {
    case F4_USART1 + F4_DR:
    case F4_USART2 + F4_DR:
        f4_send(address - F4_DR, (uint8_t)value);
        break;
    case F4_RCC_CR:
    case F4_RCC_CFGR:
        if (field(F4_RCC_CR, 16, 1) || field(F4_RCC_CR, 24, 1) || *stored(F4_RCC_CFGR))
            crash("only the internal 16 MHz clock is modelled, undivided");
        break;
    case STM_TIM2_CNT:
        stm_timer_zero = cycles - value;
        break;
    }
}
