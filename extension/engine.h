/* The C library as the operations of pymukummer/api/model.py. Nothing here needs Python. */
#ifndef ENGINE_H
#define ENGINE_H

#define MK_LIMB64 1
#define MK_FAST 1

#include "backend/host64/host64.h"

#ifdef MK_X86
#define MK_COMB_IN_LANES 1
#endif

#define ENGINE_MAX_INPUTS 3
#define ANY_SIZE SIZE_MAX

/* X(name, bytes of output, bytes of each input) */
#define ENGINE_OPERATIONS(X)                               \
    X(expand, 96, 32)                                      \
    X(sign, 48, 96, ANY_SIZE)                              \
    X(verify, 0, 32, ANY_SIZE, 48)                         \
    X(commit, 32, 64)                                      \
    X(respond, 48, 96, 64, 16)                             \
    X(commitment, 32, 32, 48)                              \
    X(prepare, MK_PREPARED_BYTES, 32)                      \
    X(verify_prepared, 0, MK_PREPARED_BYTES, ANY_SIZE, 48) \
    X(dh_secret, 32, 64)                                   \
    X(dh_public, 48, 32)                                   \
    X(dh_exchange, 48, 32, 48)                             \
    X(scalarmult, 48, 32, 48)                              \
    X(qdsa_expand, 96, 32)                                 \
    X(qdsa_sign, 64, 96, ANY_SIZE)                         \
    X(qdsa_verify, 0, 32, ANY_SIZE, 64)                    \
    X(qdsa_dh_public, 32, 32)                              \
    X(qdsa_dh_exchange, 32, 32, 32)

typedef struct {
    const uint8_t *bytes;
    size_t size;
} engine_input;

/* Each returns MK_OK or MK_REFUSED, and leaves no secret on the stack. */
#define ENGINE_DECLARE(name, ...) int engine_##name(uint8_t *out, const engine_input *in);
ENGINE_OPERATIONS(ENGINE_DECLARE)

#endif
