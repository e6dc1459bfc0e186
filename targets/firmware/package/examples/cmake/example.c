/* Sign a message, and agree on a shared point. It returns 0 if all goes well. */
#include "mukummer.h"

int main(void)
{
    /* Real secrets come from a random source. Those for key exchange are even and below 2^249. */
    const uint8_t signing_secret[MK_SECRET_BYTES] = {1, 2, 3};
    const uint8_t our_secret[MK_SECRET_BYTES] = {4, 5, 6}, their_secret[MK_SECRET_BYTES] = {8, 9};
    const uint8_t message[] = {'o', 'p', 'e', 'n'};

    mk_key key;
    uint8_t signature[MK_SIGNATURE_BYTES];
    if (mk_keygen(&key, signing_secret) != MK_OK ||
        mk_sign(signature, &key, message, sizeof message) != MK_OK ||
        mk_verify(key.public_key, message, sizeof message, signature) != MK_OK)
        return 1;

    /* Each side sends its point, and replaces the one it receives by the shared point. */
    uint8_t to_them[MK_POINT_BYTES], to_us[MK_POINT_BYTES];
    if (mk_dh_keygen(to_them, our_secret) != MK_OK || mk_dh_keygen(to_us, their_secret) != MK_OK ||
        mk_dh_exchange(to_us, our_secret, to_us) != MK_OK ||
        mk_dh_exchange(to_them, their_secret, to_them) != MK_OK)
        return 2;
    for (size_t i = 0; i < MK_POINT_BYTES; i++) {
        if (to_us[i] != to_them[i])
            return 3;
    }
    return 0;
}
