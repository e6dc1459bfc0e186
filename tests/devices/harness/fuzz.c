/* Feeds the harness noise, damaged requests and sound ones with any contents: `fuzz ROUNDS`. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "board.h"
#include "framing.h"
#include "operations.h"

const uint8_t harness_lazy = 0;
static unsigned long computed, frames_sent;

const char *board_name(void)
{
    return "a name that runs on for longer than the sixty-four bytes that a hello has room for";
}
uint8_t board_is_simulated(void) { return 1; }
uint32_t board_clock_hz(void) { return 0; }
void board_cycles_start(void) {}
uint32_t board_cycles_stop(void) { return 0; }
uint8_t *board_stack_limit(void) { return NULL; }
void board_putc(uint8_t byte) { frames_sent += byte == 0; }

/* The operations touch every byte that they are promised. */
static int touch(uint8_t *out, size_t out_size, const uint8_t *in, size_t in_size)
{
    uint8_t sum = 0;
    while (in_size--)
        sum += *in++;
    memset(out, sum, out_size);
    computed++;
    return sum & 1;
}

int op_field_neg(uint8_t *r, const uint8_t *a) { return touch(r, 16, a, 16); }

int op_shake128(uint8_t *digest, const uint8_t *message, size_t length)
{
    return touch(digest, 64, message, length);
}

int op_xdbladd(uint8_t *doubled, uint8_t *sum, const uint8_t *p, const uint8_t *q,
               const uint8_t *wrapped)
{
    return touch(doubled, 64, p, 64) & touch(sum, 64, q, 64) & touch(sum, 0, wrapped, 48);
}

static unsigned below(unsigned limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(state >> 33) % limit;
}

/* A sound request with random contents, encoded. Returns its size without the final zero. */
static unsigned request(uint8_t *encoded)
{
    static const uint8_t codes[] = {0x01, 0x02, 0x02, 0x02, 0x02, 0x03, 0x04, 0x13, 0x20, 0x44};
    static const uint8_t lengths[] = {0, 16, 48, 80, 128, 128, 128};
    const unsigned length = below(4) ? lengths[below(sizeof lengths)] : below(245);
    uint8_t *frame = encoded + 1, crc8 = 0;
    uint32_t crc32 = 0xffffffff;
    unsigned size, last = 0;

    for (size = 0; size < 4 + length; size++)
        frame[size] = below(8) ? below(256) : 0;
    if (below(16))
        frame[0] = codes[below(sizeof codes)];
    frame[2] = length + 5;
    for (unsigned bit = 0; bit < 8 * size; bit++)
        crc32 = crc32 >> 1 ^ ((crc32 ^ frame[bit / 8] >> bit % 8) & 1) * 0xedb88320;
    for (int i = 0; i < 4; i++)
        frame[size++] = ~crc32 >> 8 * i;
    for (unsigned bit = 0; bit < 8 * size; bit++)
        crc8 = crc8 << 1 ^ ((crc8 ^ frame[bit / 8] << bit % 8) >> 7 & 1) * 0x4d;
    frame[size++] = crc8;
    for (unsigned i = 1; i <= size + 1; i++)
        if (i > size || !encoded[i]) {
            encoded[last] = i - last;
            last = i;
        }
    return size + 1;
}

static void feed(const uint8_t *bytes, unsigned size)
{
    while (size--)
        harness_receive(*bytes++);
    harness_receive(0);
}

int main(int argc, char **argv)
{
    for (long rounds = argc > 1 ? atol(argv[1]) : 0; rounds > 0; rounds--) {
        uint8_t bytes[700];
        unsigned size = request(bytes);
        unsigned long before = computed, sent = frames_sent;

        switch (below(8)) {
        case 0: /* noise */
            size = below(sizeof bytes);
            for (unsigned i = 0; i < size; i++)
                bytes[i] = below(256);
            break;
        case 1: /* damage */
            bytes[below(size)] ^= 1 + below(255);
            break;
        case 2: /* cut short */
            size = below(size);
            break;
        default: /* sound, and then repeated */
            feed(bytes, size);
            assert(frames_sent - sent == (size <= 138 ? 2 : 1));
            before = computed;
        }
        feed(bytes, size);
        assert(computed == before);
    }
    printf("%lu\n", computed);
    return 0;
}
