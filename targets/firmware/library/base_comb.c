/* base.h by a signed comb on the Jacobian. pymukummer/comb/__init__.py is the model of this
 * file. */
#include "comb.h"

#ifdef MK_FAST

#define DIGITS (MK_COMB_TEETH * MK_COMB_ROUNDS * MK_COMB_TABLES)

void mk_comb_entry(mk_fe P[4], mk_flash_address table, uint8_t count, uint8_t digits, uint8_t secrecy)
{
    /* The assembly hides this mask from the compiler. On AVR, mk_mask would need a frame here, and a
     * skip could send its write anywhere. */
    mk_limb is_negative = (mk_limb)(0 - (mk_limb)((uint8_t)((digits & count) - 1u) >> 7));
    __asm__("" : "+r"(is_negative));
    const uint8_t index = (uint8_t)((digits ^ is_negative) & (count - 1u));

    if (secrecy == MK_SECRET) {
        mk_lookup(P, table, count, index);
    } else {
        mk_load(P, table + index * MK_ENTRY_BYTES, MK_ENTRY_BYTES);
        if (!is_negative)
            return;
    }
    /* Entries are below q, so q - a is a with its 127 bits flipped. */
    MK_UNROLLED_IF_FAST
    for (uint8_t i = 0; i < MK_LIMBS - 1; i++) {
        mk_limb s = P[2].limb[i], t = P[3].limb[i];
        P[2].limb[i] = s ^ is_negative, P[3].limb[i] = t ^ is_negative;
    }
    P[2].limb[MK_LIMBS - 1] ^= is_negative >> 1;
    P[3].limb[MK_LIMBS - 1] ^= is_negative >> 1;
}

static MK_NOINLINE uint8_t digits_of(const uint8_t *k, uint8_t table, uint8_t round)
{
    return mk_comb_digits(k, MK_COMB_TEETH, table, round);
}

static void take_entry(mk_fe P[4], const uint8_t *k, uint8_t table, uint8_t round, uint8_t secrecy)
{
    mk_comb_entry(P, MK_FLASH_ADDRESS(mk_comb_tables) + table * sizeof *mk_comb_tables,
                  MK_COMB_ENTRIES, digits_of(k, table, round), secrecy);
}

static void recode(uint8_t k[MK_SCALAR_BYTES], const uint8_t m[MK_SCALAR_BYTES])
{
    mk_scalar_make_odd(k, m);
    k[DIGITS / 8] ^= 1 << DIGITS % 8; /* from two's complement: the top digit is +1 if k > 0 */
}

/* The comb's echo is a hash of one word of each step's trace: see MK_TRACE_SLOT. A back end may
 * have added q to a trace, but that changes the second word of no entry. Each step also adds 1 to
 * the echo before it runs: see count_step. */
#define ECHOED_WORD 1

static uint32_t mix(uint32_t echo, uint32_t word)
{
    return (echo << 1 | echo >> 31) + word;
}

MK_INLINE mk_word *word_of(mk_fe *element)
{
    return (mk_word *)(void *)element + ECHOED_WORD;
}

/* If a step fails to save its return address, it returns to where an earlier call did. It then runs
 * twice, and leaves one trace. This count shows that, as long as no call lies between the two. */
MK_INLINE void count_step(mk_fe *slot)
{
    if (MK_CHECKED)
        ++*word_of(slot + MK_COMB_ECHO_SLOT);
}

static void echo_step(mk_fe *slot)
{
    if (MK_CHECKED) {
        mk_word *echo = word_of(slot + MK_COMB_ECHO_SLOT);
        *echo = mix(*echo, *word_of(slot + MK_TRACE_SLOT));
    }
}

void mk_comb_lift(mk_fe *slot)
{
    mk_clear(slot + 4, (MK_SUM_SLOTS - 4) * sizeof(mk_fe));
    for (uint8_t i = 4; i < MK_SUM_SLOTS - 1; i++)
        slot[i].limb[0] = 1;
}

void mk_comb_start(mk_fe *slot, uint8_t k[MK_SCALAR_BYTES], const uint8_t m[MK_SCALAR_BYTES],
                   uint8_t secrecy)
{
    recode(k, m);
    take_entry(slot, k, 0, MK_COMB_ROUNDS - 1, secrecy);
    mk_comb_lift(slot);
    if (MK_CHECKED)
        *word_of(slot + MK_COMB_ECHO_SLOT) = mix(1, *word_of(slot + 3));
}

void mk_comb_round(mk_fe *slot, const uint8_t k[MK_SCALAR_BYTES], uint8_t round, uint8_t secrecy)
{
    for (uint8_t table = round == MK_COMB_ROUNDS - 1; table < MK_COMB_TABLES; table++) {
        take_entry(slot + MK_SUM_SLOTS, k, table, round, secrecy);
        count_step(slot);
        mk_comb_add(slot);
        echo_step(slot);
    }
}

static void take_rounds(mk_fe *slot, const uint8_t *k, uint8_t secrecy)
{
    for (uint8_t round = MK_COMB_ROUNDS; round--;) {
        mk_comb_round(slot, k, round, secrecy);
        if (round) {
            count_step(slot);
            mk_run(slot, mk_formula_comb_double, 0);
            echo_step(slot);
        }
    }
}

MK_NOINLINE void mk_comb(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES], uint8_t secrecy)
{
    uint8_t k[MK_SCALAR_BYTES];
    mk_comb_start(slot, k, m, secrecy);
#ifdef MK_COMB_IN_LANES
    if (MK_CHECKED || !mk_comb_in_lanes(slot, k, secrecy))
#endif
        take_rounds(slot, k, secrecy);
    if (secrecy == MK_SECRET)
        mk_wipe_stack(0);
}

/* That is, whether 1 - m mod N is above 2. */
MK_NOINLINE uint8_t mk_is_recoverable(const uint8_t m[MK_SCALAR_BYTES])
{
    uint8_t x[MK_SCALAR_BYTES];
    mk_clear(x, sizeof x);
    x[0] = 1;
    mk_scalar_subtract(x, x, m);
    x[0] = (uint8_t)((2u - x[0]) >> 8); /* now zero if it was 0, 1 or 2 */
    return mk_is_zero(x, sizeof x) ^ 1;
}

/* Both multiples keep their denominators, so that one inversion serves the two and their sum. */
uint8_t mk_combine_var(mk_fe *slot, mk_claim *claim)
{
    const uint8_t *s = claim->inputs[MK_FIRST].signature, *h = s + MK_SCALAR_BYTES;
    const uint8_t *second_h = claim->inputs[MK_SECOND].signature + MK_SCALAR_BYTES;
    if (!mk_checked_ladder_var(slot + 4, h, second_h, 8 * MK_CHALLENGE_BYTES))
        return 0;
    mk_run(slot, mk_formula_recover_projective, 0);
    mk_comb(slot + 5, s, MK_PUBLIC);
    return mk_is_recoverable(s) && mk_run(slot, mk_formula_comb_finish_projective, 0) &&
           mk_encode_views(claim->T[MK_FIRST], claim->T[MK_SECOND], slot);
}

#ifdef MK_SECRETS_BY_COMB

static uint8_t secret_multiple(mk_fe *slot, const uint8_t *m, mk_witness *witness)
{
    mk_comb(slot, m, MK_SECRET);
    if (MK_CHECKED)
        *word_of(&witness->echo) = *word_of(slot + MK_COMB_ECHO_SLOT);
    return mk_run(slot, mk_formula_comb_finish, 0);
}

uint8_t mk_multiply_base(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES], mk_witness *witness)
{
    return mk_is_recoverable(m) & secret_multiple(slot, m, witness);
}

uint8_t mk_kummer_base(mk_fe *slot, const uint8_t m[MK_SCALAR_BYTES], mk_witness *witness)
{
    uint8_t ok = secret_multiple(slot, m, witness);
    mk_run(slot, mk_formula_project, 0);
    return ok;
}

/* The echoed word of the v0 of entry `index` of a table. It reads that word of every entry. */
static MK_NOINLINE uint32_t scan_traces(uint8_t table, uint8_t index)
{
    mk_flash_address at = MK_FLASH_ADDRESS(mk_comb_tables) + 3 * sizeof(mk_fe) + 4 * ECHOED_WORD +
                          table * (MK_COMB_ENTRIES * MK_ENTRY_BYTES);
    uint32_t found = 0;
#ifdef __AVR__
    uint8_t left = MK_COMB_ENTRIES, mask;
    __asm__ volatile(MK_AVR_SEEK
                     "1:\tsubi %[index], 1\n\t" /* which borrows at the wanted entry only */
                     "sbc %[mask], %[mask]\n\t"
                     ".irp byte, %A[found], %B[found], %C[found], %D[found]\n\t"
                     MK_AVR_LPM " r0, Z+\n\t"
                     "and r0, %[mask]\n\t"
                     "or \\byte, r0\n\t"
                     ".endr\n\t"
                     "adiw r30, %[gap]\n\t" MK_AVR_CARRY
                     "dec %[left]\n\t"
                     "brne 1b\n\t" MK_AVR_DONE
                     : [found] "+&r"(found), [index] "+&d"(index), [left] "+&r"(left),
                       [mask] "=&r"(mask)
                     : [from] "r"(at), [gap] "I"(MK_ENTRY_BYTES - 4)
                     : "r30", "r31");
#elif MK_BEST == MK_BY_M4
    /* Four entries share a bit, by which each is multiplied and added to a sum of its own. One of the
     * four sums is then chosen in the same way. UMLAL's high word falls on the spent operand. */
    uint32_t sum[4] = {0}, word[4], bits = 1u << index / 4;
    const mk_flash_address end = at + sizeof *mk_comb_tables;
    do {
        MK_UNROLLED
        for (uint8_t i = 0; i < 4; i++, at += MK_ENTRY_BYTES)
            word[i] = *(const mk_word *)(const void *)at;
        __asm__("umlal %0, %4, %4, %8\n\tumlal %1, %5, %5, %8\n\t"
                "umlal %2, %6, %6, %8\n\tumlal %3, %7, %7, %8"
                : "+r"(sum[0]), "+r"(sum[1]), "+r"(sum[2]), "+r"(sum[3]), "+&r"(word[0]),
                  "+&r"(word[1]), "+&r"(word[2]), "+&r"(word[3])
                : "r"(bits & 1));
        bits >>= 1;
    } while (at != end);
    bits = 1u << index % 4;
    MK_UNROLLED
    for (uint8_t i = 0; i < 4; i++) {
        uint32_t bit = bits >> i & 1;
        __asm__("umlal %0, %1, %1, %2" : "+r"(found), "+r"(sum[i]) : "r"(bit));
    }
#else
    /* The wanted entry's bit is the top one when its turn comes. */
    uint32_t turn = 0x80000000u >> index;
    for (uint8_t entry = 0; entry < MK_COMB_ENTRIES; entry += 4, at += 4 * MK_ENTRY_BYTES) {
        MK_UNROLLED
        for (uint8_t i = 0; i < 4; i++, turn <<= 1) {
            uint32_t mask = 0 - (turn >> 31);
            /* Otherwise a compiler might branch on the mask, or keep four of them and spill. */
            __asm__("" : "+r"(mask), "+r"(turn), "+r"(found));
            found |= *(const mk_word *)(const void *)(at + i * MK_ENTRY_BYTES) & mask;
        }
    }
#endif
    return found;
}

MK_NOINLINE uint8_t mk_is_witness_of(mk_witness *witness, const uint8_t m[MK_SCALAR_BYTES])
{
    uint8_t k[MK_SCALAR_BYTES];
    uint32_t echo = 0;

    recode(k, m);
    for (uint8_t round = MK_COMB_ROUNDS; round--;) {
        for (uint8_t table = 0; table < MK_COMB_TABLES; table++) {
            uint8_t digits = digits_of(k, table, round);
            uint32_t is_negative = 0 - (uint32_t)((digits >> (MK_COMB_TEETH - 1)) ^ 1);
            uint8_t index = (uint8_t)((digits ^ is_negative) & (MK_COMB_ENTRIES - 1));
            echo = mix(echo + 1, scan_traces(table, index) ^ is_negative);
        }
        if (round)
            echo = mix(echo + 1, 0);
    }
    return mk_equal(&echo, word_of(&witness->echo), sizeof echo);
}

#endif
#endif
