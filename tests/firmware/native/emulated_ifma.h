/* Put before the back end's sources, this gives a CPU with AVX2 the three AVX-512 instructions that
 * the ifma path uses, lane by lane as Intel's manual defines them. The path is not changed. */
#include <immintrin.h>
#include <stdint.h>
#include <stdlib.h>

#define EMULATED static __attribute__((noinline, target("avx2")))

static uint64_t emulated_fault;

/* It runs before the back end chooses its path. */
__attribute__((constructor(101))) static void plant_fault(void)
{
    emulated_fault = getenv("FAULTY_IFMA") != NULL;
}

EMULATED __m256i emulated_madd52(__m256i a, __m256i b, __m256i c, int shift)
{
    const uint64_t mask = (UINT64_C(1) << 52) - 1;
    for (int i = 0; i < 4; i++) {
        __extension__ unsigned __int128 product = (unsigned __int128)(b[i] & mask) * (c[i] & mask);
        a[i] = (long long)((uint64_t)a[i] + (((uint64_t)(product >> shift) & mask) | emulated_fault));
    }
    return a;
}

EMULATED __m256i emulated_mask_sub(__m256i kept, int mask, __m256i a, __m256i b)
{
    for (int i = 0; i < 4; i++)
        kept[i] = mask >> i & 1 ? (long long)((uint64_t)a[i] - (uint64_t)b[i]) : kept[i];
    return kept;
}

#define _mm256_madd52lo_epu64(a, b, c) emulated_madd52(a, b, c, 0)
#define _mm256_madd52hi_epu64(a, b, c) emulated_madd52(a, b, c, 52)
#define _mm256_mask_sub_epi64(kept, mask, a, b) emulated_mask_sub(kept, mask, a, b)
#define MK_EMULATED_IFMA
#define target(features) target("avx2,bmi,bmi2")
