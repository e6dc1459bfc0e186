/* Faults planted around the host firmware's operations, with the linker's --wrap. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int __real_op_field_mul(uint8_t *r, const uint8_t *a, const uint8_t *b);
int __real_op_field_sqr(uint8_t *r, const uint8_t *a);
int __real_op_field_neg(uint8_t *r, const uint8_t *a);
int __real_op_shake128(uint8_t *digest, const uint8_t *message, size_t length);

/* A carry lost in one product of four. */
int __wrap_op_field_mul(uint8_t *r, const uint8_t *a, const uint8_t *b)
{
    const int lost = a[0] & b[0] & 1, refused = __real_op_field_mul(r, a, b);
    r[8] ^= lost;
    return refused;
}

/* Wrong on every other call: computing a request twice would hide it. */
int __wrap_op_field_sqr(uint8_t *r, const uint8_t *a)
{
    static unsigned calls;
    const int refused = __real_op_field_sqr(r, a);
    r[0] ^= ++calls & 1;
    return refused;
}

/* Wrong in place, and from an odd address. */
int __wrap_op_field_neg(uint8_t *r, const uint8_t *a)
{
    const int refused = __real_op_field_neg(r, a);
    r[0] ^= (r == a) | ((uintptr_t)a & 1) << 1;
    return refused;
}

/* Writes nothing. */
int __wrap_op_field_reduce(uint8_t *r, const uint8_t *a)
{
    (void)r, (void)a;
    return 0;
}

int __wrap_op_shake128(uint8_t *digest, const uint8_t *message, size_t length)
{
    while (length == 0)
        pause();
    if (length == 5 && !memcmp(message, "reset", 5))
        execl("/proc/self/exe", "firmware", (char *)NULL);
    if (length == 4 && !memcmp(message, "exit", 4))
        _Exit(1);
    return __real_op_shake128(digest, message, length);
}
