/* The one place where the library races on purpose. Running code adds to the counters while these
 * loops read them with plain, vector loads. That is harmless: an aligned 64-bit lane is never torn,
 * a stale count is seen at the next tick, and the caller reads each hit again atomically.
 *
 * A count has reached the threshold when (threshold - 1 - count) has its top bit set, so a group
 * with no hit costs one subtraction and one OR for each vector. */
#include "profilers/scan.h"

#define RACY __attribute__((no_sanitize("thread")))

RACY void emi_scan_portable(const em_counter *counters, size_t groups, uint64_t threshold,
                            uint64_t *reached)
{
    const uint64_t below = threshold - 1;
    for (size_t g = 0; g < groups; g++, counters += GROUP) {
        uint64_t any = 0;
        for (size_t i = 0; i < GROUP; i++)
            any |= below - counters[i];
        uint64_t bits = 0;
        for (size_t i = 0; any >> 63 && i < GROUP; i++)
            bits |= (below - counters[i]) >> 63 << i;
        reached[g] = bits;
    }
}

#ifdef __x86_64__
#include <immintrin.h>

enum {
    LANES = 4,
    VECTORS = GROUP / LANES
};

RACY __attribute__((target("avx2"))) static void
scan_avx2(const em_counter *counters, size_t groups, uint64_t threshold, uint64_t *reached)
{
    const __m256i below = _mm256_set1_epi64x((int64_t)(threshold - 1));
    const __m256i *vectors = (const void *)counters;
    for (size_t g = 0; g < groups; g++, vectors += VECTORS) {
        __m256i any = _mm256_setzero_si256();
#pragma GCC unroll 16
        for (size_t i = 0; i < VECTORS; i++)
            any = _mm256_or_si256(any, _mm256_sub_epi64(below, vectors[i]));
        const bool has_hit = _mm256_movemask_pd(_mm256_castsi256_pd(any)) != 0;
        uint64_t bits = 0;
        for (size_t i = 0; has_hit && i < VECTORS; i++) {
            const __m256d signs = _mm256_castsi256_pd(_mm256_sub_epi64(below, vectors[i]));
            bits |= (uint64_t)_mm256_movemask_pd(signs) << i * LANES;
        }
        reached[g] = bits;
    }
}
#endif

scan_function *emi_scan_choose(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return scan_avx2;
#endif
    return emi_scan_portable;
}
