/* The driver of the FPGA core. */
#include "fpga.h"

#ifdef MK_FPGA

#include "bytes.h"
#include "mukummer_axi.h"

#define CORE_BITS 251
#define SCALAR_BYTES 32
#define WRAPPED_BYTES (3 * sizeof(mk_fe))
#define POINTS_BYTES (8 * sizeof(mk_fe))

/* A read of the status takes at least 4 of the core's cycles, and a ladder about 10,000. */
#define MOST_POLLS 100000ul

#ifdef MK_FPGA_BASE
#define REGISTER(offset) (*(volatile uint32_t *)((uintptr_t)(MK_FPGA_BASE) + (uintptr_t)(offset)))

uint32_t mk_fpga_read(uint32_t offset)
{
    return REGISTER(offset);
}

void mk_fpga_write(uint32_t offset, uint32_t value)
{
    REGISTER(offset) = value;
}
#endif

static uint8_t becomes_idle(void)
{
    for (uint32_t polls = MOST_POLLS; polls; polls--)
        if (!(mk_fpga_read(MK_AXI_STATUS) & MK_AXI_STATUS_BUSY))
            return 1;
    return 0;
}

static uint8_t is_ready(void)
{
    return mk_fpga_read(MK_AXI_ID) == MK_AXI_ID_VALUE && becomes_idle();
}

/* Fills `size` bytes of registers with a number's lowest `bits` bits. It reads no byte beyond them. */
static void send(uint32_t offset, uint8_t size, const uint8_t *number, uint16_t bits)
{
    uint32_t word = 0;
    for (uint8_t i = 0; i < size; i++) {
        uint8_t taken = bits < 8 ? (uint8_t)bits : 8;
        uint32_t byte = taken ? number[i] & ((1u << taken) - 1) : 0;
        bits = (uint16_t)(bits - taken);
        word = word >> 8 | byte << 24;
        if (i % 4 == 3)
            mk_fpga_write(offset + i - 3, word);
    }
}

/* The core always takes 251 bits. Leading zeros change only the scale of its results. */
static uint8_t load(uint32_t input, const mk_fe *wrapped, const uint8_t *scalar, uint16_t bits)
{
    if (bits > CORE_BITS)
        return 0;
    send(input, SCALAR_BYTES, scalar, bits);
    send(input + SCALAR_BYTES, WRAPPED_BYTES, (const uint8_t *)wrapped, 8 * WRAPPED_BYTES);
    return 1;
}

static uint8_t run(uint32_t control)
{
    mk_fpga_write(MK_AXI_CONTROL, control);
    return becomes_idle();
}

static void receive(mk_fe *points, uint32_t output)
{
    uint8_t *bytes = (uint8_t *)points;
    uint32_t word = 0;
    for (uint8_t i = 0; i < POINTS_BYTES; i++) {
        word = i % 4 ? word >> 8 : mk_fpga_read(output + i);
        bytes[i] = (uint8_t)word;
    }
}

/* The core compares each word again as it is read, so its verdict comes last. Then the results,
 * which may be secret, are wiped from it. */
static uint8_t await_core(void)
{
    uint8_t ok = (mk_fpga_read(MK_AXI_STATUS) & MK_AXI_STATUS_VALID) != 0;
    return ok & run(MK_AXI_OP_WIPE);
}

uint8_t mk_fpga_ladder(mk_fe *slot, const uint8_t *scalar, uint16_t bits)
{
    uint8_t ok = is_ready() && load(MK_AXI_INPUT_BOTH, slot, scalar, bits) &&
                 run(MK_AXI_OP_LADDER | MK_AXI_CONTROL_CHECK);
    if (ok) {
        receive(slot + 3, MK_AXI_OUTPUT0);
        ok = await_core();
    }
    if (!ok)
        mk_clear(slot + 3, POINTS_BYTES);
    return ok;
}

uint8_t mk_fpga_two_ladders(mk_fe *slot0, const uint8_t *scalar0, uint16_t bits0, mk_fe *slot1,
                            const uint8_t *scalar1, uint16_t bits1)
{
    if (!(is_ready() && load(MK_AXI_INPUT0, slot0, scalar0, bits0) &&
          load(MK_AXI_INPUT1, slot1, scalar1, bits1) && run(MK_AXI_OP_LADDER)))
        return 0;
    receive(slot0 + 3, MK_AXI_OUTPUT0);
    receive(slot1 + 3, MK_AXI_OUTPUT1);
    return await_core();
}

#endif
