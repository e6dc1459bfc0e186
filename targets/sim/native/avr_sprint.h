/* Running simavr's core several times faster.
 *
 * The instructions that arithmetic is made of are decoded once and run here, on simavr's own state.
 * Any other, and any access outside SRAM, is left to simavr. skips.py checks each clean run against
 * simavr alone, and every figure of a benchmark comes from simavr alone.
 */
enum { MOST_WORDS = 0x20000, LONGEST_SPRINT = 4096 };

enum kind {
    UNDECODED, OTHER, ADD, ADC, SUB, SBC, CP, CPC, SUBI, SBCI, CPI, AND, ANDI, OR, ORI, EOR, COM,
    COUNT, LSR, ROR, SWAP, MOV, MOVW, LDI, MUL, LOAD, STORE, PUSH, POP, LPM, JUMP, IF_C, IF_Z,
};

struct decoded {
    uint8_t kind, d, r; /* r is a register, a constant, a pointer, or the flag that a branch wants */
    int8_t step;        /* what is added to a pointer, or to a counter */
    int16_t offset;     /* from a pointer, or from the next instruction */
};

/* One program runs at a time, since Python holds its lock throughout. */
static struct decoded code[MOST_WORDS + 1];
static uint32_t code_words;

static void forget_code(uint32_t code_end)
{
    code_words = code_end / 2;
    memset(code, 0, (code_words + 1) * sizeof *code);
}

static struct decoded decode_transfer(unsigned op, uint8_t d)
{
    const uint8_t kind = op & 0x200 ? STORE : LOAD;
    const uint8_t pointer = (op & 12) == 12 ? R_XL : op & 8 ? R_YL : R_ZL;

    if (!(op & 0x1000)) /* LDD, STD */
        return (struct decoded){kind, d, op & 8 ? R_YL : R_ZL, 0,
                                (int16_t)((op >> 8 & 32) | (op >> 7 & 24) | (op & 7))};
    switch (op & 15) {
    case 12:
        return (struct decoded){kind, d, pointer, 0, 0};
    case 1: case 9: case 13:
        return (struct decoded){d / 2 == pointer / 2 ? OTHER : kind, d, pointer, 1, 0};
    case 2: case 10: case 14:
        return (struct decoded){d / 2 == pointer / 2 ? OTHER : kind, d, pointer, -1, -1};
    case 4: case 5: case 6: case 7: /* r says whether RAMPZ counts */
        return (struct decoded){kind == LOAD && d < R_ZL ? LPM : OTHER, d, op & 2, op & 1, 0};
    case 15:
        return (struct decoded){kind == LOAD ? POP : PUSH, d, 0, 0, 0};
    }
    return (struct decoded){.kind = OTHER};
}

static struct decoded decode(unsigned op)
{
    static const uint8_t of_two[12] = {OTHER, CPC, SBC, ADD, OTHER, CP, SUB, ADC, AND, EOR, OR, MOV};
    static const uint8_t with_constant[16] = {[3] = CPI, SBCI, SUBI, ORI, ANDI, [14] = LDI};
    static const uint8_t of_one[16] = {COM, [2] = SWAP, COUNT, [6] = LSR, ROR, [10] = COUNT};
    const uint8_t d = op >> 4 & 31, r = (op >> 5 & 16) | (op & 15);

    if (op >> 8 == 1)
        return (struct decoded){MOVW, 2 * (d & 15), 2 * (r & 15), 0, 0};
    if (op < 0x3000 || (op & 0xFC00) == 0x9C00)
        return (struct decoded){op < 0x3000 ? of_two[op >> 10] : MUL, d, r, 0, 0};
    if (with_constant[op >> 12])
        return (struct decoded){with_constant[op >> 12], d | 16, (op >> 4 & 0xF0) | (op & 15), 0, 0};
    if ((op & 0xD000) == 0x8000 || (op & 0xFC00) == 0x9000)
        return decode_transfer(op, d);
    if ((op & 0xFE00) == 0x9400 && of_one[op & 15])
        return (struct decoded){of_one[op & 15], d, 0, (op & 15) == 3 ? 1 : -1, 0};
    if (op >> 12 == 0xC && op != 0xCFFF) /* RJMP, unless it jumps to itself */
        return (struct decoded){JUMP, 0, 0, 0, (int16_t)(op << 4) >> 4};
    if ((op & 0xF806) == 0xF000)
        return (struct decoded){op & 1 ? IF_Z : IF_C, 0, !(op & 0x400), 0, (int16_t)(op << 6) >> 9};
    return (struct decoded){.kind = OTHER};
}

/* Runs up to `count` instructions, as far as the first that is left to simavr, and returns how many
 * ran. With a `call`, it keeps that call's account, and leaves the buffers to simavr too. It is
 * inlined so that a caller without one pays nothing for the account. */
static inline __attribute__((always_inline)) uint64_t sprint(avr_t *avr, uint64_t count,
                                                             struct call *call)
{
    const uint32_t words = code_words;
    unsigned extra = 0; /* Each instruction takes one cycle, and these are the rest. */
    uint8_t *const R = avr->data, *const sreg = avr->sreg;
    const unsigned ram = avr->ioend + 1u, ram_size = avr->ramend + 1u - ram;
    uint32_t pc = avr->pc / 2;
    uint64_t left = count;
    /* N, V and H are worked out at the end: N is bit 7 of `last`, and the others come from the
     * carries into each bit of a sum. */
    unsigned c = sreg[S_C], nonzero = !sreg[S_Z], last = sreg[S_N] << 7u;
    unsigned overflow = sreg[S_V] << 7u, half = sreg[S_H] << 4u;

    if (sreg[S_S] != (sreg[S_N] ^ sreg[S_V]))
        return 0;
#define SUM(b, result) \
    (x = (result), half = overflow = R[i.d] ^ (b) ^ x, c = x >> 8 & 1, last = x & 0xFF)
#define LOGIC(result) (R[i.d] = (uint8_t)(nonzero = last = (result)), overflow = 0)
#define SHIFT(top) \
    (x = R[i.d], LOGIC(x >> 1 | (top) << 7), c = x & 1, overflow = last ^ c << 7)
#define IS_WATCHED(at) (call && (at) >= call->scratch_floor && (at) < call->lowest_sp)
#define BRANCH(condition) \
    (x = (condition), call ? note_branch(call, 2 * pc, (int)x) : (void)0, extra += x, \
     pc += x ? i.offset : 0)
#define WORD(n) (unsigned)(R[n] | R[(n) + 1] << 8)
#define SET_WORD(n, value) (R[n] = (uint8_t)(value), R[(n) + 1] = (uint8_t)((value) >> 8))
/* Takes the next instruction if it is of this kind. Products then bypass the switch. */
#define THEN(next) (code[pc + 1].kind == (next) && left > 1 && (left--, i = code[++pc], 1))
    for (; left && pc < words; left--, pc++) {
        struct decoded i = code[pc];
        unsigned x, at;

        switch (i.kind) {
        case MUL:
        multiply:
            nonzero = R[i.d] * R[i.r], SET_WORD(0, nonzero), c = nonzero >> 15, extra++;
            if (THEN(MOVW))
                goto move;
            if (!THEN(ADD))
                continue;
            /* fall through */
        case ADD:
            c = 0;
            /* fall through */
        case ADC:
            do
                R[i.d] = nonzero = SUM(R[i.r], R[i.d] + R[i.r] + c);
            while (THEN(ADC));
            if (THEN(MUL))
                goto multiply;
            continue;
        case MOVW:
        move:
            x = WORD(i.r), SET_WORD(i.d, x);
            if (THEN(MUL))
                goto multiply;
            continue;
        case SUB: R[i.d] = nonzero = SUM(R[i.r], R[i.d] - R[i.r]); continue;
        case SUBI: R[i.d] = nonzero = SUM(i.r, R[i.d] - i.r); continue;
        case SBC: nonzero |= R[i.d] = SUM(R[i.r], R[i.d] - R[i.r] - c); continue;
        case SBCI: nonzero |= R[i.d] = SUM(i.r, R[i.d] - i.r - c); continue;
        case CP: nonzero = SUM(R[i.r], R[i.d] - R[i.r]); continue;
        case CPI: nonzero = SUM(i.r, R[i.d] - i.r); continue;
        case CPC: nonzero |= SUM(R[i.r], R[i.d] - R[i.r] - c); continue;
        case AND: LOGIC(R[i.d] & R[i.r]); continue;
        case ANDI: LOGIC(R[i.d] & i.r); continue;
        case OR: LOGIC(R[i.d] | R[i.r]); continue;
        case ORI: LOGIC(R[i.d] | i.r); continue;
        case EOR: LOGIC(R[i.d] ^ R[i.r]); continue;
        case COM: LOGIC(R[i.d] ^ 0xFF), c = 1; continue;
        case LSR: SHIFT(0); continue;
        case ROR: SHIFT(c); continue;
        case SWAP: R[i.d] = (uint8_t)(R[i.d] << 4 | R[i.d] >> 4); continue;
        case MOV: R[i.d] = R[i.r]; continue;
        case LDI: R[i.d] = i.r; continue;
        case JUMP: pc += i.offset, extra++; continue;
        case IF_C: BRANCH(c == i.r); continue;
        case IF_Z: BRANCH((nonzero == 0) == i.r); continue;
        case COUNT:
            LOGIC((R[i.d] + i.step) & 0xFF);
            overflow = last == (i.step > 0 ? 0x80 : 0x7F) ? 0x80 : 0;
            continue;
        case LOAD:
        case STORE:
            x = WORD(i.r), at = x + i.offset;
            if (at - ram >= ram_size || IS_WATCHED(at))
                break;
            extra++;
            *(i.kind == LOAD ? &R[i.d] : &R[at]) = i.kind == LOAD ? R[at] : R[i.d];
            if (i.step)
                x += i.step, SET_WORD(i.r, x);
            continue;
        case PUSH:
            if ((at = WORD(R_SPL)) - ram >= ram_size || (call && at < call->lowest_sp))
                break;
            R[at] = R[i.d], SET_WORD(R_SPL, at - 1), extra++;
            continue;
        case POP:
            if ((at = WORD(R_SPL) + 1) - ram >= ram_size)
                break;
            R[i.d] = R[at], SET_WORD(R_SPL, at), extra++;
            continue;
        case LPM:
            x = WORD(R_ZL), at = x | (i.r ? R[avr->rampz] << 16u : 0);
            if (x == 0xFFFF || at > avr->flashend)
                break;
            R[i.d] = avr->flash[at], SET_WORD(R_ZL, x + i.step), extra += 2;
            continue;
        case UNDECODED:
            code[pc] = decode(avr->flash[2 * pc] | avr->flash[2 * pc + 1] << 8u);
            left++, pc--;
            continue;
        }
        break;
    }
    avr->pc = 2 * pc;
    sreg[S_C] = (uint8_t)c;
    sreg[S_Z] = !nonzero;
    sreg[S_N] = last >> 7 & 1;
    sreg[S_V] = (overflow >> 7 ^ overflow >> 8) & 1;
    sreg[S_S] = sreg[S_N] ^ sreg[S_V];
    sreg[S_H] = half >> 4 & 1;
    if (call) {
        call->instructions += count - left;
        call->cycles += count - left + extra;
    }
    return count - left;
}
