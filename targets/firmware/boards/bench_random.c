/* The countermeasures' random source when the library is linked alone, to be measured.
 * It is predictable: never use it in a product. */
#include <stddef.h>
#include <stdint.h>

uint8_t bench_random_state;

int mk_random(uint8_t *bytes, size_t length)
{
    while (length--)
        *bytes++ = bench_random_state = (uint8_t)(5 * bench_random_state + 17);
    return 0;
}
