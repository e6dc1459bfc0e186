/* The laziest defence against glitches: verify each signature before giving it out. */
#include "mukummer.h"

int checked_sign(uint8_t *signature, const mk_key *key, const uint8_t *message, size_t length)
{
    return mk_sign(signature, key, message, length) ||
           mk_verify(key->public_key, message, length, signature);
}

int main(void) { return 0; }
