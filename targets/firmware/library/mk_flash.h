/* Constants that stay in flash, at any address.
 *
 * On AVR a pointer reaches RAM, and with LPM only the first 64 KB of flash. So a constant is never
 * passed by pointer. Define it with MK_FLASH, take its address with MK_FLASH_ADDRESS, add an offset
 * in bytes, and read it with mk_flash_byte.
 */
#ifndef MK_FLASH_H
#define MK_FLASH_H

#include <stdint.h>

#ifdef __AVR__

/* Every file would drown these in other errors. Only a missing header stops the compiler at once. */
#if __SIZEOF_INT__ < 2
#include "muKummer needs an int of 16 bits: remove -mint8"
#elif !defined(__AVR_HAVE_MOVW__) || !defined(__AVR_HAVE_LPMX__)
#include "muKummer needs an AVR with MOVW and LPM Z+, which the oldest and smallest cores lack"
#endif

#include <avr/pgmspace.h>

typedef uint32_t mk_flash_address;
#define MK_FLASH_ADDRESS(constant) (__extension__ pgm_get_far_address(constant))

#ifdef __AVR_HAVE_ELPM__
/* Among the code. As PROGMEM, ours could push the application's own past the first 64 KB. A section
 * for each lets the linker drop those that are not used, so MK_FLASH goes on no declaration. */
#define MK_FLASH MK_FLASH_AT_LINE(__LINE__)
#define MK_FLASH_AT_LINE(line) MK_FLASH_SECTION(line)
#define MK_FLASH_SECTION(line) __attribute__((section(".text.mk_constant_" #line), aligned(2)))
#define mk_flash_byte(address) (__extension__ pgm_read_byte_far(address))
#else
#define MK_FLASH __attribute__((progmem))
#define mk_flash_byte(address) pgm_read_byte((uint16_t)(address))
#endif

#else

typedef const uint8_t *mk_flash_address;
#define MK_FLASH_ADDRESS(constant) ((mk_flash_address)&(constant))
#define MK_FLASH
#define mk_flash_byte(address) (*(address))

#endif

#endif
