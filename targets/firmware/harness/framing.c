#include "framing.h"

#include "board.h"
#include "commands.h"

enum { ACK_DONE = 0, ACK_CRC = 2, ACK_LENGTH = 4 };

/* Either kind of frame has four bytes before its contents, and the two CRCs after them. */
#define HEAD 4
#define TAIL 5

/* The request stays COBS-encoded, and so a byte longer, until its end arrives. */
static uint8_t received[1 + HEAD + HARNESS_MAX_BODY + TAIL];
static uint8_t received_size;
static uint8_t reply[HEAD + HARNESS_MAX_ANSWER + TAIL];
static uint8_t reply_size;

static uint8_t crc8(const uint8_t *data, uint8_t size)
{
    uint8_t crc = 0;
    while (size--) {
        crc ^= *data++;
        for (uint8_t bit = 0; bit < 8; bit++)
            crc = (uint8_t)(crc & 0x80 ? crc << 1 ^ 0x4d : crc << 1);
    }
    return crc;
}

/* The CRC-32 of any bytes that are followed by their own CRC-32. */
#define CRC32_RESIDUE 0x2144df1c

static void send(const uint8_t *frame, uint8_t size)
{
    for (uint8_t start = 0, end; start <= size; start = end + 1) {
        for (end = start; end < size && frame[end]; end++)
            ;
        board_putc(end - start + 1);
        while (start < end)
            board_putc(frame[start++]);
    }
    board_putc(0);
}

static void acknowledge(uint8_t error)
{
    uint8_t frame[4];
    frame[0] = 'e';
    frame[1] = 1;
    frame[2] = error;
    frame[3] = crc8(frame, 3);
    send(frame, 4);
}

/* Decodes in place, leaving the frame from the second byte on. Nonzero if it was valid COBS. */
static int unstuff(uint8_t *encoded, uint8_t size)
{
    unsigned next = 0;
    while (next < size) {
        const uint8_t distance = encoded[next];
        encoded[next] = 0;
        next += distance;
    }
    return next == size;
}

static void compute_reply(const uint8_t *request, uint8_t size)
{
    const uint8_t end = (uint8_t)(HEAD + harness_command(reply + HEAD, request[0], request[1],
                                                         request + HEAD, size - HEAD - TAIL));
    reply_size = end + TAIL;
    reply[0] = 'r';
    reply[1] = reply_size - 3;
    reply[2] = request[3];
    reply[3] = request[0];
    harness_store(reply + end, harness_crc32(0, reply, end), 4);
    reply[end + 4] = crc8(reply, end + 4);
}

static uint8_t serve(uint8_t encoded_size)
{
    const uint8_t *const request = received + 1;
    const uint8_t size = encoded_size - 1;

    if (encoded_size > sizeof received || size < HEAD + TAIL || !unstuff(received, encoded_size) ||
        request[2] != size - 4)
        return ACK_LENGTH;
    if (crc8(request, size) || harness_crc32(0, request, size - 1) != CRC32_RESIDUE)
        return ACK_CRC;
    /* Computing a repeated request again could turn a wrong answer into a pass. */
    if (!reply_size || request[3] != reply[2] || request[0] == HARNESS_HELLO)
        compute_reply(request, size);
    send(reply, reply_size);
    return ACK_DONE;
}

void harness_receive(uint8_t byte)
{
    if (byte) {
        if (received_size < sizeof received)
            received[received_size] = byte;
        if (received_size <= sizeof received) /* one past the end stands for "too long" */
            received_size++;
    } else if (received_size) {
        acknowledge(serve(received_size));
        received_size = 0;
    }
}
