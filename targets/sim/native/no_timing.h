/* For a core whose cycles are not modelled: what is counted is instructions. */
enum { TAKEN_BRANCH_EXTRA = 0 };

static inline unsigned instruction_cycles(const uint16_t *code, const uint16_t *before)
{
    (void)code, (void)before;
    return 1;
}
