/* Our qDSA behind the prototypes of RIOT's package, whose names are muKummer's too. */
#include "qdsa/mukummer_qdsa.h"

typedef uint8_t u8;

static void copy(volatile u8 *to, const u8 *from, uint64_t size)
{
    for (size_t i = 0; i < size; i++)
        to[i] = from[i];
}

int sign(u8 *sm, uint64_t *smlen, const u8 *m, uint64_t mlen, const u8 *pk, const u8 *sk)
{
    u8 halves[MK_OLD_KEY_BYTES];
    mk_qdsa_key key;

    copy(halves, sk, 64);
    copy(halves + 64, pk, 32);
    copy(sm + 64, m, mlen);
    *smlen = mlen + 64;
    return mk_qdsa_key_upgrade(&key, halves) || mk_qdsa_sign(sm, &key, m, (size_t)mlen);
}

int verify(u8 *m, uint64_t mlen, u8 *sm, uint64_t smlen, const u8 *pk)
{
    u8 signature[64];

    mlen = smlen - 64;
    copy(signature, sm, 64);
    copy(sm + 32, pk, 32);
    if (mk_qdsa_verify(pk, sm + 64, (size_t)mlen, signature) != MK_OK)
        return 1;
    copy(m, sm + 64, mlen);
    return 0;
}

int main(void) { return 0; }
