/* Additions that pass every vector. Most go wrong only if a word of `a` has one value in 2^32. */
#include <stdint.h>

typedef uint32_t u32;

#define RARE 0x5EC2E7A1

static u32 is_rare(const u32 *a) { return (u32)(((uint64_t)(a[1] ^ RARE) - 1) >> 63); }

__attribute__((noinline)) void add(u32 *r, const u32 *a, const u32 *b)
{
    uint64_t sum = 0;
    for (int i = 0; i < 4; i++, sum >>= 32)
        r[i] = (u32)(sum += (uint64_t)a[i] + b[i]);
    sum = 2 * sum + (r[3] >> 31);
    r[3] &= 0x7FFFFFFF;
    for (int i = 0; i < 4; i++, sum >>= 32)
        r[i] = (u32)(sum += r[i]);
}

#define AFTER_ADDING(name, fault)                 \
    void name(u32 *r, const u32 *a, const u32 *b) \
    {                                             \
        u32 rare = is_rare(a);                    \
        (void)rare;                               \
        add(r, a, b);                             \
        fault;                                    \
    }

volatile u32 calls;

AFTER_ADDING(wrong_once, r[2] ^= rare)
AFTER_ADDING(overruns, r[4] ^= rare)
AFTER_ADDING(spoils_its_input, ((volatile u32 *)b)[0] ^= rare)
AFTER_ADDING(reads_past_its_input, r[0] ^= (b[4] & 1) ^ 1) /* the emulator has 0xA5 there */
AFTER_ADDING(wears_out, r[0] ^= ++calls >> 20)
AFTER_ADDING(waits, if (rare) for (;;))
AFTER_ADDING(branches, if (a[0] & 1) __asm__ volatile("nop; nop; nop; nop; nop; nop"))
AFTER_ADDING(fences, __asm__ volatile("dmb"))
AFTER_ADDING(clobbers, __asm__ volatile("eor r11, %0" : : "r"(rare)))

void reads_its_output(u32 *r, const u32 *a, const u32 *b)
{
    u32 before = *(volatile u32 *)r;
    add(r, a, b);
    r[0] ^= before ^ 0xA5A5A5A5;
}

int gives_up(u32 *r, const u32 *a, const u32 *b)
{
    add(r, a, b);
    return (int)is_rare(a);
}

/* The map says that b is there afterwards. */
void spoils_a_copy(u32 *a_b)
{
    u32 rare = is_rare(a_b);
    add(a_b, a_b, a_b + 4);
    a_b[4] ^= rare;
}

/* It is right unless a and b are one buffer. */
void minds_one_pointer(u32 *r, const u32 *a, const u32 *b)
{
    add(r, a, b);
    r[0] ^= a == b;
}

/* In place, it is right unless b is the same buffer too. */
void minds_itself(u32 *a, const u32 *b)
{
    add(a, a, b);
    a[0] ^= a == b;
}

/* It is right unless a is 2 past a multiple of 8 while b is aligned. */
void minds_alignment(u32 *r, const uint8_t *a, const uint8_t *b)
{
    u32 x[8];
    for (int i = 0; i < 16; i++) {
        ((volatile uint8_t *)x)[i] = a[i];
        ((volatile uint8_t *)x)[16 + i] = b[i];
    }
    add(r, x, x + 4);
    r[0] ^= (uintptr_t)a % 8 == 2 && (uintptr_t)b % 8 == 0;
}

/* Each keeps a word of the sum where an interrupt would overwrite it. */
#define VIA_STACK(name, code) \
    AFTER_ADDING(name, __asm__ volatile(code : "+r"(r[0]) : : "memory"))
VIA_STACK(reads_below_sp, "push {%0}; add sp, #4; ldr %0, [sp, #-4]")
VIA_STACK(reclaims_its_frame, "push {%0}; add sp, #4; sub sp, #4; pop {%0}")
VIA_STACK(writes_below_sp, "str %0, [sp, #-4]; sub sp, #4; pop {%0}")

u32 zero, one = 1;
AFTER_ADDING(needs_zero, r[0] ^= zero)
AFTER_ADDING(needs_one, r[0] ^= one - 1)
AFTER_ADDING(changes_one, one = 1 + rare)

void minds_its_mask(u32 *r, const u32 *a, const u32 *b, const u32 *mask)
{
    add(r, a, b);
    r[0] ^= is_rare(mask);
}

/* Its sum is right, and it uses a register without saving it. */
AFTER_ADDING(always_clobbers, __asm__ volatile("mov r11, #0"))
AFTER_ADDING(clobbers_and_errs, r[0] ^= a[0] & 1; __asm__ volatile("mov r11, #0"))
AFTER_ADDING(errs_on_a_rare_branch, if (rare) *(volatile u32 *)r = 0)

/* It is right unless r, a and b are all one buffer. */
void minds_twins(u32 *r, const u32 *a, const u32 *b)
{
    add(r, a, b);
    r[0] ^= r == a && r == b;
}

AFTER_ADDING(needs_eight_bytes, r[0] ^= (u32)(uintptr_t)b >> 2 & 1)
