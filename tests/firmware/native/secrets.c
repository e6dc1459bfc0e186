/* Runs every operation that takes a secret, on every path, and prints the paths' count.
 * Under valgrind, a branch or an address that depends on the secret is an error. By itself, it
 * exits 1 if what an operation leaves on the stack depends on the secret. */
#include <stdio.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "engine.h"

#define DEPTH 32768

typedef int operation(uint8_t *out, const engine_input *in);

static uint8_t secret[ENGINE_KEY_BYTES], point[48], compressed[32], message[200], out[ENGINE_KEY_BYTES], stacks[2][DEPTH];

static MK_NOINLINE void take_stack(uint8_t *copy)
{
    uint8_t area[DEPTH];
    volatile uint8_t *byte;
    __asm__("" : "=r"(byte) : "0"(area) : "memory");
    for (int i = 0; i < DEPTH; i++) {
        copy[i] = byte[i];
        byte[i] = 0;
    }
}

/* The round is in memory, because a register that held it might be saved on the stack. */
static volatile int round;

static MK_NOINLINE void run(operation *op, const engine_input *in)
{
    for (size_t i = 0; i < sizeof secret; i++)
        secret[i] = (uint8_t)((i + 1) * (37 + 58 * round));
    VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);
    take_stack(stacks[round]);
    op(out, in);
    take_stack(stacks[round]);
}

static int leaves_a_trace(operation *op, const uint8_t *second, size_t size)
{
    const engine_input in[] = {{secret, 0}, {second, size}, {message, 16}};
    for (round = 0; round < 2; round++)
        run(op, in);
    return !RUNNING_ON_VALGRIND && memcmp(stacks[0], stacks[1], DEPTH);
}

static int derive_key(uint8_t *key, const engine_input *in)
{
    return engine_dh_derive_key(key, (engine_input[]){in[0], in[1], in[1], in[2], {NULL, 40}});
}

static int qdsa_derive_key(uint8_t *key, const engine_input *in)
{
    return engine_qdsa_dh_derive_key(key, (engine_input[]){in[0], in[1], in[1], in[2], {NULL, 40}});
}

int main(int argc, char **argv)
{
    int found = engine_dh_public(point, &(engine_input){(uint8_t[32]){42}, 32});
    found |= engine_qdsa_dh_public(compressed, &(engine_input){(uint8_t[32]){42}, 32});
    int paths = (int)mk_chosen_path + 1;
    for (int path = 0; path < paths; path++) {
        mk_chosen_path = (mk_path)path;
        found |= leaves_a_trace(engine_expand, NULL, 0);
        found |= leaves_a_trace(engine_sign, message, sizeof message);
        found |= leaves_a_trace(engine_commit, NULL, 0);
        found |= leaves_a_trace(engine_respond, secret, 64);
        found |= leaves_a_trace(engine_dh_secret, NULL, 0);
        found |= leaves_a_trace(engine_dh_public, NULL, 0);
        found |= leaves_a_trace(engine_dh_exchange, point, 48);
        found |= leaves_a_trace(derive_key, point, 48);
        found |= leaves_a_trace(engine_scalarmult, point, 48);
        found |= leaves_a_trace(engine_qdsa_expand, NULL, 0);
        found |= leaves_a_trace(engine_qdsa_sign, message, sizeof message);
        found |= leaves_a_trace(engine_qdsa_dh_public, NULL, 0);
        found |= leaves_a_trace(engine_qdsa_dh_exchange, compressed, 32);
        found |= leaves_a_trace(qdsa_derive_key, compressed, 32);
    }
    /* Verifying branches on its key and wipes nothing, so both checks have to object to it. */
    if (argc > 1 && !strcmp(argv[1], "verify"))
        found |= leaves_a_trace(engine_commitment, message, 48);
    printf("%d", paths);
    return found;
}
