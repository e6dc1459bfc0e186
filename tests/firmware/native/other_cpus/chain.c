/* Feeds the results of each operation back into the secret, and prints the path and the end of the
 * chain. It needs nothing of its system but putchar. */
#include "engine.h"
#include "shake.h"

int putchar(int);

#define INPUTS(...) ((const engine_input[]){__VA_ARGS__})

int main(void)
{
    uint8_t secret[32] = {0}, key[ENGINE_KEY_BYTES], results[4][48];
    uint8_t *signature = results[0], *point = results[1];
    int refused = 0;
    for (int i = 0; i < LINKS; i++) {
        mk_shake shake;
        refused |= engine_expand(key, INPUTS({secret, 32}));
        refused |= engine_sign(signature, INPUTS({key, sizeof key}, {secret, 32}));
        refused |= engine_verify(NULL, INPUTS({key + sizeof key - 32, 32}, {secret, 32}, {signature, 48}));
        refused |= engine_dh_public(point, INPUTS({key, 32}));
        refused |= engine_dh_exchange(results[2], INPUTS({key + 32, 32}, {point, 48}));
        refused |= engine_scalarmult(results[3], INPUTS({secret, 32}, {point, 48}));
        mk_shake_start(&shake);
        mk_shake_absorb(&shake, (const uint8_t *)results, sizeof results);
        mk_copy(secret, mk_shake_finish(&shake), sizeof secret);
    }
    putchar('0' + mk_chosen_path);
    putchar(refused ? '!' : ':');
    for (int i = 0; i < 64; i++)
        putchar("0123456789abcdef"[secret[i / 2] >> (i % 2 ? 0 : 4) & 15]);
    putchar('\n');
    return 0;
}
