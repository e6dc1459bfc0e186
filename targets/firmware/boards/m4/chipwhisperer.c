/* ChipWhisperer's STM32F4 target, for the CW308. USART1 sends on PA9, and receives on PA10. */
#define USART_NUMBER 1
enum { GPIO_PORT = 'A', TX_PIN = 9, RX_PIN = 10 };
#include "stm32f4.h"
