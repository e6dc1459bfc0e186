# make CHIP=atmega2560, or make CHIP=microbit. It gives two files in the chip's folder:
#
#   bootloader.hex   with your public key; flash it once
#   signed.hex       the application, padded to its slot, and then its signature

CHIP ?= atmega2560
KEY ?= mukummer.key
APPLICATION_SIZE ?= 102400
LIBRARY := ../../src

ifeq ($(CHIP),atmega2560)
TOOLS := avr-
CPU := -mmcu=atmega2560 -mrelax -mcall-prologues -mstrict-X
APPLICATION_START := 0
# The boot section is the last 8 KB, and only MK_TINY fits in that.
BOOTLOADER := -DMK_TINY -Wl,--section-start=.text=0x3e000,--defsym=__TEXT_REGION_LENGTH__=0x40000
else ifeq ($(CHIP),microbit)
TOOLS := arm-none-eabi-
CPU := -mcpu=cortex-m0 -mthumb -ffreestanding -nostdlib -Tmicrobit.ld
APPLICATION_START := 16384
BOOTLOADER := -DIS_BOOTLOADER -Wl,--defsym=START=0,--defsym=SIZE=$(APPLICATION_START)
APPLICATION := -Wl,--defsym=START=$(APPLICATION_START),--defsym=SIZE=$(APPLICATION_SIZE)
else
$(error CHIP is atmega2560 or microbit)
endif

SOURCES := $(LIBRARY)/mukummer.c $(LIBRARY)/mukummer_asm.S
COMPILE = $(TOOLS)gcc $(CPU) -Os -flto -Wall -Wextra -ffunction-sections -fdata-sections \
    -Wl,--gc-sections -DAPPLICATION_START=$(APPLICATION_START)UL \
    -DAPPLICATION_SIZE=$(APPLICATION_SIZE)UL

.DELETE_ON_ERROR:
.PHONY: all
all: $(CHIP)/bootloader.hex $(CHIP)/signed.hex

$(KEY):
	pymukummer keygen -s $@

$(CHIP)/key.h: $(KEY)
	mkdir -p $(CHIP)
	pymukummer pubkey -s $< --format c --force -o $@

$(CHIP)/bootloader.elf: bootloader.c $(CHIP).c chip.h $(CHIP)/key.h $(SOURCES)
	$(COMPILE) $(BOOTLOADER) -I$(LIBRARY) -I$(CHIP) $(filter %.c %.S,$^) -lgcc -o $@

$(CHIP)/bootloader.hex: $(CHIP)/bootloader.elf
	$(TOOLS)objcopy -O ihex $< $@

$(CHIP)/application.elf: application.c $(CHIP).c chip.h
	mkdir -p $(CHIP)
	$(COMPILE) $(APPLICATION) $(filter %.c,$^) -lgcc -o $@

$(CHIP)/application.hex: $(CHIP)/application.elf
	$(TOOLS)objcopy -O ihex --gap-fill 0xff \
	    --pad-to $$(($(APPLICATION_START) + $(APPLICATION_SIZE))) $< $@

$(CHIP)/signed.hex: $(CHIP)/application.hex $(KEY)
	$(TOOLS)objcopy -I ihex -O binary $< $(CHIP)/signed.bin
	@test $$(wc -c < $(CHIP)/signed.bin) -eq $(APPLICATION_SIZE) || \
	    { echo "the application is larger than APPLICATION_SIZE" >&2; exit 1; }
	pymukummer sign --intel-hex $< -s $(KEY) --format raw -x - >> $(CHIP)/signed.bin
	$(TOOLS)objcopy -I binary -O ihex --change-addresses $(APPLICATION_START) $(CHIP)/signed.bin $@
