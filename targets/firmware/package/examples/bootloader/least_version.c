/* Each new version replaces the lesser of two records. A record that is erased, or was cut short,
 * does not match its complement and counts as 0, which leaves the other in force. */
#include "least_version.h"

#include "chip.h"

static uint32_t version_in(uint8_t number)
{
    version_record record;
    chip_read_record(number, &record);
    return record.version == ~record.complement ? record.version : 0;
}

uint32_t least_version(void)
{
    uint32_t first = version_in(0), second = version_in(1);
    return first > second ? first : second;
}

void raise_least_version(uint32_t version)
{
    if (version > least_version()) {
        const version_record record = {version, ~version};
        chip_write_record(version_in(0) > version_in(1), &record);
    }
}
