/* One way to call every operation. */
#ifndef MK_DISPATCH_H
#define MK_DISPATCH_H

#include <stddef.h>
#include <stdint.h>

/* 1 to offer only the protocol's own operations, so that the linker can drop the others. */
#ifndef HARNESS_PUBLIC_ONLY
#define HARNESS_PUBLIC_ONLY 0
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const uint8_t *in; /* the inputs, joined */
    uint8_t *out;      /* the outputs, joined */
    uint8_t *first;    /* where the first output goes instead: `out`, or on top of an input */
    size_t message_size;
} harness_buffers;

typedef int harness_function(const harness_buffers *buffers);

typedef struct {
    harness_function *function;
    uint16_t input_size; /* without the message */
    uint8_t takes_message;
    uint8_t first_size;
    uint8_t output_size;
} harness_operation;

/* Nonzero if this firmware has the operation. */
int harness_find(uint8_t opcode, harness_operation *found);

#ifdef __cplusplus
}
#endif

#endif
