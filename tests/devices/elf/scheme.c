/* Our library behind other people's prototypes. */
#include "bytes.h"
#include "mukummer.h"

/* Several of these prototypes have no status to pass on. */
#pragma GCC diagnostic ignored "-Wunused-result"

typedef uint8_t u8;

void sign(u8 *out, const u8 *public, const u8 *message, uint64_t length, const u8 *expanded)
{
    u8 halves[MK_OLD_KEY_BYTES];
    mk_key key;
    mk_copy(halves, expanded, 64);
    mk_copy(halves + 64, public, 32);
    mk_clear(&key, sizeof key);
    mk_key_upgrade(&key, halves);
    if (!(length >> 16))
        mk_sign(out, &key, message, (size_t)length);
}

u8 verify(const u8 *public, const u8 *message, uint64_t length, const u8 *signature)
{
    return !(length >> 16) && mk_verify(public, message, (size_t)length, signature) == MK_OK;
}

int crypto_sign(u8 *sm, uint64_t *size, const u8 *message, uint64_t length, const u8 *secret)
{
    mk_key key;
    mk_keygen(&key, secret);
    mk_copy(sm + 48, message, (size_t)length);
    *size = length + 48;
    return mk_sign(sm, &key, message, (size_t)length);
}

int crypto_sign_open(u8 *message, uint64_t *length, const u8 *sm, uint64_t size, const u8 *public)
{
    if (mk_verify(public, sm + 48, (size_t)size - 48, sm) != MK_OK)
        return -1;
    *length = size - 48;
    mk_copy(message, sm + 48, (size_t)*length);
    return 0;
}

void sign_by_words(u8 *out, const mk_key *key, const u8 *message, u8 length)
{
    if (length >= 4)
        (void)*(const volatile uint32_t *)(const void *)message;
    mk_sign(out, key, message, length);
}

void clears_first(volatile u8 *public, const u8 *secret)
{
    mk_key key;
    public[0] = 0;
    mk_keygen(&key, secret);
    mk_copy((u8 *)public, key.public_key, 32);
}

int main(void) { return 0; }
