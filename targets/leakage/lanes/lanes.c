/* Running many copies of one call in lockstep, and sampling the power that each would draw.
 *
 * Constant-time code runs the same instructions whatever its data. So each register and each word of
 * memory is an array with a lane for each copy, and the compiler turns every loop below into vector
 * instructions. Python translates each instruction into the steps below when it is first reached.
 * steps.py mirrors the enums and `struct step`. The build defines WORD, DOUBLE_WORD and LANES.
 */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

typedef WORD word;
typedef word lanes[LANES];

#define EACH_LANE _Pragma("omp simd") for (int i = 0; i < LANES; i++)

enum { BITS = 8 * sizeof(word), PAGE = 256, SLOTS = 1 << 18, MOST_REGIONS = 64 };

/* A write to a register below ZERO draws power. A flag is as steps.py describes it. */
enum { ZERO = 48, CARRY, NONZERO, NEGATIVE, OVERFLOW, HALF_CARRY, HIGH, BUS, TEMPORARIES = 64,
       REGISTERS = 128 };

enum kind { END, PAUSE, ONLY_IF, JUMP, BRANCH, SIGNS, STORE, LOAD, CONSTANT, MOVE, AND, OR, XOR, ADD,
            SUBTRACT, ADD_TO_PAIR, MULTIPLY, PRODUCT, DIVIDE, BELOW, LEADING_ZEROS, LEFT, RIGHT,
            SIGNED_RIGHT };

enum ending { COUNTED, UNTRANSLATED, PAUSED, DIVERGED, BAD_ACCESS, NO_MEMORY };

struct step {
    uint8_t kind, to, a, b, c, mode;
    uint32_t k;
};

struct region {
    uint32_t start, size, first_page;
    const uint8_t *initial;
    int is_writable;
};

/* What all the batches of one call share. */
struct program {
    struct { uint32_t pc; const struct step *steps; } slots[SLOTS];
    struct region regions[MOST_REGIONS];
    uint32_t region_count, page_count;
};

struct batch {
    uint32_t pc, bad_address; /* Python reads these first three. */
    uint64_t count;
    struct program *program;
    int is_paused, is_out_of_memory, has_sample, is_masked;
    _Alignas(64) lanes r[REGISTERS], saved[TEMPORARIES], result, mask, weight, distance;
    lanes *pages[]; /* Each is copied from its region when it is first touched. */
};

struct program *program_open(void) { return calloc(1, sizeof(struct program)); }

void program_close(struct program *program) { free(program); }

int program_map(struct program *p, uint32_t start, uint32_t size, const uint8_t *initial, int is_writable)
{
    if (p->region_count == MOST_REGIONS)
        return 1;
    p->regions[p->region_count++] = (struct region){start, size, p->page_count, initial, is_writable};
    p->page_count += is_writable ? (size + PAGE - 1) / PAGE : 0;
    return 0;
}

void program_define(struct program *program, uint32_t pc, const struct step *steps)
{
    program->slots[pc / 2 % SLOTS].pc = pc;
    program->slots[pc / 2 % SLOTS].steps = steps;
}

/* Python owns the memory of a batch, which is this many zero bytes on a boundary of 64. */
size_t batch_size(const struct program *p) { return sizeof(struct batch) + p->page_count * sizeof(void *); }

word *batch_open(struct batch *batch, struct program *program)
{
    batch->program = program;
    return batch->r[0];
}

void batch_close(struct batch *batch, uint32_t page_count)
{
    while (page_count--)
        free(batch->pages[page_count]);
}

/* --- Memory --- */

/* The lanes of the word that holds an address, or NULL. `spare` takes a copy of read-only memory. */
static inline word *word_at(struct batch *batch, uint32_t address, word *spare)
{
    const struct program *program = batch->program;

    for (const struct region *r = program->regions; r < program->regions + program->region_count; r++) {
        const uint32_t offset = (address - r->start) / sizeof(word) * sizeof(word);
        lanes **page;
        word value;

        if (offset >= r->size)
            continue;
        if (!r->is_writable) {
            memcpy(&value, r->initial + offset, sizeof value);
            if (spare) {
                EACH_LANE spare[i] = value;
                return spare;
            }
            break;
        }
        page = &batch->pages[r->first_page + offset / PAGE];
        if (!*page) {
            if (!(*page = malloc(PAGE * LANES))) {
                batch->is_out_of_memory = 1;
                break;
            }
            for (uint32_t n = 0; n < PAGE / sizeof(word); n++) {
                memcpy(&value, r->initial + offset / PAGE * PAGE + n * sizeof(word), sizeof value);
                EACH_LANE(*page)[n][i] = value;
            }
        }
        return (*page)[offset % PAGE / sizeof(word)];
    }
    batch->bad_address = address;
    return NULL;
}

/* Copies bytes to or from one lane's memory. Returns 0 if they lie outside it. */
static int transfer(struct batch *batch, int lane, uint32_t address, uint8_t *bytes, uint32_t size,
                    int is_write)
{
    lanes spare;

    for (; size--; address++, bytes++) {
        word *cell = word_at(batch, address, is_write ? NULL : spare);
        uint8_t *byte;

        if (!cell)
            return 0;
        byte = (uint8_t *)&cell[lane] + address % sizeof(word);
        *(is_write ? byte : bytes) = *(is_write ? bytes : byte);
    }
    return 1;
}

/* `bytes` has `size` of them for each lane. */
int batch_transfer(struct batch *batch, uint32_t address, uint8_t *bytes, uint32_t size, int is_write)
{
    for (int i = 0; i < LANES; i++)
        if (!transfer(batch, i, address, bytes + (size_t)i * size, size, is_write))
            return 0;
    return 1;
}

static inline int is_uniform(const word *x)
{
    word difference = 0;

    for (int i = 0; i < LANES; i++)
        difference |= x[i] ^ x[0];
    return !difference;
}

/* An address takes up to three registers of a CPU with 8-bit words. */
static inline uint32_t address_in(const struct batch *batch, const struct step *s, int lane)
{
    return batch->r[s->a][lane] + ((uint32_t)batch->r[s->b][lane] << 8) +
           ((uint32_t)batch->r[s->c][lane] << 16);
}

static inline int has_one_address(const struct batch *batch, const struct step *s)
{
    return is_uniform(batch->r[s->a]) && (s->b == ZERO || is_uniform(batch->r[s->b])) &&
           (s->c == ZERO || is_uniform(batch->r[s->c]));
}

/* Moves `mode` bytes between memory and the low bytes of `value`. Returns 0 on a bad address. */
static inline int access_memory(struct batch *batch, const struct step *s, word *value, int is_write)
{
    const uint32_t address = address_in(batch, s, 0) + s->k, shift = address % sizeof(word) * 8;
    const word mask = (word)-1 >> (BITS - 8 * s->mode);
    word *cell;

    if (batch->is_masked || shift + 8 * s->mode > BITS || !has_one_address(batch, s)) {
        for (int i = 0; i < LANES; i++) {
            value[i] &= mask;
            if ((!batch->is_masked || batch->mask[i]) &&
                !transfer(batch, i, address_in(batch, s, i) + s->k, (uint8_t *)&value[i], s->mode, is_write))
                return 0;
        }
    } else if (!(cell = word_at(batch, address, is_write ? NULL : value))) {
        return 0;
    } else if (is_write) {
        EACH_LANE cell[i] = (cell[i] & ~(mask << shift)) | (value[i] &= mask) << shift;
    } else {
        EACH_LANE value[i] = cell[i] >> shift & mask;
    }
    return 1;
}

/* --- Power --- */

/* Most of the time goes here, so these loops are written on vectors. */
typedef word vector __attribute__((vector_size(32), aligned(1), may_alias));
#define EACH_VECTOR for (size_t i = 0; i < sizeof(lanes) / sizeof(vector); i++)

#ifdef __AVX2__

static inline vector ones(vector x)
{
    const __m256i of_nibble = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const __m256i nibble = _mm256_set1_epi8(15), high = _mm256_srli_epi16((__m256i)x, 4);
    const __m256i of_byte = _mm256_add_epi8(_mm256_shuffle_epi8(of_nibble, (__m256i)x & nibble),
                                            _mm256_shuffle_epi8(of_nibble, high & nibble));

    if (BITS == 8)
        return (vector)of_byte;
    return (vector)_mm256_madd_epi16(_mm256_maddubs_epi16(of_byte, _mm256_set1_epi8(1)),
                                     _mm256_set1_epi16(1));
}

/* A sample is below 2^6 in a word of 8 bits, and below 2^12 in a word of 32. */
static inline void add_sums(double sums[2], const word *samples)
{
    const __m256i zero = _mm256_setzero_si256(), one = _mm256_set1_epi16(1);
    __m256i total = zero, squares = zero, both;
    __m128i pair;

    EACH_VECTOR {
        const __m256i x = (__m256i)((const vector *)samples)[i];

        total = _mm256_add_epi32(total, BITS == 8 ? _mm256_sad_epu8(x, zero) : x);
        squares = _mm256_add_epi32(squares, BITS == 8 ? _mm256_madd_epi16(_mm256_maddubs_epi16(x, x), one)
                                                      : _mm256_madd_epi16(x, x));
    }
    both = _mm256_hadd_epi32(total, squares);
    pair = _mm_add_epi32(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1));
    _mm_storeu_pd(sums, _mm_loadu_pd(sums) + _mm_cvtepi32_pd(_mm_hadd_epi32(pair, pair)));
}

#else

#define EVERY_BYTE(byte) ((word)((word)-1 / 255 * (byte)))

static inline vector ones(vector x)
{
    x -= x >> 1 & EVERY_BYTE(0x55);
    x = (x & EVERY_BYTE(0x33)) + (x >> 2 & EVERY_BYTE(0x33));
    return ((x + (x >> 4)) & EVERY_BYTE(0x0F)) * EVERY_BYTE(1) >> (BITS - 8);
}

static inline void add_sums(double sums[2], const word *samples)
{
    uint32_t total = 0, squares = 0;

    for (int i = 0; i < LANES; i++) {
        total += samples[i];
        squares += (uint32_t)samples[i] * samples[i];
    }
    sums[0] += total;
    sums[1] += squares;
}

#endif

/* Writes a register or the bus, and adds what that draws to the instruction's sample. */
static inline __attribute__((always_inline)) void drive(struct batch *batch, word *place,
                                                        const word *values, int has_weight)
{
    vector *weight = (vector *)batch->weight, *distance = (vector *)batch->distance;
    vector *old = (vector *)place;
    const vector none = {0};
    const int adds = batch->has_sample;

    EACH_VECTOR {
        const vector value = ((const vector *)values)[i];

        weight[i] = (adds ? weight[i] : none) + (has_weight ? ones(value) : none);
        distance[i] = (adds ? distance[i] : none) + ones(value ^ old[i]);
        old[i] = value;
    }
    batch->has_sample = 1;
}

/* --- Instructions --- */

static inline void set_flags(struct batch *batch, int i, word x, word y, word sum, word carries)
{
    batch->r[CARRY][i] = carries >> (BITS - 1);
    batch->r[NONZERO][i] = batch->r[NEGATIVE][i] = sum;
    batch->r[OVERFLOW][i] = carries ^ x ^ y ^ sum;
    if (BITS == 8)
        batch->r[HALF_CARRY][i] = x ^ y ^ sum;
}

/* A step that gives a value and does nothing else, but for setting the flags if it has a mode. */
static inline void compute(struct batch *batch, const struct step *s, word *out)
{
    const word *a = batch->r[s->a], *b = batch->r[s->b], *c = batch->r[s->c];
    word *high = batch->r[HIGH];
    const uint32_t k = s->k;

    switch (s->kind) {
    case CONSTANT: EACH_LANE out[i] = (word)k; break;
    case MOVE: EACH_LANE out[i] = a[i]; break;
    case AND: EACH_LANE out[i] = a[i] & b[i]; break;
    case OR: EACH_LANE out[i] = a[i] | b[i]; break;
    case XOR: EACH_LANE out[i] = a[i] ^ b[i]; break;
    case MULTIPLY: EACH_LANE out[i] = a[i] * b[i]; break;
    case DIVIDE: EACH_LANE out[i] = b[i] ? a[i] / b[i] : 0; break;
    case BELOW: EACH_LANE out[i] = a[i] < b[i]; break;
    case LEADING_ZEROS: EACH_LANE out[i] = a[i] ? __builtin_clz(a[i]) : BITS; break;
    case ADD:
        if (s->mode)
            EACH_LANE {
                const word x = a[i], y = b[i], sum = x + y + c[i];

                set_flags(batch, i, x, y, out[i] = sum, (x & y) | ((x | y) & ~sum));
            }
        else
            EACH_LANE out[i] = a[i] + b[i] + c[i];
        break;
    case SUBTRACT: /* Here CARRY is a borrow. */
        if (s->mode)
            EACH_LANE {
                const word x = a[i], y = b[i], rest = x - y - c[i];

                set_flags(batch, i, x, y, out[i] = rest, (~x & y) | ((~x | y) & rest));
            }
        else
            EACH_LANE out[i] = a[i] - b[i] - c[i];
        break;
    case ADD_TO_PAIR: /* (b, a) + k */
        EACH_LANE {
            const word low = a[i] + (word)k;

            high[i] = b[i] + (word)(k >> 8) + (low < a[i]);
            out[i] = low;
        }
        break;
    case PRODUCT: /* a b + c + the register k */
        EACH_LANE {
            const DOUBLE_WORD product = (DOUBLE_WORD)a[i] * b[i] + c[i] + batch->r[k][i];

            high[i] = (word)(product >> BITS);
            out[i] = (word)product;
        }
        break;
    case LEFT: /* A shift is by k, or with a mode by b, which may exceed the width. */
        if (s->mode)
            EACH_LANE out[i] = b[i] < BITS ? a[i] << b[i] : 0;
        else
            EACH_LANE out[i] = a[i] << k % BITS;
        break;
    case RIGHT:
        if (s->mode)
            EACH_LANE out[i] = b[i] < BITS ? a[i] >> b[i] : 0;
        else
            EACH_LANE out[i] = a[i] >> k % BITS;
        break;
    case SIGNED_RIGHT:
        EACH_LANE {
            const word sign = -(a[i] >> (BITS - 1)), n = s->mode ? b[i] : (word)k;

            out[i] = sign ^ (word)(a[i] ^ sign) >> (n < BITS ? n : BITS - 1);
        }
        break;
    }
}

/* How many lanes are not zero. */
static inline int count_true(const word *x)
{
    int count = 0;

    for (int i = 0; i < LANES; i++)
        count += x[i] != 0;
    return count;
}

/* Undoes a conditional instruction in the lanes whose condition failed. */
static void unmask(struct batch *batch)
{
    const word *mask = batch->mask;

    for (int n = 0; n < TEMPORARIES; n++)
        EACH_LANE batch->r[n][i] = mask[i] ? batch->r[n][i] : batch->saved[n][i];
    EACH_LANE {
        batch->weight[i] = mask[i] ? batch->weight[i] : 0;
        batch->distance[i] = mask[i] ? batch->distance[i] : 0;
    }
    batch->is_masked = 0;
}

static inline enum ending run_instruction(struct batch *batch, const struct step *s)
{
    uint32_t target = 1; /* No instruction has an odd address. */
    int count;

    batch->has_sample = 0;
    for (; s->kind != END; s++) {
        const word *a = batch->r[s->a];
        word *result = batch->result;

        switch (s->kind) {
        case PAUSE:
            if ((batch->is_paused ^= 1))
                return PAUSED;
            break;
        case ONLY_IF:
            if (!(count = count_true(a))) {
                while (s[1].kind != END)
                    s++;
            } else if (count < LANES) {
                memcpy(batch->mask, a, sizeof(lanes));
                memcpy(batch->saved, batch->r, sizeof batch->saved);
                batch->is_masked = 1;
            }
            break;
        case JUMP: /* Here the mode is the number of bytes in a unit of the address. */
            if (batch->is_masked || !has_one_address(batch, s))
                return DIVERGED;
            target = (address_in(batch, s, 0) * s->mode + s->k) & ~1u;
            break;
        case BRANCH: /* It is taken if the truth of `a` is the mode. */
            if ((count = count_true(a)) % LANES)
                return DIVERGED;
            if ((count != 0) == s->mode)
                target = s->k;
            break;
        case SIGNS:
            EACH_LANE batch->r[NONZERO][i] = batch->r[NEGATIVE][i] = a[i];
            break;
        case STORE:
            memcpy(result, batch->r[s->to], sizeof(lanes));
            if (!access_memory(batch, s, result, 1))
                return BAD_ACCESS;
            drive(batch, batch->r[BUS], result, 1);
            break;
        case LOAD:
            if (!access_memory(batch, s, result, 0))
                return BAD_ACCESS;
            drive(batch, batch->r[BUS], result, 0);
            if (s->to < ZERO)
                drive(batch, batch->r[s->to], result, 1);
            else
                memcpy(batch->r[s->to], result, sizeof(lanes));
            break;
        default:
            if (s->kind != MOVE || s->to >= ZERO)
                compute(batch, s, s->to < ZERO ? result : batch->r[s->to]);
            if (s->to < ZERO)
                drive(batch, batch->r[s->to], s->kind == MOVE ? a : result, 1);
        }
    }
    if (batch->is_masked)
        unmask(batch);
    batch->pc = target == 1 ? s->k : target;
    return COUNTED;
}

/* Runs until `end` instructions have run in all. Entry 0 of each array is for instruction `start`.
 *
 * `path` has each one's address: it is filled in if `is_pilot`, and otherwise must be followed.
 * `sums` gains the sum and the sum of squares of the weights, and then those of the distances.
 * `samples` takes each lane's weight and distance. Either may be NULL.
 */
enum ending batch_run(struct batch *batch, uint64_t start, uint64_t end, uint32_t *path, int is_pilot,
                      double (*sums)[2][2], lanes (*samples)[2])
{
    for (; batch->count < end; batch->count++) {
        const uint64_t n = batch->count - start;
        const uint32_t slot = batch->pc / 2 % SLOTS;
        enum ending ending;

        if (is_pilot)
            path[n] = batch->pc;
        else if (path[n] != batch->pc)
            return batch->count--, DIVERGED; /* The instruction before this one chose the way. */
        if (batch->program->slots[slot].pc != batch->pc || !batch->program->slots[slot].steps)
            return UNTRANSLATED;
        if ((ending = run_instruction(batch, batch->program->slots[slot].steps)) != COUNTED)
            return batch->is_out_of_memory ? NO_MEMORY : ending;
        if (sums && batch->has_sample) {
            add_sums(sums[n][0], batch->weight);
            add_sums(sums[n][1], batch->distance);
        }
        if (samples && batch->has_sample) {
            memcpy(samples[n][0], batch->weight, sizeof(lanes));
            memcpy(samples[n][1], batch->distance, sizeof(lanes));
        }
    }
    return COUNTED;
}
