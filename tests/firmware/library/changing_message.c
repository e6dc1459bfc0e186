/* A message whose two bytes change places when the library starts a hash. Link it with
 * --wrap=mk_shake_start. */
#include "shake.h"

uint8_t message[2];
static const uint8_t *switches;

void switch_at(const uint8_t *each_start);
void __real_mk_shake_start(mk_shake *shake);
void __wrap_mk_shake_start(mk_shake *shake);

void switch_at(const uint8_t *each_start)
{
    switches = each_start;
}

void __wrap_mk_shake_start(mk_shake *shake)
{
    if (*switches++) {
        uint8_t first = message[0];
        message[0] = message[1], message[1] = first;
    }
    __real_mk_shake_start(shake);
}
