/* What every CPU on Unicorn shares: its registers, and the words for a bad access. */
#include <stdint.h>

#include <unicorn/unicorn.h>

enum { NO_EXCEPTION = -1 };

static uint32_t read_register(uc_engine *uc, int name)
{
    uint32_t value = 0;

    uc_reg_read(uc, name, &value);
    return value;
}

/* Describes a bad access, or gives NULL for any other error. */
static const char *bad_access(uc_err error)
{
    switch (error) {
    case UC_ERR_READ_UNMAPPED:
        return "a read outside memory";
    case UC_ERR_WRITE_UNMAPPED:
    case UC_ERR_WRITE_PROT:
        return "a write outside RAM";
    case UC_ERR_FETCH_UNMAPPED:
    case UC_ERR_FETCH_PROT:
        return "a jump outside the code";
    default:
        return NULL;
    }
}
