/* What compiled code expects of a C library, for linking an object file that comes without one.
 * linking.py defines NEEDS_name for each symbol that the object lacks. */
#include <stddef.h>

typedef unsigned char byte;

/* The bytes are volatile, or the compiler would turn each loop into a call of memmove or memset. */
static inline __attribute__((always_inline)) void *move(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        const size_t at = to < from ? i : size - 1 - i;
        ((volatile byte *)to)[at] = ((const byte *)from)[at];
    }
    return to;
}

static inline __attribute__((always_inline)) void *set(void *to, int value, size_t size)
{
    while (size)
        ((volatile byte *)to)[--size] = (byte)value;
    return to;
}

#define MOVE(name) void *name(void *to, const void *from, size_t n) { return move(to, from, n); }
#define SET(name) void name(void *to, size_t n, int value) { set(to, value, n); }
#define CLEAR(name) void name(void *to, size_t n) { set(to, 0, n); }
/* The emulator reports a jump to itself as a failed check. */
#define STOP(name) void name(void) { for (;;); }

#ifdef NEEDS_memcpy
MOVE(memcpy)
#endif
#ifdef NEEDS_memmove
MOVE(memmove)
#endif
#ifdef NEEDS_memset
void *memset(void *to, int value, size_t n) { return set(to, value, n); }
#endif
#ifdef NEEDS_memcmp
int memcmp(const void *a, const void *b, size_t n)
{
    int order = 0;

    for (size_t i = 0; i < n && !order; i++)
        order = ((const byte *)a)[i] - ((const byte *)b)[i];
    return order;
}
#endif

/* clang calls these on ARM. */
#ifdef NEEDS___aeabi_memcpy
MOVE(__aeabi_memcpy)
#endif
#ifdef NEEDS___aeabi_memcpy4
MOVE(__aeabi_memcpy4)
#endif
#ifdef NEEDS___aeabi_memcpy8
MOVE(__aeabi_memcpy8)
#endif
#ifdef NEEDS___aeabi_memmove
MOVE(__aeabi_memmove)
#endif
#ifdef NEEDS___aeabi_memmove4
MOVE(__aeabi_memmove4)
#endif
#ifdef NEEDS___aeabi_memmove8
MOVE(__aeabi_memmove8)
#endif
#ifdef NEEDS___aeabi_memset
SET(__aeabi_memset)
#endif
#ifdef NEEDS___aeabi_memset4
SET(__aeabi_memset4)
#endif
#ifdef NEEDS___aeabi_memset8
SET(__aeabi_memset8)
#endif
#ifdef NEEDS___aeabi_memclr
CLEAR(__aeabi_memclr)
#endif
#ifdef NEEDS___aeabi_memclr4
CLEAR(__aeabi_memclr4)
#endif
#ifdef NEEDS___aeabi_memclr8
CLEAR(__aeabi_memclr8)
#endif

#ifdef NEEDS_abort
STOP(abort)
#endif
#ifdef NEEDS___assert_func
STOP(__assert_func)
#endif
#ifdef NEEDS___stack_chk_fail
STOP(__stack_chk_fail)
#endif
#ifdef NEEDS___stack_chk_guard
size_t __stack_chk_guard = (size_t)0x7E3D9A00;
#endif
