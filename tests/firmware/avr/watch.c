/* Run a function as if an interrupt came wherever one can, and note the addresses it uses. */
#include "avr_core.h"

#define HANDLER_STACK 40
#define MOST_INSTRUCTIONS 1000000

/* The register pair through which an instruction reaches memory, or 0. */
static int pointer_of(unsigned opcode)
{
    static const int by_mode[16] = {0, 30, 30, 0, 30, 30, 30, 30, 0, 28, 28, 0, 26, 26, 26, 0};

    if ((opcode & 0xD000) == 0x8000) /* LDD, STD */
        return opcode & 8 ? 28 : 30;
    if ((opcode & 0xFC00) == 0x9000) /* LD, ST, LPM, ELPM */
        return by_mode[opcode & 15];
    return (opcode & 0xFFEF) == 0x95C8 ? 30 : 0; /* LPM and ELPM without operands */
}

/* `data` is the whole data space, registers first, and is updated. The result is a digest of the
 * instructions and their addresses, or 0 if the function did not return. */
uint64_t watch(const uint8_t *flash, uint32_t size, uint32_t entry, uint8_t *data)
{
    avr_t *avr = avr_open("atmega2560");
    const uint32_t caller = avr->flashend - 1;
    uint64_t digest = 1;

    memcpy(avr->flash, flash, size);
    memcpy(avr->data, data, avr->ramend + 1u);
    _avr_sp_set(avr, avr->ramend);
    _avr_push_addr(avr, caller);
    avr->pc = entry;
    avr->state = cpu_Running;
    avr->sreg[S_I] = 1;

    for (int n = 0; n < MOST_INSTRUCTIONS && avr->pc < size && avr->state == cpu_Running; n++) {
        const int pair = pointer_of(avr->flash[avr->pc + 1] << 8 | avr->flash[avr->pc]);
        const uint64_t address = pair ? avr->data[pair + 1] << 8 | avr->data[pair] : 0;

        digest = (digest ^ (address << 32 | avr->pc)) * 0x9E3779B97F4A7C15u;
        digest ^= digest >> 29;
        avr->run_cycle_count = 0;
        avr->pc = avr_run_one(avr);
        for (int i = 0; avr->sreg[S_I] && i < HANDLER_STACK; i++)
            avr->data[(uint16_t)(_avr_sp_get(avr) - i)] = (uint8_t)(n + i);
    }

    if (avr->pc != caller)
        digest = 0;
    memcpy(data, avr->data, avr->ramend + 1u);
    avr_terminate(avr);
    free(avr);
    return digest;
}
