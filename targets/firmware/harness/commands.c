#include "commands.h"

#include "board.h"
#include "dispatch.h"
#include "operations.h"

enum { APPEND = 0x02, NOTHING = 0x03, KNOWN_STACK = 0x04, WATCHDOG = 0x05 };
enum { DONE = 0x00, REFUSED = 0x10, UNKNOWN = 0x11, WRONG_LENGTH = 0x12, RESTARTED = 0x13 };
enum { ALIAS_OFFSET = 0x0f, ALIASED = 0x10, MISALIGNED = 0x20, MEASURE_STACK = 0x40 };

#if HARNESS_MAX_MESSAGE >= 0x20000L
#error "HARNESS_MAX_MESSAGE must be below 131072. The longest case has 65537 bytes."
#endif

#define VERSION 1
#define MAX_NAME 64
#define KNOWN_STACK_BYTES 256
#define PAINT 0xa5
/* verify_image has 160 bytes before its message, and recover_general has the most without one. */
#define MAX_INPUT (160 + HARNESS_MAX_MESSAGE > 272 ? 160 + HARNESS_MAX_MESSAGE : 272)

/* Each buffer has a spare byte, to start at an odd address. */
static union {
    uint64_t alignment;
    uint8_t bytes[MAX_INPUT + 1];
} input;
static union {
    uint64_t alignment;
    uint8_t bytes[HARNESS_MAX_OUTPUT + 1];
} output;
static size_t appended;
static uint8_t greeted;
static uint16_t watchdog_seconds;

/* On a board that does not define the watchdog, its address is null. */
#pragma weak board_watchdog

void harness_store(uint8_t *to, uint32_t value, uint8_t size)
{
    for (; size; size--, value >>= 8)
        *to++ = (uint8_t)value;
}

uint32_t harness_crc32(uint32_t start, const uint8_t *data, uint8_t size)
{
    uint32_t crc = ~start;
    while (size--) {
        crc ^= *data++;
        for (uint8_t bit = 0; bit < 8; bit++)
            crc = crc & 1 ? crc >> 1 ^ 0xedb88320 : crc >> 1;
    }
    return ~crc;
}

/* This copies from the end, so it can also move bytes up. A board may have no memmove. */
static void copy(volatile uint8_t *to, const uint8_t *from, size_t size)
{
    while (size--)
        to[size] = from[size];
}

static int nothing(const harness_buffers *buffers)
{
    (void)buffers;
    return 0;
}

static int known_stack(const harness_buffers *buffers)
{
    volatile uint8_t locals[KNOWN_STACK_BYTES];
    (void)buffers;
    for (size_t i = 0; i < sizeof locals; i++)
        locals[i] = 0;
    return locals[0];
}

static int find(uint8_t code, harness_operation *found)
{
    if (code != NOTHING && code != KNOWN_STACK)
        return harness_find(code, found);
    found->function = code == NOTHING ? nothing : known_stack;
    found->input_size = found->takes_message = found->first_size = found->output_size = 0;
    return 1;
}

static size_t hello(uint8_t *answer)
{
    uint8_t *identity = answer + 1;
    const char *name = board_name();
    harness_operation found;
    size_t length;

    answer[0] = DONE;
    identity[0] = VERSION;
    identity[1] = (uint8_t)((harness_lazy ? 1 : 0) | (board_is_simulated() ? 2 : 0) |
                            (HARNESS_ALIASED ? 4 : 0) | (HARNESS_MISALIGNED ? 8 : 0) |
                            (HARNESS_MAX_MESSAGE >= 0x10000L ? 16 : 0) | (HARNESS_HEDGED ? 32 : 0));
    harness_store(identity + 2, HARNESS_MAX_MESSAGE, 2);
    harness_store(identity + 4, board_clock_hz(), 4);
    for (uint8_t code = 0; code < 128; code++) {
        uint8_t *bits = identity + 8 + code / 8;
        int offered = code == HARNESS_HELLO || code == APPEND || find(code, &found) ||
                      (code == WATCHDOG && board_watchdog);
        *bits = (uint8_t)(*bits >> 1 | offered << 7);
    }
    for (length = 0; length < MAX_NAME && name[length]; length++)
        identity[24 + length] = (uint8_t)name[length];
    return 25 + length;
}

/* An address just below the caller's frame. */
static __attribute__((noinline)) uintptr_t free_stack(void)
{
    volatile uint8_t local = 0;
    volatile uintptr_t address = (uintptr_t)&local;
    return address;
}

/* Calls the function, and writes its cycles and its stack. */
static __attribute__((noinline)) int measure(uint8_t *figures, harness_function *function,
                                             const harness_buffers *buffers, uint8_t *stack_limit)
{
    volatile uint8_t *const stack = stack_limit;
    const uintptr_t top = free_stack(), bottom = (uintptr_t)stack_limit;
    const size_t painted = bottom && bottom < top ? top - bottom : 0;
    size_t untouched = 0;
    uint32_t cycles, used;
    int refused;

    for (size_t i = 0; i < painted; i++)
        stack[i] = PAINT;
    board_cycles_start();
    refused = function(buffers);
    cycles = board_cycles_stop();
    while (untouched < painted && stack[untouched] == PAINT)
        untouched++;

    /* If the whole pattern was overwritten, the stack may have gone any distance further. */
    used = untouched ? (uint32_t)(painted - untouched) : 0;
    harness_store(figures, cycles, 4);
    harness_store(figures + 4, used > 0xffff ? 0 : used, 2);
    return refused;
}

static size_t fail(uint8_t *answer, uint8_t status)
{
    answer[0] = status;
    return 1;
}

static size_t operate(uint8_t *answer, uint8_t code, uint8_t options, size_t size)
{
    const size_t odd = options & MISALIGNED ? 1 : 0, alias = 16u * (options & ALIAS_OFFSET);
    harness_operation operation;
    harness_buffers buffers;
    int refused;

    if (!find(code, &operation))
        return fail(answer, UNKNOWN);
    if (size < operation.input_size || (size > operation.input_size && !operation.takes_message) ||
        (options & ALIASED && alias + operation.first_size > size))
        return fail(answer, WRONG_LENGTH);

    if (odd)
        copy(input.bytes + 1, input.bytes, size);
    buffers.in = input.bytes + odd;
    buffers.out = output.bytes + odd;
    buffers.first = options & ALIASED ? input.bytes + odd + alias : buffers.out;
    buffers.message_size = size - operation.input_size;
    /* An operation that writes nothing must not pass on what an earlier one left. */
    for (uint8_t i = 0; i < operation.output_size; i++)
        ((volatile uint8_t *)buffers.out)[i] = PAINT;

    if (watchdog_seconds)
        board_watchdog(watchdog_seconds);
    refused = measure(answer + 1, operation.function, &buffers,
                      options & MEASURE_STACK ? board_stack_limit() : NULL);
    if (watchdog_seconds)
        board_watchdog(0);
    if (refused) {
        answer[0] = REFUSED;
        return 7;
    }
    answer[0] = DONE;
    copy(answer + 7, buffers.out, operation.output_size);
    copy(answer + 7, buffers.first, operation.first_size);
    return 7u + operation.output_size;
}

size_t harness_command(uint8_t answer[HARNESS_MAX_ANSWER], uint8_t code, uint8_t options,
                       const uint8_t *body, size_t length)
{
    const size_t start = appended;

    appended = 0;
    if (code == HARNESS_HELLO) {
        greeted = 1;
        watchdog_seconds = 0;
        return hello(answer);
    }
    if (!greeted)
        return fail(answer, RESTARTED);
    if (code == WATCHDOG && board_watchdog) {
        if (length != 2)
            return fail(answer, WRONG_LENGTH);
        watchdog_seconds = (uint16_t)(body[0] | (uint16_t)body[1] << 8);
        answer[0] = DONE;
        return 1;
    }
    if (length > MAX_INPUT - start)
        return fail(answer, WRONG_LENGTH);
    copy(input.bytes + start, body, length);
    if (code != APPEND)
        return operate(answer, code, options, start + length);
    appended = start + length;
    answer[0] = DONE;
    return 1;
}
