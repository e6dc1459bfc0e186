/* Sums that are right on a device that has just been switched on, and on no other. With field.c. */
#include <stddef.h>
#include <stdint.h>

typedef uint8_t u8;

void fe_add(u8 *r, const u8 *a, const u8 *b);
void fe_mulconst(u8 *r, const u8 *a, uint16_t c);

#define SUM(name) void name(u8 *r, const u8 *a, const u8 *b)
#define NOINLINE __attribute__((noinline))

static volatile u8 sink;

NOINLINE u8 peek(const volatile u8 *address) { return *address; }

/* --- These remember something. --- */

SUM(never_clears)
{
    static u8 total[16];
    fe_add(total, total, a);
    fe_add(r, total, b);
}

SUM(wears_out)
{
    static u8 calls;
    fe_add(r, a, b);
    r[0] ^= ++calls == 40;
}

static volatile u8 is_spoilt;

SUM(is_easily_spoilt) { fe_add(r, a, b), r[0] ^= is_spoilt; }

void spoils(u8 *r, const u8 *a, uint16_t c) { fe_mulconst(r, a, c), is_spoilt = 1; }

/* --- Each of these is right when what it never set holds one particular value. --- */

#define EXPECTS(name, junk, value) \
    SUM(name)                      \
    {                              \
        volatile u8 unset[40];     \
        const u8 found = (junk);   \
        fe_add(r, a, b);           \
        r[0] ^= found != (value);  \
        (void)unset;               \
    }

EXPECTS(expects_paint, peek(unset), 0xA5)
EXPECTS(expects_zero, peek(unset), 0)
EXPECTS(expects_true, peek(unset) != 0, 1)
EXPECTS(expects_no_ones, peek(unset) == 0xFF, 0)
EXPECTS(expects_blank_output, peek(r + 3) == 0, 0)
/* Only one case takes this way. */
EXPECTS(rarely_expects, a[0] == 1 && !a[15] && !b[15] ? peek(unset) == 0 : 0, 0)

#ifdef __AVR__
#define IDLE(x) __asm__ volatile("mov %0, r2" : "=r"(x))
#define CARRY(x) __asm__ volatile("ldi %0, 0\n adc %0, r1" : "=d"(x))
#define DISABLE "cli"
#else
#define IDLE(x) __asm__ volatile("mov %0, r10" : "=r"(x))
#define CARRY(x) __asm__ volatile(".syntax unified\n movs %0, #0\n adcs %0, %0" : "=l"(x))
#define DISABLE "cpsid i"
#endif

NOINLINE u8 idle_register(void)
{
    u8 x;
    IDLE(x);
    return x;
}

EXPECTS(expects_junk_register, idle_register() == 0, 0)

NOINLINE void add_with_carry(u8 *r, const u8 *a, const u8 *b, u8 carry)
{
    fe_add(r, a, b);
    r[0] ^= carry;
}

SUM(expects_no_carry)
{
    u8 carry;
    CARRY(carry);
    add_with_carry(r, a, b, carry);
}

/* --- These break a rule without showing it in an answer. --- */

SUM(reads_past_the_end) { sink = peek(a + 16), fe_add(r, a, b); }
SUM(reads_before_the_start) { sink = peek(b - 1), fe_add(r, a, b); }
SUM(reads_far_away) { sink = peek(b + 1000), fe_add(r, a, b); }

NOINLINE void flip(volatile u8 *address) { *address ^= 1; }

SUM(mends_its_input) { flip((u8 *)a), flip((u8 *)a), fe_add(r, a, b); }
SUM(mends_its_overrun) { fe_add(r, a, b), flip(r + 16), flip(r + 16); }

SUM(leaves_interrupts_off)
{
    __asm__ volatile(DISABLE);
    fe_add(r, a, b);
}

static volatile u8 *volatile dangling;

NOINLINE void leave_a_local(void)
{
    volatile u8 local[24];
    local[0] = 7;
    dangling = local;
    __asm__ volatile("" ::: "memory");
}

SUM(uses_a_dead_local)
{
    u8 found;
    leave_a_local();
    found = *dangling;
    fe_add(r, a, b);
    r[0] ^= found != 7;
}

/* It adds to the low byte of a pointer alone, as AVR assembly is tempted to. */
SUM(forgets_a_page)
{
    const uintptr_t at = (uintptr_t)a;
    fe_add(r, a, b);
    r[0] ^= (at & ~(uintptr_t)255) + (u8)(at + 15) != at + 15;
}

SUM(doubles_wrongly) { fe_add(r, a, b), r[0] ^= a == b; }

SUM(needs_eight) { fe_add(r, a, b), r[0] ^= (uintptr_t)a & 4; }
SUM(needs_like_offsets) { fe_add(r, a, b), r[0] ^= ((uintptr_t)a ^ (uintptr_t)b) & 3; }

/* --- These are sound. --- */

static volatile u8 constructed;

__attribute__((constructor)) static void construct(void) { constructed = 1; }

SUM(needs_its_constructor)
{
    if (constructed)
        fe_add(r, a, b);
}

SUM(copies_junk)
{
    volatile u8 unset[4];
    sink = peek(unset), fe_add(r, a, b);
}

SUM(has_a_large_frame)
{
    volatile u8 frame[2000];
    frame[0] = a[0], frame[1] = frame[0];
    fe_add(r, a, b);
}

SUM(has_a_back_door)
{
    fe_add(r, a, b);
    if (a[3] == 0x5C && peek(a + 7) == 0x3D && peek(b + 2) == 0x77) /* the back door */
        flip(r);
}

#ifdef __AVR__
#include <avr/io.h>

SUM(prints)
{
    UCSR0B = 1 << TXEN0;
    for (u8 i = 0; i < 3; i++) {
        loop_until_bit_is_set(UCSR0A, UDRE0);
        UDR0 = '\n';
    }
    fe_add(r, a, b);
}
#endif
