/* A micro:bit that derives the key that gateway.py derives.
 *
 * An exchange alone authenticates nobody. These two trust each other only because each has pinned
 * the other's public key: the gateway's is built in here, and the gateway records ours in the factory.
 */
#include "../bootloader/chip.h"
#include "gateway_key.h"
#include "mukummer.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define RNG_START REGISTER(0x4000D000)
#define RNG_STOP REGISTER(0x4000D004)
#define RNG_VALRDY REGISTER(0x4000D100)
#define RNG_CONFIG REGISTER(0x4000D504)
#define RNG_VALUE REGISTER(0x4000D508)

#define INFO(text) (const uint8_t *)(text), sizeof(text) - 1

static uint8_t secret[MK_SECRET_BYTES], own[MK_POINT_BYTES], telemetry_key[32];

/* The entropy must come from a physical source, such as the nRF51's thermal noise. A timer, a serial
 * number, an idle analogue pin and rand() can all be guessed. For a chip with no such source, make the
 * secret with `pymukummer keygen --dh`, and program a different one into each device. */
static void gather_entropy(uint8_t entropy[MK_ENTROPY_BYTES])
{
    RNG_CONFIG = 1; /* correct the bias */
    RNG_START = 1;
    for (size_t i = 0; i < MK_ENTROPY_BYTES; i++) {
        RNG_VALRDY = 0;
        while (!RNG_VALRDY) {
        }
        entropy[i] = (uint8_t)RNG_VALUE;
    }
    RNG_STOP = 1;
}

/* A real device does this once, in the factory, and keeps both results in protected flash. */
static int provision(void)
{
    uint8_t entropy[MK_ENTROPY_BYTES];
    gather_entropy(entropy);
    int status = mk_dh_secret(secret, entropy);
    for (volatile uint8_t *byte = entropy; byte < entropy + sizeof entropy; byte++)
        *byte = 0;
    return status | mk_dh_keygen(own, secret);
}

static void print_hex(const uint8_t *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    for (; size; size--, bytes++)
        chip_print((const char[]){digits[*bytes >> 4], digits[*bytes & 15], '\0'});
    chip_print("\n");
}

int main(void)
{
    /* Keys with different info are unrelated, so one can be shown to prove that the two agree. */
    uint8_t check_value[8];
    const uint8_t *gateway = mk_exchange_public_key;

    if (provision() != MK_OK ||
        mk_dh_derive_key(telemetry_key, sizeof telemetry_key, secret, own, gateway,
                         INFO("telemetry")) != MK_OK ||
        mk_dh_derive_key(check_value, sizeof check_value, secret, own, gateway,
                         INFO("check value")) != MK_OK) {
        chip_print("refused\n");
        return 1;
    }
    print_hex(own, sizeof own);
    print_hex(check_value, sizeof check_value);
    return 0;
}
