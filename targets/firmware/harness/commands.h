/* The commands of the device protocol, whatever link carries them. */
#ifndef MK_COMMANDS_H
#define MK_COMMANDS_H

#include <stddef.h>
#include <stdint.h>

/* The chip's bytes of RAM, if they are known. */
#if !defined(HARNESS_RAM) && defined(__AVR__)
#include <avr/io.h>
#define HARNESS_RAM (RAMEND + 1UL - RAMSTART)
#endif

/* The longest message to hash, sign or verify. Each byte costs one of RAM, and the stack needs what
 * is left. The cases lie on each side of each power of two, up to 65537. */
#ifndef HARNESS_MAX_MESSAGE
#if defined(__unix__) || defined(__APPLE__) || defined(_WIN32)
#define HARNESS_MAX_MESSAGE 65537UL
#elif !defined(HARNESS_RAM)
#define HARNESS_MAX_MESSAGE 1025
#elif HARNESS_RAM >= 0x20000
#define HARNESS_MAX_MESSAGE 65537UL
#elif HARNESS_RAM >= 0x2000
#define HARNESS_MAX_MESSAGE (HARNESS_RAM / 2 + 1)
#else
#define HARNESS_MAX_MESSAGE (HARNESS_RAM / 4 + 1)
#endif
#endif

/* 1 if signing mixes randomness into its nonce. Its signatures are then verified, not compared. */
#ifndef HARNESS_HEDGED
#ifdef MK_COUNTERMEASURES
#define HARNESS_HEDGED 1
#else
#define HARNESS_HEDGED 0
#endif
#endif

/* 1 if an operation's output may be the same buffer as one of its inputs. */
#ifndef HARNESS_ALIASED
#define HARNESS_ALIASED 1
#endif

/* 1 if buffers may start at odd addresses. Otherwise they are aligned for 64-bit words. */
#ifndef HARNESS_MISALIGNED
#define HARNESS_MISALIGNED 1
#endif

#define HARNESS_HELLO 0x01
#define HARNESS_MAX_BODY 128
#define HARNESS_MAX_OUTPUT 128
#define HARNESS_MAX_ANSWER (7 + HARNESS_MAX_OUTPUT)

#ifdef __cplusplus
extern "C" {
#endif

/* Runs one command. Writes the status and the answer's body, and returns their length. */
size_t harness_command(uint8_t answer[HARNESS_MAX_ANSWER], uint8_t code, uint8_t options,
                       const uint8_t *body, size_t length);

/* The low `size` bytes of a value, little-endian. */
void harness_store(uint8_t *to, uint32_t value, uint8_t size);

/* As crc32 in zlib. */
uint32_t harness_crc32(uint32_t start, const uint8_t *data, uint8_t size);

#ifdef __cplusplus
}
#endif

#endif
