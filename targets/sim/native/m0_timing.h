/* The Cortex-M0's cycles, from its reference manual: no wait states, a one-cycle multiplier. */
enum { TAKEN_BRANCH_EXTRA = 2 };

static inline unsigned instruction_cycles(const uint16_t *code, const uint16_t *before)
{
    const unsigned op = code[0], listed = __builtin_popcount(op & 0xFF), lr_or_pc = op >> 8 & 1;

    (void)before;
    if (is_wide(code)) /* BL, MRS, MSR and the barriers: Unicorn refuses the others itself */
        return 4;
    if (op >= 0xE000 || (op & 0xFF00) == 0x4700 || (op & 0xFD87) == 0x4487) /* B, BX; MOV, ADD PC */
        return 3;
    if (op >= 0x4800 && op < 0xA000) /* loads and stores */
        return 2;
    if ((op & 0xF000) == 0xC000) /* LDM, STM */
        return 1 + listed;
    if ((op & 0xFE00) == 0xB400) /* PUSH */
        return 1 + listed + lr_or_pc;
    if ((op & 0xFE00) == 0xBC00) /* POP */
        return (lr_or_pc ? 4 : 1) + listed + lr_or_pc;
    return is_cbz(code) || is_it(code) ? NOT_ON_THIS_CORE : 1;
}
