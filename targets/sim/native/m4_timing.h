/* The Cortex-M4's cycles with no wait states, from section 3.3 of its technical reference manual.
 * Where the manual gives a range, this model takes the slow end: every refill of the pipeline costs
 * 3, no IT is folded away, and an instruction whose condition fails costs in full. */
enum { REFILL = 3, TAKEN_BRANCH_EXTRA = REFILL };

static inline unsigned narrow_cycles(unsigned op)
{
    const unsigned listed = __builtin_popcount(op & 0xFF), lr_or_pc = op >> 8 & 1;

    if (op >= 0xE000 || (op & 0xFF00) == 0x4700 || (op & 0xFD87) == 0x4487) /* B, BX; MOV, ADD PC */
        return 1 + REFILL;
    if (op >= 0x4800 && op < 0xA000) /* loads and stores; a literal may wait for a fetch */
        return op < 0x5000 ? 3 : 2;
    if ((op & 0xF000) == 0xC000) /* LDM, STM */
        return 1 + listed;
    if ((op & 0xFE00) == 0xB400) /* PUSH */
        return 1 + listed + lr_or_pc;
    if ((op & 0xFE00) == 0xBC00) /* POP */
        return 1 + listed + (lr_or_pc ? 1 + REFILL : 0);
    return (op & 0xFFE0) == 0xB660 ? 2 : 1; /* CPS */
}

static inline unsigned floating_cycles(unsigned op, unsigned next)
{
    if ((op & 0xFFE0) == 0xEC40) /* VMOV of two registers */
        return 2;
    if ((op & 0xFF20) == 0xED00) /* VLDR, VSTR */
        return 2 + (next >> 8 & 1);
    if ((op & 0xFE00) == 0xEC00) /* VLDM, VSTM, VPUSH, VPOP */
        return 1 + (next & 0xFF);
    if (next & 0x10) /* VMOV of one register, VMRS, VMSR */
        return 1;
    if ((op & 0xB0) == 0x80 || ((op & 0xBF) == 0xB1 && (next & 0xC0) == 0xC0)) /* VDIV, VSQRT */
        return 14;
    return (op & 0xA0) == 0x20 || (op & 0xB0) == 0xB0 ? 1 : 3; /* 3 to multiply and accumulate */
}

/* The cycles of an instruction that overlaps nothing. */
static inline unsigned lone_cycles(const uint16_t *code)
{
    unsigned op = code[0], next, loads = op >> 4 & 1;

    if (!is_wide(code))
        return narrow_cycles(op);
    next = code[1];
    if ((op & 0xFF00) == 0xFB00) { /* multiplications and divisions */
        if ((op & 0xD0) == 0x90)   /* SDIV, UDIV */
            return 12;
        return (op & 0xF0) == 0 && next >> 12 != 15 ? 2 : 1; /* MLA, MLS */
    }
    if ((op & 0xFE00) == 0xF800) /* loads and stores of one register */
        return 2 + ((op & 15) == 15) + (loads && next >> 12 == 15 ? REFILL : 0);
    if ((op & 0xFE40) == 0xE800) /* LDM, STM */
        return 1 + __builtin_popcount(next) + (loads && next >> 15 ? REFILL : 0);
    if ((op & 0xFE40) == 0xE840) { /* LDRD, STRD; TBB, TBH; the exclusives */
        if (op & 0x120)
            return 3;
        return (op & 0xFFF0) == 0xE8D0 && !(next & 0xE0) ? 2 + REFILL : 2;
    }
    if ((op & 0xEC00) == 0xEC00)
        return floating_cycles(op, next);
    if ((op & 0xF800) == 0xF000 && next >> 15 && !is_conditional_branch(code))
        return next & 0x5000 || op == 0xF3BF ? 1 + REFILL /* B, BL; the barriers */
               : op == 0xF3AF                ? 1          /* NOP */
                                             : 2;         /* MRS, MSR */
    return 1;
}

/* How an instruction reaches memory. A set of registers has bit n for register n. */
struct access {
    enum { NO_ACCESS, SINGLE_LOAD, STORE_AT_IMMEDIATE, STORE_AT_REGISTER, BLOCKING } kind;
    unsigned address; /* the registers that make up the address */
    unsigned loaded;  /* the register that a single load writes */
};

static inline struct access narrow_access(unsigned op)
{
    const unsigned sp = 1u << 13, low = 1u << (op & 7), base = 1u << (op >> 3 & 7);
    const unsigned high = 1u << (op >> 8 & 7), kind = op & 0x800 ? SINGLE_LOAD : STORE_AT_IMMEDIATE;

    switch (op >> 12) {
    case 0x4: /* a literal */
        return (struct access){op & 0x800 ? SINGLE_LOAD : NO_ACCESS, 0, high};
    case 0x5:
        return (struct access){op >= 0x5600 ? SINGLE_LOAD : STORE_AT_REGISTER,
                               base | 1u << (op >> 6 & 7), low};
    case 0x6:
    case 0x7:
    case 0x8:
        return (struct access){kind, base, low};
    case 0x9:
        return (struct access){kind, sp, high};
    case 0xB: /* PUSH, POP */
        return (struct access){(op & 0x600) == 0x400 ? BLOCKING : NO_ACCESS, sp, 0};
    case 0xC: /* LDM, STM */
        return (struct access){BLOCKING, high, 0};
    }
    return (struct access){NO_ACCESS, 0, 0};
}

static inline struct access access_of(const uint16_t *code)
{
    const unsigned op = code[0], base = 1u << (op & 15);

    if (!is_wide(code))
        return narrow_access(op);
    const unsigned next = code[1], loaded = 1u << (next >> 12), is_load = op & 0x10;

    if ((op & 0xFE00) == 0xF800) {
        const int is_indexed = !(op & 0x80) && (op & 15) != 15 && !(next & 0xFC0);
        const unsigned address = is_indexed ? base | 1u << (next & 15) : base;

        if (is_load)
            return (struct access){next >> 12 == 15 ? BLOCKING : SINGLE_LOAD, address, loaded};
        return (struct access){is_indexed ? STORE_AT_REGISTER : STORE_AT_IMMEDIATE, address, 0};
    }
    if ((op & 0xFFE0) == 0xE840) /* LDREX and STREX are pipelined as loads */
        return (struct access){SINGLE_LOAD, base, is_load ? loaded : 1u << (next >> 8 & 15)};
    if ((op & 0xFFF0) == 0xE8D0 && !(next & 0xE0)) /* TBB, TBH */
        return (struct access){BLOCKING, base | 1u << (next & 15), 0};
    if ((op & 0xFA00) == 0xE800 && (op & 0xFFE0) != 0xEC40) /* several words, or the FPU's */
        return (struct access){BLOCKING, base, 0};
    return (struct access){NO_ACCESS, 0, 0};
}

/* The registers that a data-processing instruction writes. It is empty for any other. */
static inline unsigned computed_by(const uint16_t *code)
{
    const unsigned op = code[0];

    if (is_wide(code)) {
        const unsigned next = code[1], result = 1u << (next >> 8 & 15), not_pc = 0x7FFF;

        if ((op & 0xFF80) == 0xFB80) /* long multiplications, and divisions */
            return (result | 1u << (next >> 12)) & not_pc;
        if ((op & 0xEE00) == 0xEA00 || ((op & 0xF800) == 0xF000 && !(next >> 15)))
            return result & not_pc; /* a comparison names the PC as its result */
        return 0;
    }
    if (op < 0x2000 || (op & 0xF700) == 0xB200) /* shifts, sums, extensions and reversals */
        return 1u << (op & 7);
    if (op < 0x4000 || op >> 12 == 0xA) /* with an immediate; 0x2800 is CMP */
        return (op & 0xF800) == 0x2800 ? 0 : 1u << (op >> 8 & 7);
    if (op < 0x4400) /* on two low registers; all of 0x4200 but RSB are comparisons */
        return (op & 0xFF00) == 0x4200 && (op & 0xC0) != 0x40 ? 0 : 1u << (op & 7);
    if ((op & 0xFD00) == 0x4400) /* ADD and MOV on any registers */
        return 1u << ((op & 7) | (op >> 4 & 8)) & 0x7FFF;
    return (op & 0xFF00) == 0xB000 ? 1u << 13 : 0; /* ADD and SUB SP */
}

/* Section 3.3.2 gives three rules. A store at an immediate offset takes one cycle. A single access
 * after a single load takes one less, unless it needs the loaded value for its address. And any
 * access waits a cycle for an address that the instruction before it computed. */
static inline unsigned instruction_cycles(const uint16_t *code, const uint16_t *before)
{
    const struct access access = access_of(code);
    unsigned cycles = access.kind == STORE_AT_IMMEDIATE ? 1 : lone_cycles(code);

    if (access.kind == NO_ACCESS || !before)
        return cycles;
    if (access.kind == SINGLE_LOAD || access.kind == STORE_AT_REGISTER) {
        const struct access earlier = access_of(before);

        cycles -= earlier.kind == SINGLE_LOAD && !(earlier.loaded & access.address);
    }
    return cycles + ((computed_by(before) & access.address) != 0);
}
