#include "key.h"

#define LABEL_BYTES 8
#define KEY_WORDS (sizeof(mk_key) / 4)
#define CHECK_WORD (offsetof(mk_key, check) / 4)
#define CHECK_START 0x6d6b0100ul /* "mk", the version of the format, and room for the scheme */
#define OLD_SEAL 0x5a

static const uint8_t labels[2 * LABEL_BYTES] MK_FLASH = {'m', 'k', '-', 's', 'i', 'g', 'n', '1',
                                                         'm', 'k', '-', 'q', 'd', 's', 'a', '1'};

MK_NOINLINE uint8_t mk_is_labelled(const uint8_t secret[MK_SECRET_BYTES], uint8_t schemes)
{
    uint8_t label[sizeof labels];
    mk_load(label, MK_FLASH_ADDRESS(labels), sizeof label);
    uint8_t is_mukummer = mk_equal(secret, label, LABEL_BYTES);
    uint8_t is_qdsa = mk_equal(secret, label + LABEL_BYTES, LABEL_BYTES);
    return (is_mukummer & schemes) | (is_qdsa & schemes >> 1);
}

uint8_t mk_exchange_scalar(uint8_t m[MK_SCALAR_BYTES], const uint8_t secret[MK_SECRET_BYTES])
{
    mk_scalar_reduce(m, secret);
    return mk_is_labelled(secret, MK_MUKUMMER | MK_QDSA) ^ 1;
}

typedef struct __attribute__((packed, may_alias)) {
    uint32_t value;
} unaligned_word;

/* Copies a key, and returns what its check should be. Each word passes through a xorshift, which is
 * linear and invertible, so the check notices any change to one word, and to any two bits. */
static MK_NOINLINE uint32_t mk_key_sum(mk_key_copy *copy, mk_hidden_key stored, uint8_t scheme)
{
    const unaligned_word *in = (const unaligned_word *)~stored;
    uint32_t sum = CHECK_START + scheme;
    for (uint8_t i = 0; i < KEY_WORDS; i++) {
        uint32_t word = copy->word[i] = in++->value;
        if (i != CHECK_WORD) {
            sum ^= word;
            sum ^= sum << 1;
            sum ^= sum >> 5;
            sum ^= sum << 16;
        }
    }
    return sum;
}

void mk_key_seal(mk_key_copy *copy, uint8_t scheme)
{
    copy->word[CHECK_WORD] = mk_key_sum(copy, MK_HIDE(copy), scheme);
}

MK_NOINLINE uint8_t mk_key_load(mk_key_copy *copy, mk_hidden_key stored, uint8_t scheme)
{
    uint32_t difference = mk_key_sum(copy, stored, scheme);
    difference ^= copy->word[CHECK_WORD];
    return (uint8_t)((~difference & (difference - 1)) >> 31);
}

/* An old key is 64 secret bytes and then the public key. A build with MK_HARDENED kept there the
 * secret, and then its XOR with the public key and OLD_SEAL. Any other build kept H(secret). */
uint8_t mk_key_read_old(mk_key_copy *copy, const uint8_t old[MK_OLD_KEY_BYTES], uint8_t scheme)
{
    mk_key *key = &copy->key;
    mk_copy(key->expanded, old, sizeof key->expanded);
    mk_copy(key->public_key, old + sizeof key->expanded, MK_PUBLIC_BYTES);
    mk_key_seal(copy, scheme);

    uint8_t difference = 0;
    for (uint8_t i = 0; i < MK_SECRET_BYTES; i++)
        difference |= old[i] ^ old[MK_SECRET_BYTES + i] ^ key->public_key[i] ^ OLD_SEAL;
    return mk_is_zero(&difference, 1);
}
