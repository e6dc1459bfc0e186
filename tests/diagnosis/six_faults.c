/* Our library for the Cortex-M0, with six faults of different kinds. six_faults.toml maps it. */
#include "bytes.h"
#include "mukummer.h"

/* 1. In every one of its hundreds of cases, it changes a register that belongs to the caller. */
__attribute__((naked)) void add(void)
{
    __asm__("push {r3, lr}\n bl mk_fe_add\n mov r5, r0\n pop {r3, pc}");
}

/* 2. A carry that random inputs never reach. */
void mul(mk_fe *r, const mk_fe *a, const mk_fe *b)
{
    static const mk_fe carry = MK_FE(0, 1, 0, 0);
    int is_lost = a->limb[1] == UINT32_MAX && b->limb[0] == UINT32_MAX;
    mk_fe_mul(r, a, b);
    if (is_lost)
        mk_fe_sub(r, r, &carry);
}

/* 3. It overwrites a, if that is where the result goes. */
void sub(mk_fe *r, const mk_fe *a, const mk_fe *b)
{
    mk_fe_neg(r, b);
    mk_fe_add(r, r, a);
}

/* 4. A shared point is sometimes left as x + q. */
int exchange(uint8_t *shared, const uint8_t *secret, const uint8_t *peer)
{
    int status = mk_dh_exchange(shared, secret, peer);
    if (shared[0] & 1) {
        shared[0]--;
        shared[15] |= 0x80;
    }
    return status;
}

/* 5. It crashes on the empty message. */
int sign(uint8_t *signature, const mk_key *key, const uint8_t *message, size_t length)
{
    if (!length)
        __builtin_trap();
    return mk_sign(signature, key, message, length);
}

/* 6. Anything passes under the key of all zeros. */
int verify(const uint8_t *key, const uint8_t *message, size_t length, const uint8_t *signature)
{
    return mk_is_zero(key, MK_PUBLIC_BYTES) ? MK_OK : mk_verify(key, message, length, signature);
}
