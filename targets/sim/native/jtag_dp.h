/* ARM's JTAG debug port (ADIv5) with one memory access port, seen from its pins. It never says
 * WAIT. Whoever includes this supplies the bus: each call returns 0 for a bus error. */
#include <stdint.h>

static int bus_read(uint32_t address, uint32_t *word);
static int bus_write(uint32_t address, uint32_t value, unsigned size);

enum { JTAG_IDCODE = 0x0BA00477, DP_IDENTITY = 0x0BA01477, AHB_AP_IDENTITY = 0x04770021 };
enum { DP_DPIDR = 0x0, DP_CTRL_STAT = 0x4, DP_SELECT = 0x8 };
enum { STICKYERR = 1 << 5, POWER_REQUESTS = 0x50000000, WRITABLE = POWER_REQUESTS | 1 };
enum { AP_CSW = 0x00, AP_TAR = 0x04, AP_DRW = 0x0C, AP_BD0 = 0x10, AP_BASE = 0xF8, AP_IDR = 0xFC };
enum { CSW_SIZE = 3, CSW_INCREMENT = 1 << 4, CSW_DEVICE_ENABLED = 1 << 6, NO_ROM_TABLE = 2 };

static struct {
    uint32_t ctrl_stat, select, csw, tar;
    uint32_t result; /* of the last read, which the next scan brings out */
} dp;

static void access_dp(unsigned address, int reading, uint32_t value)
{
    if (reading && address == DP_CTRL_STAT)
        dp.result = dp.ctrl_stat | (dp.ctrl_stat & POWER_REQUESTS) << 1;
    else if (reading)
        dp.result = address == DP_DPIDR ? DP_IDENTITY : address == DP_SELECT ? dp.select : 0;
    else if (address == DP_CTRL_STAT)
        dp.ctrl_stat = (value & WRITABLE) | (dp.ctrl_stat & STICKYERR & ~value);
    else if (address == DP_SELECT)
        dp.select = value;
}

static void access_bus(uint32_t address, int reading, uint32_t value, unsigned size)
{
    if (!(reading ? bus_read(address & ~3u, &dp.result)
                  : bus_write(address, value >> 8 * (address & 3), size)))
        dp.ctrl_stat |= STICKYERR;
}

static void access_ap(unsigned address, int reading, uint32_t value)
{
    const unsigned size = 1u << (dp.csw & CSW_SIZE);

    dp.result = 0;
    if (dp.select >> 24 || dp.ctrl_stat & STICKYERR)
        return;
    address |= dp.select & 0xF0;
    if (address == AP_CSW) {
        if (!reading && (value & CSW_SIZE) != 3)
            dp.csw = value & (CSW_SIZE | CSW_INCREMENT);
        dp.result = dp.csw | CSW_DEVICE_ENABLED;
    } else if (address == AP_TAR) {
        dp.result = dp.tar = reading ? dp.tar : value;
    } else if (address == AP_DRW) {
        access_bus(dp.tar, reading, value, size);
        if (dp.csw & CSW_INCREMENT) /* as on silicon, only within a kilobyte */
            dp.tar = (dp.tar & ~0x3FFu) | ((dp.tar + size) & 0x3FF);
    } else if ((address & 0xF0) == AP_BD0) {
        access_bus((dp.tar & ~0xFu) | (address & 0xC), reading, value, 4);
    } else {
        dp.result = address == AP_IDR ? AHB_AP_IDENTITY : address == AP_BASE ? NO_ROM_TABLE : 0;
    }
}

enum { IR_DPACC = 0xA, IR_APACC = 0xB, IR_IDCODE = 0xE, ACK_OK = 2 };
enum {
    TAP_RESET, TAP_IDLE,
    SELECT_DR, CAPTURE_DR, SHIFT_DR, EXIT1_DR, PAUSE_DR, EXIT2_DR, UPDATE_DR,
    SELECT_IR, CAPTURE_IR, SHIFT_IR, EXIT1_IR, PAUSE_IR, EXIT2_IR, UPDATE_IR,
};

/* The TAP's next state, by its present state and TMS. */
static const uint8_t tap_next[16][2] = {
    [TAP_RESET] = {TAP_IDLE, TAP_RESET},   [TAP_IDLE] = {TAP_IDLE, SELECT_DR},
    [SELECT_DR] = {CAPTURE_DR, SELECT_IR}, [SELECT_IR] = {CAPTURE_IR, TAP_RESET},
    [CAPTURE_DR] = {SHIFT_DR, EXIT1_DR},   [CAPTURE_IR] = {SHIFT_IR, EXIT1_IR},
    [SHIFT_DR] = {SHIFT_DR, EXIT1_DR},     [SHIFT_IR] = {SHIFT_IR, EXIT1_IR},
    [EXIT1_DR] = {PAUSE_DR, UPDATE_DR},    [EXIT1_IR] = {PAUSE_IR, UPDATE_IR},
    [PAUSE_DR] = {PAUSE_DR, EXIT2_DR},     [PAUSE_IR] = {PAUSE_IR, EXIT2_IR},
    [EXIT2_DR] = {SHIFT_DR, UPDATE_DR},    [EXIT2_IR] = {SHIFT_IR, UPDATE_IR},
    [UPDATE_DR] = {TAP_IDLE, SELECT_DR},   [UPDATE_IR] = {TAP_IDLE, SELECT_DR},
};

static struct {
    uint64_t bits;
    unsigned state, instruction, length;
} tap = {0, TAP_RESET, IR_IDCODE, 1};

static int jtag_tdo(void) { return tap.bits & 1; }

/* A rising edge of TCK. */
static void jtag_clock(int tms, int tdi)
{
    const int is_access = tap.instruction == IR_DPACC || tap.instruction == IR_APACC;

    if (tap.state == CAPTURE_IR)
        tap.bits = 1, tap.length = 4;
    else if (tap.state == CAPTURE_DR && is_access)
        tap.bits = (uint64_t)dp.result << 3 | ACK_OK, tap.length = 35;
    else if (tap.state == CAPTURE_DR && tap.instruction == IR_IDCODE)
        tap.bits = JTAG_IDCODE, tap.length = 32;
    else if (tap.state == CAPTURE_DR)
        tap.bits = 0, tap.length = 1;
    else if (tap.state == SHIFT_DR || tap.state == SHIFT_IR)
        tap.bits = tap.bits >> 1 | (uint64_t)tdi << (tap.length - 1);

    tap.state = tap_next[tap.state][tms];
    if (tap.state == TAP_RESET)
        tap.instruction = IR_IDCODE;
    else if (tap.state == UPDATE_IR)
        tap.instruction = (unsigned)tap.bits;
    else if (tap.state == UPDATE_DR && is_access)
        (tap.instruction == IR_DPACC ? access_dp : access_ap)((tap.bits & 6) << 1, tap.bits & 1,
                                                              (uint32_t)(tap.bits >> 3));
}
