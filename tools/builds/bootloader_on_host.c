/* The example's check, over a buffer in place of flash. */
#include <string.h>

#define main unused_main
#include "bootloader.c"

uint8_t flash[SLOT_END + MK_SIGNATURE_BYTES];

void chip_read_flash(uint8_t *to, uint32_t address, uint8_t size)
{
    memcpy(to, flash + address, size);
}

void chip_start_application(void) { __builtin_trap(); }

void chip_print(const char *text) { (void)text; }

int accepts(void) { return check_application() == MK_OK; }
