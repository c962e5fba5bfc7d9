/* The one place where the library races on purpose. Running code adds to the counters while these
 * loops read them with plain, vector loads. That is harmless: an aligned 64-bit lane is never torn,
 * a stale count is seen at the next tick, and the caller reads each hit again atomically.
 *
 * There is no branch, so a scan costs the same however many counters have reached the threshold. */
#include "profilers/scan.h"

#define RACY __attribute__((no_sanitize("thread")))

RACY void emi_scan_portable(const em_counter *counters, size_t groups, uint64_t threshold,
                            uint64_t *sums)
{
    const uint64_t below = threshold - 1;
    for (size_t g = 0; g < groups; g++, counters += GROUP) {
        uint64_t sum = 0;
        for (size_t i = 0; i < GROUP; i++)
            sum += counters[i] & -((below - counters[i]) >> 63);
        sums[g] += sum;
    }
}

#ifdef __x86_64__
#include <immintrin.h>

enum {
    LANES = 4,
    VECTORS = GROUP / LANES
};

RACY __attribute__((target("avx2"))) static void
scan_avx2(const em_counter *counters, size_t groups, uint64_t threshold, uint64_t *sums)
{
    const __m256i below = _mm256_set1_epi64x((int64_t)(threshold - 1));
    const __m256i *vectors = (const void *)counters;
    for (size_t g = 0; g < groups; g++, vectors += VECTORS) {
        __m256i sum = _mm256_setzero_si256();
#pragma GCC unroll 16
        for (size_t i = 0; i < VECTORS; i++)
            sum = _mm256_add_epi64(
                sum, _mm256_and_si256(vectors[i], _mm256_cmpgt_epi64(vectors[i], below)));
        const __m128i half =
            _mm_add_epi64(_mm256_castsi256_si128(sum), _mm256_extracti128_si256(sum, 1));
        sums[g] += (uint64_t)_mm_cvtsi128_si64(_mm_add_epi64(half, _mm_unpackhi_epi64(half, half)));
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
