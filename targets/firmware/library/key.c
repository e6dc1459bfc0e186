#include "key.h"

#define LABEL_BYTES 8
#define CHECK_START 0x6d6b0100ul /* "mk", the version of the format, and room for the scheme */
#define OLD_SEAL 0x5a

static const uint8_t labels[2][LABEL_BYTES] MK_FLASH = {{'m', 'k', '-', 's', 'i', 'g', 'n', '1'},
                                                        {'m', 'k', '-', 'q', 'd', 's', 'a', '1'}};

static uint8_t is_zero_byte(uint8_t byte)
{
    return (uint8_t)((byte - 1u) >> 8) & 1;
}

MK_NOINLINE uint8_t mk_is_labelled(const uint8_t secret[MK_SECRET_BYTES], uint8_t scheme)
{
    mk_flash_address label = MK_FLASH_ADDRESS(labels) + (uint8_t)((scheme - 1) * LABEL_BYTES);
    uint8_t difference = 0;
    for (uint8_t left = LABEL_BYTES; left; left--, label++)
        difference |= *secret++ ^ mk_flash_byte(label);
    return is_zero_byte(difference);
}

MK_NOINLINE
uint8_t mk_exchange_scalar(uint8_t m[MK_SCALAR_BYTES], const uint8_t secret[MK_SECRET_BYTES])
{
    mk_scalar_reduce(m, secret);
    uint8_t is_labelled = mk_is_labelled(secret, MK_MUKUMMER) | mk_is_labelled(secret, MK_QDSA);
    mk_scrub();
    return is_labelled ^ 1;
}

typedef struct __attribute__((packed, may_alias)) {
    uint32_t value;
} unaligned_word;

/* Each word passes through a xorshift, which is linear and invertible. So the check notices any
 * change to one word, and to any two bits. */
MK_NOINLINE uint32_t mk_key_sum(void *part, mk_hidden_key key, uint8_t first, uint8_t scheme)
{
    const unaligned_word *in = (const unaligned_word *)~key;
    mk_word *out = part;
    uint32_t sum = CHECK_START + scheme;
    for (uint8_t i = 0; i < sizeof(mk_key) / 4; i++, in++) {
        if (i != MK_KEY_CHECK) {
            uint32_t word = in->value;
            if ((uint8_t)(i - first) < MK_KEY_PART_WORDS)
                *out++ = word;
            sum ^= word;
            sum ^= sum << 1;
            sum ^= sum >> 5;
            sum ^= sum << 16;
        }
    }
    return sum ^ in[MK_KEY_CHECK - (int)sizeof(mk_key) / 4].value;
}

MK_NOINLINE
void mk_key_complete(mk_new_key *made, const uint8_t public_key[MK_PUBLIC_BYTES], uint8_t scheme)
{
    mk_copy(made->key.public_key, public_key, MK_PUBLIC_BYTES);
    made->word[MK_KEY_CHECK] = 0;
    made->word[MK_KEY_CHECK] = mk_key_sum(made->word, MK_HIDE(made), MK_KEY_PREFIX, scheme);
}

/* An old key is 64 secret bytes and then the public key. A build with MK_HARDENED kept there the
 * secret, and then its XOR with the public key and OLD_SEAL. Any other build kept H(secret). */
uint8_t mk_old_key_has_secret(const uint8_t old[MK_OLD_KEY_BYTES])
{
    uint8_t difference = 0;
    for (uint8_t left = MK_SECRET_BYTES; left; left--, old++)
        difference |= old[0] ^ old[MK_SECRET_BYTES] ^ old[2 * MK_SECRET_BYTES] ^ OLD_SEAL;
    return is_zero_byte(difference);
}
