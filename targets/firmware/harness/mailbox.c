#include "mailbox.h"

#include "commands.h"

#define SIGNATURE 0x014d4b4du /* "MKM", then the mailbox's version */

/* Its writer stores `sequence` last. */
typedef struct {
    volatile uint32_t sequence;
    uint32_t check;
    uint8_t bytes[1 + HARNESS_MAX_ANSWER]; /* a length, and that many more */
} slot;

/* The host finds these two by name. `used` keeps them whole under link-time optimisation. */
__attribute__((used)) struct {
    volatile uint32_t signature;
    slot request, reply;
} harness_mailbox;

/* A GDB server sees memory only while the core is halted, so the host puts a breakpoint here. */
void harness_mailbox_replied(void);
__attribute__((used, noinline)) void harness_mailbox_replied(void) { __sync_synchronize(); }

/* This lies outside the mailbox, so that nothing written there can have a request computed twice. */
static uint32_t last_sequence;

static uint32_t check(const slot *contents, uint32_t sequence)
{
    return harness_crc32(sequence, contents->bytes, (uint8_t)(1 + contents->bytes[0]));
}

static void reply(uint32_t sequence, size_t length)
{
    slot *const to = &harness_mailbox.reply;

    to->bytes[0] = (uint8_t)length;
    to->check = ~check(to, sequence); /* inverted, so that no request can pass for a reply */
    __sync_synchronize();
    to->sequence = last_sequence = sequence;
    harness_mailbox.signature = SIGNATURE;
    harness_mailbox_replied();
}

void harness_mailbox_open(void)
{
    harness_mailbox.request.sequence = 0;
    reply(0, 0);
}

void harness_mailbox_poll(void)
{
    const slot *const request = &harness_mailbox.request;
    const uint32_t sequence = request->sequence;
    uint8_t length;

    if (sequence == last_sequence)
        return;
    __sync_synchronize();
    length = request->bytes[0];
    if (length < 2 || length > 2 + HARNESS_MAX_BODY || request->check != check(request, sequence))
        return;
    reply(sequence, harness_command(harness_mailbox.reply.bytes + 1, request->bytes[1],
                                    request->bytes[2], request->bytes + 3, length - 2u));
}
