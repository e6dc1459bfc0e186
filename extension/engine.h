/* The C library as the operations of pymukummer/api/model.py. Nothing here needs Python. */
#ifndef ENGINE_H
#define ENGINE_H

#include "switches.h"

/* A 32-bit CPU has no such type, and gets the library's portable back end. */
#ifdef __SIZEOF_INT128__
#include "backend/host64/host64.h"
#else
#include "backend.h"
#endif

#ifdef MK_X86
#define MK_COMB_IN_LANES 1
#endif

#define ENGINE_KEY_BYTES 100
#define ENGINE_DIGEST_BYTES 32
#define ENGINE_MAX_INPUTS 4
#define ANY_SIZE SIZE_MAX

/* Each operation is X(name, bytes of output, bytes of each input). Every scheme has these. */
#define SCHEME_OPERATIONS(X, prefix, signature, point)     \
    X(prefix##expand, ENGINE_KEY_BYTES, 32)                \
    X(prefix##sign, signature, ENGINE_KEY_BYTES, ANY_SIZE) \
    X(prefix##verify, 0, 32, ANY_SIZE, signature)          \
    X(prefix##dh_public, point, 32)                        \
    X(prefix##dh_exchange, point, 32, point)               \
    X(prefix##dh_derive_key, ANY_SIZE, 32, point, point, ANY_SIZE)

/* A scheme's prefix and sizes are those of its record in pymukummer/schemes. */
#define ENGINE_OPERATIONS(X)                         \
    SCHEME_OPERATIONS(X, , 48, 48)                   \
    SCHEME_OPERATIONS(X, qdsa_, 64, 32)              \
    X(dh_secret, 32, 64)                             \
    X(image_digest, ENGINE_DIGEST_BYTES, ANY_SIZE)   \
    X(scalarmult, 48, 32, 48)                        \
    X(commit, 32, 64)                                \
    X(respond, 48, ENGINE_KEY_BYTES, 64, 16)         \
    X(commitment, 32, 32, 48)                        \
    X(prepare, MK_PREPARED_BYTES, 32)                \
    X(verify_prepared, 0, MK_PREPARED_BYTES, ANY_SIZE, 48)

typedef struct {
    const uint8_t *bytes;
    size_t size;
} engine_input;

/* Each returns MK_OK or MK_REFUSED, and leaves no secret on the stack. If an output has ANY_SIZE,
 * one more engine_input follows the others, with that size and no bytes. */
#define ENGINE_DECLARE(name, ...) int engine_##name(uint8_t *out, const engine_input *in);
ENGINE_OPERATIONS(ENGINE_DECLARE)

#endif
