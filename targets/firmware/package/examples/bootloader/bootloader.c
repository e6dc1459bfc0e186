/* Starts the application only if it is signed, is meant for this product and this address, and is no
 * older than any that has started before. Its manifest lies just after its slot in flash.
 *
 * Someone who holds the device can make the CPU skip an instruction. The library guards its own
 * code against that. Here, whatever the verdict rests on is therefore read twice, and tested twice.
 */
#include "chip.h"
#include "key.h"
#include "least_version.h"
#include "mukummer_image.h"

#define MANIFEST_ADDRESS (APPLICATION_START + APPLICATION_SIZE)

#if MANIFEST_ADDRESS % 4
#error "APPLICATION_SIZE must be a multiple of 4"
#endif

/* The hash is fastest on whole blocks. */
#define PIECE_SIZE (4 * MK_IMAGE_BLOCK_BYTES)

/* These are not on the stack. An AVR reaches into a large frame by moving its frame pointer, and one
 * skip would then send both tests of the verdict to the wrong place. */
static uint8_t manifest[MK_MANIFEST_BYTES] __attribute__((aligned(4)));
static uint32_t piece[PIECE_SIZE / 4];
static mk_image image;
static volatile int verdict = MK_REFUSED;
volatile uint8_t approval;

/* Hashes the image where it lies, and returns the address up to which a second reading agreed. */
static uint32_t hash_application(uint32_t length)
{
    volatile uint32_t confirmed = APPLICATION_START;

    for (uint32_t done = 0; done < length; done += PIECE_SIZE) {
        size_t size = length - done < PIECE_SIZE ? (size_t)(length - done) : PIECE_SIZE;
        chip_read_flash(piece, APPLICATION_START + done, size);
        if (mk_image_update(&image, (const uint8_t *)piece, size) != MK_OK ||
            chip_compare_flash(piece, confirmed, size) != 0)
            break;
        confirmed += size;
    }
    return confirmed;
}

/* It returns only if the application is refused. */
__attribute__((noinline)) void boot(void)
{
    const mk_image_policy policy = {
        .address = APPLICATION_START,
        .max_length = APPLICATION_SIZE,
        .product = PRODUCT,
        .min_version = least_version(),
    };

    chip_read_flash(manifest, MANIFEST_ADDRESS, sizeof manifest);
    if (mk_image_init(&image, mk_signing_public_key, &policy, manifest) != MK_OK)
        return;
    uint32_t end = hash_application(mk_image_length(manifest));
    verdict = mk_image_final(&image);

    /* A glitch can defeat one of these tests, but then the others still have a sound image. */
    if (verdict == MK_OK && end == APPLICATION_START + mk_image_length(manifest) &&
        mk_image_version(manifest) >= least_version() && verdict == MK_OK) {
        approval = APPROVED;
        raise_least_version(mk_image_version(manifest));
        chip_start_application();
    }
}

int main(void)
{
    chip_init();
    boot();

    /* A bootloader that takes updates would now wait for one. */
    chip_print("refused\n");
    for (;;) {
    }
}
