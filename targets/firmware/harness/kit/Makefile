# To check the muKummer library itself: the folder that `pymukummer library` wrote.
LIBRARY =
# Your own files: C, C++ or assembly.
SOURCES = $(if $(LIBRARY),library_operations.c $(wildcard $(LIBRARY)/src/*.[cS]),operations.c)
# Settings from harness/commands.h, such as -DHARNESS_ALIASED=0.
SETTINGS =
# The UART's speed. Give `validate` the same, as --baud.
BAUD = 115200
# For `make avr`. An Uno has too little RAM for the library beside the harness.
MCU = $(if $(LIBRARY),atmega2560,atmega328p)
F_CPU = 16000000UL

# A misspelt op_ function has no prototype, so the last warning points it out.
CFLAGS = -Os -g -Wall -Wextra -Wmissing-declarations
ALL = $(CFLAGS) $(SETTINGS) -DBAUD=$(BAUD) -Iharness $(if $(LIBRARY),-I$(LIBRARY)/src) \
	$(SOURCES) $(wildcard harness/*.c)
UNUSED_CODE = -ffunction-sections -Wl,--gc-sections

.PHONY: host avr microbit clean

host:
	$(CC) $(ALL) board_host.c -o firmware

avr:
	avr-gcc -mmcu=$(MCU) -DF_CPU=$(F_CPU) $(UNUSED_CODE) $(ALL) \
		-DBOARD_NAME='"ATmega"' -DBOARD_CLOCK_HZ=$(F_CPU) $(wildcard avr/*.c) -o firmware.elf
	avr-objcopy -O ihex -j .text -j .data firmware.elf firmware.hex
	avr-size firmware.elf

microbit:
	arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb -ffreestanding -nostdlib $(UNUSED_CODE) $(ALL) \
		-Wno-missing-declarations -DBOARD_NAME='"micro:bit"' -DBOARD_CLOCK_HZ=16000000 \
		-DHARNESS_RAM=16384 $(wildcard microbit/*.c) -T microbit/memory.ld -T microbit/sections.ld \
		-Wl,-e,reset_handler -lgcc -o firmware.elf
	arm-none-eabi-objcopy -O ihex firmware.elf firmware.hex
	arm-none-eabi-size firmware.elf

clean:
	rm -f firmware firmware.elf firmware.hex
