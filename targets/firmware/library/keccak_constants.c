#include "backend.h"

#if MK_KECCAK != MK_BY_AVR && (MK_KECCAK != MK_BY_PORTABLE || defined(MK_UNROLLED_KECCAK))

/* The ARM assembly calls this too, because only the compiler knows how this build forms an address:
 * position-independent and execute-only code each have their way. */
__attribute__((used)) const uint64_t *mk_keccak_constants(void)
{
    static const uint64_t constants[24] = {
        0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
        0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
        0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
        0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
        0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
        0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
    };
    return constants;
}

#endif
