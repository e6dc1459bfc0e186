/* STM32F4 Discovery. USART2 sends on PA2, and receives on PA3. The board has no serial bridge, so
 * those pins need a 3.3 V adapter. */
#define USART_NUMBER 2
enum { GPIO_PORT = 'A', TX_PIN = 2, RX_PIN = 3 };
#include "stm32f4.h"
