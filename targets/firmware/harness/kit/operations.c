/* Your operations. harness/operations.h lists them all: define those that you have. */
#include "operations.h"

/* 1 if the field elements that inner operations return may be q or more. */
const uint8_t harness_lazy = 0;
