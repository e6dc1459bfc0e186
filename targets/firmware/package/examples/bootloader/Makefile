# make CHIP=atmega2560, or make CHIP=microbit, gives two files in the chip's folder:
#
#   bootloader.hex   the bootloader, with your public key: flash it once
#   signed.hex       the application, and its manifest at the end of its slot
#
# `make bootloader` and `make signed` give one each, and `make run` tries the micro:bit's on QEMU.
#
#   KEY               the secret key's file. Without it, make uses a trial key, which it creates.
#   PASSPHRASE_FILE   a file that holds the passphrase, if that key is encrypted
#   PUBLIC_KEY        the public key's file, to build the bootloader without the secret
#   VERSION           the application's. Once a version has started, older ones are refused.
#   PRODUCT           a number that tells apart the products that share a key
#   APPLICATION       the application's C files
#   SWITCHES          the library's, such as -DMK_TINY

CHIP ?= atmega2560
KEY ?= mukummer.key
VERSION ?= 1
PRODUCT ?= 0
APPLICATION = application.c
LIBRARY = ../../src

ifeq ($(CHIP),atmega2560)
TOOLS = avr-
CPU = -mmcu=atmega2560 -mrelax
APPLICATION_START = 0x100
SLOT_END = 0x37f00
# The library does not fit the boot section, so that holds only a jump to the code just below it.
BOOTLOADER_FLAGS = -Wl,--section-start=.text=0x38000,--section-start=.boot=0x3e000,-u,boot_section \
    -Wl,--section-start=.first_page=0,-u,first_page,--defsym=__TEXT_REGION_LENGTH__=0x3e000
# The last 16 bytes of EEPROM are the bootloader's.
APPLICATION_FLAGS = -Wl,--section-start=.text=$(APPLICATION_START),--defsym=__EEPROM_REGION_LENGTH__=4080
NOT_FLASH = -R .eeprom -R .fuse -R .lock -R .signature
else ifeq ($(CHIP),microbit)
TOOLS = arm-none-eabi-
CPU = -mcpu=cortex-m0 -mthumb -nostartfiles --specs=nano.specs --specs=nosys.specs -Tmicrobit.ld
APPLICATION_START = 0x6000
SLOT_END = 0x3ff00
# The two pages below the application hold the least version.
BOOTLOADER_FLAGS = -ffreestanding -Wl,--defsym=START=0,--defsym=SIZE=$(APPLICATION_START)-2048
APPLICATION_FLAGS = -Wl,--defsym=START=$(APPLICATION_START),--defsym=SIZE=$(APPLICATION_SIZE)
else
$(error CHIP is atmega2560 or microbit)
endif

APPLICATION_SIZE = $(shell echo $$(($(SLOT_END) - $(APPLICATION_START))))
COMPILE = $(TOOLS)gcc $(CPU) -Os -Wall -Wextra -ffunction-sections -fdata-sections -Wl,--gc-sections \
    -DAPPLICATION_START=$(APPLICATION_START)UL -DAPPLICATION_SIZE=$(APPLICATION_SIZE)UL
SECRET = -s "$(KEY)" $(if $(PASSPHRASE_FILE),--passphrase-file "$(PASSPHRASE_FILE)")

# Every file is made anew each time. By dates alone, make would keep one with another key or version.
.PHONY: all bootloader signed trial-key run
all: bootloader signed

# A key that the user names must exist: a new one would sign images that no device accepts.
trial-key:
ifeq ($(origin KEY) $(KEY)$(PUBLIC_KEY),file mukummer.key)
	@test -e "$(KEY)" || pymukummer keygen -s "$(KEY)"
	@echo "Using the trial key $(KEY). Name your own with KEY=."
endif

bootloader: trial-key
	@mkdir -p $(CHIP) && rm -f $(CHIP)/key.h $(CHIP)/bootloader.*
	pymukummer pubkey $(if $(PUBLIC_KEY),-p "$(PUBLIC_KEY)",$(SECRET)) --format c -o $(CHIP)/key.h
	$(COMPILE) $(BOOTLOADER_FLAGS) $(SWITCHES) -DIS_BOOTLOADER -DPRODUCT=$(PRODUCT)UL \
	    -I$(LIBRARY) -I$(CHIP) bootloader.c least_version.c $(CHIP).c \
	    $(LIBRARY)/mukummer.c $(LIBRARY)/mukummer_asm.S -o $(CHIP)/bootloader.elf
	$(TOOLS)objcopy -O ihex $(CHIP)/bootloader.elf $(CHIP)/bootloader.hex

signed: trial-key
	@mkdir -p $(CHIP) && rm -f $(CHIP)/application.* $(CHIP)/signed.hex
	$(COMPILE) $(APPLICATION_FLAGS) -I. $(APPLICATION) $(CHIP).c -o $(CHIP)/application.elf
	$(TOOLS)objcopy -O ihex $(NOT_FLASH) $(CHIP)/application.elf $(CHIP)/application.hex
	pymukummer image sign $(CHIP)/application.hex $(SECRET) --version $(VERSION) \
	    --product $(PRODUCT) --address $(APPLICATION_START) \
	    --manifest-address $$(($(APPLICATION_START) + $(APPLICATION_SIZE))) -o $(CHIP)/signed.hex
ifdef PUBLIC_KEY
	pymukummer image verify $(CHIP)/signed.hex -p "$(PUBLIC_KEY)" || { rm $(CHIP)/signed.hex; false; }
endif

run:
	@python3 run_microbit.py microbit/bootloader.hex microbit/signed.hex microbit/least-version.bin
