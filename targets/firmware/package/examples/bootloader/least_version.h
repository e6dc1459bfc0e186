/* The least version that may start, kept so that a power cut can neither lose nor garble it. */
#include <stdint.h>

/* It is 0 on a new chip. */
uint32_t least_version(void);

/* It does nothing unless the version is greater than the least. */
void raise_least_version(uint32_t version);
