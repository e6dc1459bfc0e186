/* A bare RV32IMAC core, which starts at the first word of its flash. Its only peripheral is a UART
 * of one register: a read waits for a byte, and a write sends one. */
#include "board.h"
#include "rv32_core.h"

enum { UART = 0x10000000, PAGE = 4096 };

static uint64_t on_read(uc_engine *uc, uint64_t offset, unsigned size, void *unused)
{
    (void)uc, (void)offset, (void)size, (void)unused;
    while (!uart_has_byte()) {
    }
    return uart_receive();
}

static void on_write(uc_engine *uc, uint64_t offset, unsigned size, uint64_t value, void *unused)
{
    (void)uc, (void)offset, (void)size, (void)unused;
    uart_send((uint8_t)value);
}

static void stop(uc_engine *uc, uc_err error, int exception)
{
    crash("%s near 0x%x", cause_of_stop(error, exception), read_register(uc, UC_RISCV_REG_PC));
}

static void on_exception(uc_engine *uc, uint32_t number, void *unused)
{
    (void)unused;
    stop(uc, UC_ERR_OK, (int)number);
}

int main(int count, char **arguments)
{
    uc_engine *uc = rv32_open();
    uint8_t *flash;
    uc_hook hook;

    (void)count, (void)check_baud; /* this UART has no rate */
    command_line = arguments;
    flash = calloc(number_argument(FLASH_SIZE), 1);
    if (!uc || !flash)
        crash("Unicorn did not start");
    load_flash(flash, number_argument(FLASH_SIZE));
    uc_mem_map_ptr(uc, number_argument(FLASH_START), number_argument(FLASH_SIZE),
                   UC_PROT_READ | UC_PROT_EXEC, flash);
    uc_mem_map(uc, number_argument(RAM_START), number_argument(RAM_SIZE),
               UC_PROT_READ | UC_PROT_WRITE);
    uc_mmio_map(uc, UART, PAGE, on_read, NULL, on_write, NULL);
    uc_hook_add(uc, &hook, UC_HOOK_INTR, (void *)on_exception, NULL, 1, 0);
    stop(uc, uc_emu_start(uc, number_argument(FLASH_START), UINT32_MAX, 0, 0), NO_EXCEPTION);
}
