/* A small lazy field, with many ways to call it and many ways to get it wrong. */
#include <stddef.h>
#include <stdint.h>

#ifdef __AVR__
#include <avr/pgmspace.h>
#else
#define PROGMEM
#define pgm_read_byte(address) (*(address))
#endif

typedef uint8_t u8;

/* 2^128 is 2 modulo q. Each of these is that 2, or 0, only if its memory was set up. */
const volatile u8 in_flash[] PROGMEM = {9, 2};
volatile u8 in_data = 2, in_bss, prepared;

static void fold(u8 *r, uint32_t top)
{
    while (top) {
        top *= 2;
        for (int i = 0; i < 16; i++, top >>= 8)
            r[i] = (u8)(top += r[i]);
    }
}

static void copy(u8 *to, const volatile u8 *from)
{
    for (int i = 0; i < 16; i++)
        to[i] = from[i];
}

__attribute__((noinline)) void fe_add(u8 *r, const u8 *a, const u8 *b)
{
    uint32_t carry = 0;
    for (int i = 0; i < 16; i++, carry >>= 8)
        r[i] = (u8)(carry += (unsigned)a[i] + b[i]);
    fold(r, carry);
}

void fe_mulconst(u8 *r, const u8 *a, uint16_t c)
{
    uint32_t carry = 0;
    for (int i = 0; i < 16; i++, carry >>= 8)
        r[i] = (u8)(carry += (uint32_t)a[i] * c);
    fold(r, carry);
}

/* --- sound --- */

__attribute__((used)) static void hidden(u8 *r, const u8 *a, const u8 *b) { fe_add(r, a, b); }

void indirect(u8 *r, const u8 *a, const u8 *b)
{
    static void (*volatile pointer)(u8 *, const u8 *, const u8 *) = fe_add;
    pointer(r, a, b);
}

void uses_memory(u8 *r, const u8 *a, const u8 *b)
{
    fe_add(r, a, b);
    r[0] ^= (u8)(pgm_read_byte(in_flash + 1) ^ in_data ^ in_bss);
}

void prepare(void) { prepared = 1; }

void needs_setup(u8 *r, const u8 *a, const u8 *b)
{
    if (prepared)
        fe_add(r, a, b);
}

int64_t crowded(u8 k8, uint64_t k64, u8 *r, int8_t minus, int64_t big, uint32_t k32, const u8 *a,
                uint64_t c, int16_t k16, uint64_t last)
{
    fe_mulconst(r, a, (uint16_t)c);
    return k8 == 200 && k64 == 0x1122334455667788 && minus == -3 && big == -0x100000000 &&
                   k32 == 0xC0FFEE11 && !(c >> 16) && k16 == -300 && last == UINT64_MAX
               ? -0x500000000
               : 0;
}

void in_place(u8 *a, const u8 *b) { fe_add(a, a, b); }

void joined(u8 *r_a_b) { fe_add(r_a_b, r_a_b + 16, r_a_b + 32); }

void in_halves(u8 *high, u8 *low, const u8 *a, const u8 *b, u8 *scratch)
{
    fe_add(scratch, a, b);
    for (int i = 0; i < 8; i++)
        low[i] = scratch[i], high[i] = scratch[8 + i];
}

void reports(u8 *r, const u8 *a, const u8 *b, uint32_t *size, int8_t *status, const u8 *tag)
{
    fe_add(r, a, b);
    *size -= 48;
    *status = tag[0] == 0xAB && tag[1] == 0xCD ? 1 : -1;
}

void calls_back(u8 *r, const u8 *a, const u8 *b, void (*f)(u8 *, const u8 *, const u8 *), u8 *two)
{
    if (*two == 2)
        f(r, a, b);
}

/* --- sound, if the map promises little --- */

void by_words(uint32_t *r, const uint32_t *a, const u8 *b)
{
    union {
        uint32_t word[4];
        u8 byte[16];
    } t;
    for (int i = 0; i < 4; i++)
        t.word[i] = ((const volatile uint32_t *)a)[i];
    fe_add((u8 *)r, t.byte, b);
}

void rounds_its_pointer(u8 *r, const u8 *a, const u8 *b)
{
    fe_add(r, (const u8 *)((uintptr_t)a & ~(uintptr_t)1), b);
}

void accumulates(u8 *r, const u8 *a, const u8 *b)
{
    copy(r, a);
    fe_add(r, r, b);
}

void drops_top_bit(u8 *r, const u8 *a, const u8 *b)
{
    u8 t[16];
    copy(t, a);
    t[15] &= 0x7F;
    fe_add(r, t, b);
}

/* --- faulty --- */

static int is_zero(const u8 *a)
{
    u8 any = 0;
    for (int i = 0; i < 16; i++)
        any |= a[i];
    return !any;
}

__attribute__((noinline)) void poke(volatile u8 *address) { *address ^= 0x10; }

#define FAULTY(name, fault)                    \
    void name(u8 *r, const u8 *a, const u8 *b) \
    {                                          \
        fe_add(r, a, b);                       \
        fault;                                 \
    }

FAULTY(wrong, r[3] ^= (u8)is_zero(a))
FAULTY(spins, if (is_zero(a) && is_zero(b)) while (in_data))
FAULTY(crashes, if (is_zero(a) && is_zero(b)) poke((u8 *)(UINTPTR_MAX / 4 * 3)))
FAULTY(overruns, poke(r + 16))
FAULTY(underruns, poke(r - 1))
FAULTY(scribbles, poke((u8 *)b + 5))
FAULTY(strays, poke(r + 1000))
FAULTY(leaks, if (is_zero(a)) poke(&in_bss))
#ifdef __AVR__
FAULTY(clobbers, __asm__ volatile("inc r7"))
#elif defined(__thumb__)
FAULTY(clobbers, __asm__ volatile("mov r9, sp"))
FAULTY(too_modern, __asm__ volatile(".inst.w 0xFBA20103")) /* UMULL */
#endif

int main(void) { return 0; }
