/* What the bootloader needs from a chip. The Makefile defines APPLICATION_START and _SIZE. */
#ifndef CHIP_H
#define CHIP_H

#include <stddef.h>
#include <stdint.h>

/* Prints on the serial port, at 115200 baud. The application may call this too. */
void chip_print(const char *text);

/* Does what cannot wait after a reset. */
void chip_init(void);

/* The address and the buffer are aligned to 4 bytes, and the buffer has room for whole words. */
void chip_read_flash(void *to, uint32_t address, size_t size);

/* Returns 0 if the flash holds these bytes. They are aligned as above. */
int chip_compare_flash(const void *bytes, uint32_t address, size_t size);

/* There are two records, numbered 0 and 1, which keep their values without power. To write one
 * must never disturb the other. */
typedef struct {
    uint32_t version, complement;
} version_record;

void chip_read_record(uint8_t number, version_record *record);

void chip_write_record(uint8_t number, const version_record *record);

/* The bootloader sets `approval` to this for an image that it has accepted. */
#define APPROVED 0xa6
extern volatile uint8_t approval;

/* Starts the application, or hangs if it is not approved. It makes that test itself, twice, since a
 * glitch might also reach it by running off the end of the function before it. */
void chip_start_application(void) __attribute__((noreturn));

#endif
