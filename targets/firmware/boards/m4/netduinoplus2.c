/* Netduino Plus 2. USART1 sends on PB6, and receives on PB7. */
#define USART_NUMBER 1
enum { GPIO_PORT = 'B', TX_PIN = 6, RX_PIN = 7 };
#include "stm32f4.h"
