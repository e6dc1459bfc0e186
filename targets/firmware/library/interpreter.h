/* Straight-line field formulas, run from tables in flash.
 *
 * A program works in place on an array of slots. It finds its inputs in slots 0, 1, ... and leaves
 * its outputs in slots 0, 1, ...; its other slots are scratch. Bits travel the same way, in the
 * places of one byte. Only the program steers the interpreter, never a value.
 */
#ifndef MK_INTERPRETER_H
#define MK_INTERPRETER_H

#include "backend.h"

enum {
    MK_MUL,       /* r = a * b */
    MK_ADD,       /* r = a + b */
    MK_SUB,       /* r = a - b */
    MK_SQR,       /* r = a, squared b times */
    MK_NEG,       /* r = -a */
    MK_MUL_SMALL, /* r = r * (a + 256 b) */
    MK_LOAD,      /* r = mk_constants[a] */
    MK_COPY,      /* r = a */
    MK_COPY_IF,   /* r = a, if bit b is set */
    MK_LSB,       /* bit r = the lowest bit of a in [0, q) */
    MK_IS_ZERO,   /* bit r = (a == 0) */
    MK_SET,       /* bit r = the number a */
    MK_AND,       /* bit r = bit a & bit b */
    MK_OR,        /* bit r = bit a | bit b */
    MK_XOR,       /* bit r = bit a ^ bit b */
    MK_END        /* return the lowest a bits */
};

typedef struct {
    uint8_t op, r, a, b;
} mk_step;

/* A program is an array of bytes, written with MK_STEP(op, r, a, b). r is below 32, which leaves
 * room in its byte for the operations up to MK_COPY. The later ones have a b below 16, and put there
 * how far beyond MK_COPY they are. */
#define MK_STEP_BYTES 3
#define MK_STEP(...) MK_PACKED_STEP(__VA_ARGS__)
#define MK_PACKED_STEP(op, r, a, b) \
    8 * (r) + (op < MK_COPY ? op : MK_COPY), a, (b) + 16 * (op < MK_COPY ? 0 : op - MK_COPY)

/* The a and b of an MK_MUL_SMALL. */
#define MK_FACTOR(c) (c) % 256, (c) / 256

extern const mk_fe mk_constants[];

/* Takes the program's input bits, and returns its output bits. */
uint8_t mk_interpret(mk_fe *slot, mk_flash_address program, uint8_t bits);

/* The same, for a program's name. */
#define mk_run(slot, program, bits) mk_interpret(slot, MK_FLASH_ADDRESS(program), bits)

#endif
