/* A Linux program with no C library, for CPUs that only QEMU's user mode runs here. It calls each
 * function with two secrets, and writes what each call left on the stack and what it gave. */
#include "mukummer.h"
#include "qdsa/mukummer_qdsa.h"

#if defined(__XTENSA__)
#define READ_STACK_POINTER "mov %0, a1"
#define SYSTEM_CALL(number, a, b, c)                                                           \
    __asm__ volatile("mov a6, %1\n\tmov a3, %2\n\tmov a4, %3\n\tmovi a2, %0\n\t.byte 0, 0x50, 0" \
                     :                                                                         \
                     : "i"(number), "r"(a), "r"(b), "r"(c)                                     \
                     : "a2", "a3", "a4", "a6", "memory")
enum { WRITE = 13, EXIT = 118 };
#else
#define READ_STACK_POINTER "mov %0, sp"
#define SYSTEM_CALL(number, a, b, c)                                             \
    __asm__ volatile("mov r0, %1\n\tmov r1, %2\n\tmov r2, %3\n\tmov r7, %0\n\tsvc 0" \
                     :                                                           \
                     : "i"(number), "r"(a), "r"(b), "r"(c)                       \
                     : "r0", "r1", "r2", "r7", "memory")
enum { WRITE = 4, EXIT = 1 };
#endif

static struct {
    uint8_t output[64], stack[4096];
} report;
static uint8_t secret[64], peer[MK_POINT_BYTES];
static mk_key key;
static mk_qdsa_key qdsa_key;
static volatile int function, turn, status;

#define MESSAGE (const uint8_t *)"abc", 3

__attribute__((noinline)) static void call_on_a_painted_stack(void)
{
    volatile uint8_t *top;
    __asm__ volatile(READ_STACK_POINTER : "=r"(top));
    for (size_t i = 0; i < sizeof report.stack; i++)
        top[i - sizeof report.stack] = 0xa5;
    status |= function == 0   ? mk_keygen(&key, secret)
              : function == 1 ? mk_sign(report.output, &key, MESSAGE)
              : function == 2 ? mk_qdsa_keygen(&qdsa_key, secret)
              : function == 3 ? mk_qdsa_sign(report.output, &qdsa_key, MESSAGE)
                              : mk_dh_exchange(report.output, secret, peer);
    for (size_t i = 0; i < sizeof report.stack; i++)
        report.stack[i] = top[i - sizeof report.stack];
}

__attribute__((used)) void _start(void)
{
    secret[0] = 2;
    status = mk_dh_keygen(peer, secret);
    for (turn = 1; turn <= 2; turn++) {
        for (size_t i = 0; i < sizeof secret; i++)
            secret[i] = (uint8_t)(i * 77 * turn + turn);
        for (function = 0; function < 5; function++) {
            call_on_a_painted_stack();
            SYSTEM_CALL(WRITE, 1, &report, sizeof report);
        }
    }
    SYSTEM_CALL(EXIT, status, 0, 0);
}
