/* A Cortex-M chip on Unicorn. */
#include <string.h>

#include "board.h"
#include "cortex_m_core.h"

#define SIMULATED_SERIAL 0x53494D55u

static uint64_t cycles;

/* Peripheral registers hold what was written, except where a chip's model says otherwise. */
static struct {
    uint32_t address, value;
} registers[128];

static uint32_t *stored(uint32_t address)
{
    size_t i = 0;

    while (registers[i].address && registers[i].address != address)
        if (++i == sizeof registers / sizeof *registers)
            crash("it uses more peripherals than are modelled");
    registers[i].address = address;
    return &registers[i].value;
}

#include "nrf51822.h"
#include "stm32f051.h"
#include "stm32f405.h"

static const struct chip {
    const char *name;
    uint32_t (*read)(uint32_t address);
    void (*write)(uint32_t address, uint32_t value);
} chips[] = {
    {"nrf51822", nrf_read, nrf_write},
    {"stm32f051", stm_read, stm_write},
    {"stm32f405", f4_read, f4_write},
};

static struct chip chip;

static const struct chip *chip_named(const char *name)
{
    for (size_t i = 0; i < sizeof chips / sizeof *chips; i++)
        if (strcmp(chips[i].name, name) == 0)
            return &chips[i];
    crash("no chip of this name is modelled");
    return NULL;
}

static uint64_t on_read(uc_engine *uc, uint64_t offset, unsigned size, void *base)
{
    (void)uc, (void)size;
    return chip.read((uint32_t)((uintptr_t)base + offset));
}

static void on_write(uc_engine *uc, uint64_t offset, unsigned size, uint64_t value, void *base)
{
    uint32_t address = (uint32_t)((uintptr_t)base + offset);

    (void)uc, (void)size;
    *stored(address) = (uint32_t)value;
    chip.write(address, (uint32_t)value);
}

static struct block *blocks; /* One for each halfword of flash at which a block may start. */
static uint16_t *flash;
static uint32_t flash_start;

static uint64_t untaken; /* where the last block's conditional branch falls through to */

/* Counts the cycles of the block that is about to run. */
static const struct block *enter_block(uint64_t address, uint32_t size)
{
    struct block *block = &blocks[(address - flash_start) / 2];

    if (block->size != size)
        *block = decode_block(&flash[block - blocks], (uint32_t)address, size);
    cycles += block->cycles + (untaken && untaken != address ? TAKEN_BRANCH_EXTRA : 0);
    untaken = block->branches ? address + size : 0;
    return block;
}

enum { STACK_VECTOR = 0, RESET_VECTOR = 1, HARD_FAULT_VECTOR = 3 };

static uint32_t vector(int number) { return ((const uint32_t *)flash)[number]; }

static uc_engine *open_chip(char **arguments, uc_cb_hookcode_t on_block)
{
    static const uint32_t peripherals[][2] = {
        {0x10000000, 0x10000000}, {0x40000000, 0x20000000}, {0xE000E000, 0x1000}};
    uint32_t flash_size;
    uc_engine *uc = cortex_m_open();
    uc_hook hook;

    command_line = arguments;
    chip = *chip_named(arguments[1]);
    flash_start = number_argument(FLASH_START);
    flash_size = number_argument(FLASH_SIZE);
    flash = calloc(flash_size, 1);
    blocks = calloc(flash_size / 2, sizeof *blocks);
    if (!uc || !flash || !blocks)
        crash("Unicorn did not start");
    load_flash((uint8_t *)flash, flash_size);

    uc_mem_map_ptr(uc, flash_start, flash_size, UC_PROT_READ | UC_PROT_EXEC, flash);
    uc_mem_map(uc, number_argument(RAM_START), number_argument(RAM_SIZE),
               UC_PROT_READ | UC_PROT_WRITE);
    for (size_t i = 0; i < sizeof peripherals / sizeof *peripherals; i++) {
        void *base = (void *)(uintptr_t)peripherals[i][0];
        uc_mmio_map(uc, peripherals[i][0], peripherals[i][1], on_read, base, on_write, base);
    }
    uc_hook_add(uc, &hook, UC_HOOK_BLOCK, (void *)on_block, NULL, flash_start,
                flash_start + flash_size - 1);
    return uc;
}
