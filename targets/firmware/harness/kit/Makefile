# Your own files: C or assembly.
SOURCES = operations.c
# Settings from harness/commands.h, such as -DHARNESS_ALIASED=0.
SETTINGS =
MCU = atmega328p
F_CPU = 16000000UL

# A misspelt op_ function has no prototype, so the last warning points it out.
CFLAGS = -std=c99 -Os -Wall -Wextra -Wmissing-prototypes
ALL = $(CFLAGS) $(SETTINGS) -Iharness $(SOURCES) $(wildcard harness/*.c)

.PHONY: host avr clean

host:
	$(CC) $(ALL) board_host.c -o firmware

avr:
	avr-gcc -mmcu=$(MCU) -DF_CPU=$(F_CPU) -ffunction-sections -Wl,--gc-sections $(ALL) \
		board_avr.c -o firmware.elf
	avr-objcopy -O ihex -j .text -j .data firmware.elf firmware.hex
	avr-size firmware.elf

clean:
	rm -f firmware firmware.elf firmware.hex
