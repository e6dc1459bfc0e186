/* Chooses among the three ladders, and converts their inputs and outputs. */
#include "bytes.h"
#if MK_LADDER == MK_BY_HOST64

#include "ladder.h"

mk_path mk_chosen_path = MK_SCALAR;

void mk_ladder_enter(mk_ladder_state *state, const mk_fe V[8], const mk_fe wrapped[3])
{
    for (int i = 0; i < 8; i++)
        state->V[i] = mk_element(mk_tighten(mk_get(&V[i])) ^ (i % 4 ? 0 : MK_Q));
    for (int i = 0; i < 4; i++)
        state->difference[i] = mk_element(i ? mk_tighten(mk_get(&wrapped[i - 1])) ^ MK_Q : 1);
    state->echo = 1;
    state->swapped = 0;
}

u128 mk_ladder_leave(mk_fe V[8], const mk_ladder_state *state)
{
    uint64_t mask = mk_mask(state->swapped);
    for (int i = 0; i < 8; i++) {
        u128 x = mk_get(&state->V[i]);
        x ^= (x ^ mk_get(&state->V[i ^ 4])) & ((u128)mask << 64 | mask);
        mk_put(&V[i], mk_tighten(x) ^ (i % 4 ? 0 : MK_Q));
    }
    return mk_ladder_echo(state->echo, mask);
}

static u128 on_chosen_path(mk_fe V[8], const mk_fe wrapped[3], const uint8_t *scalar, uint16_t bits)
{
#ifdef MK_X86
    if (mk_chosen_path != MK_SCALAR)
        return (mk_chosen_path == MK_IFMA ? mk_ladder_ifma : mk_ladder_avx2)(V, wrapped, scalar, bits);
#endif
    return mk_ladder_scalar(V, wrapped, scalar, bits);
}

void mk_ladder_steps(mk_fe V[8], const mk_fe wrapped[3], const uint8_t *scalar, uint16_t bits)
{
    on_chosen_path(V, wrapped, scalar, bits);
}

void mk_ladder_echoed(mk_fe V[9], const mk_fe wrapped[3], const uint8_t *scalar, uint16_t bits)
{
    mk_put(V + 8, on_chosen_path(V, wrapped, scalar, bits));
}

#ifdef MK_X86

/* Whether the IFMA ladder agrees with the scalar one, over 256 steps from arbitrary values. */
static int ifma_agrees(void)
{
    mk_keccak_state noise = {{0}};
    mk_fe expected[11], actual[8];
    mk_keccak_permute(&noise, 0, MK_SHAKE_ROUNDS);
    mk_copy(expected, &noise, sizeof expected);
    mk_copy(actual, &noise, sizeof actual);
    mk_ladder_scalar(expected, expected + 8, noise.byte, 256);
    mk_ladder_ifma(actual, expected + 8, noise.byte, 256);
    for (int i = 0; i < 8; i++) {
        mk_fe_freeze(&expected[i], &expected[i]);
        mk_fe_freeze(&actual[i], &actual[i]);
    }
    return mk_equal(expected, actual, sizeof actual);
}

typedef struct {
    uint32_t eax, ebx, ecx, edx;
} cpuid_leaf;

static cpuid_leaf ask_cpuid(uint32_t leaf)
{
    cpuid_leaf r;
    __asm__("cpuid" : "=a"(r.eax), "=b"(r.ebx), "=c"(r.ecx), "=d"(r.edx) : "a"(leaf), "c"(0));
    return r;
}

/* This asks the CPU itself, because under zig __builtin_cpu_supports finds no feature at all. */
__attribute__((constructor)) static void choose_path(void)
{
    /* These are bits of CPUID's leaves 1 and 7, and of XCR0, which says what the system saves. */
    const uint32_t osxsave_and_avx = 1u << 27 | 1u << 28;
    const uint32_t bmi1_avx2_bmi2 = 1u << 3 | 1u << 5 | 1u << 8;
    const uint32_t avx512_f_ifma_vl = 1u << 16 | 1u << 21 | 1u << 31;
    const uint32_t avx_state = 0x06, avx512_state = 0xe6;
    if (ask_cpuid(0).eax < 7 || osxsave_and_avx & ~ask_cpuid(1).ecx)
        return;
    uint32_t features = ask_cpuid(7).ebx, saved;
    __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
    if (bmi1_avx2_bmi2 & ~features || avx_state & ~saved)
        return;
    int has_ifma = !(avx512_f_ifma_vl & ~features || avx512_state & ~saved);
#ifdef MK_EMULATED_IFMA /* Tests run that path on any CPU with AVX2. */
    has_ifma = 1;
#endif
    mk_chosen_path = has_ifma && ifma_agrees() ? MK_IFMA : MK_AVX2;
}

#endif

#endif
