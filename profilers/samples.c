#include "profilers/samples.h"

void emi_samples_put(struct samples *samples, struct sample sample)
{
    const uint32_t slot = samples->next++ % SAMPLE_SLOTS;
    const uint64_t bit = UINT64_C(1) << slot % 64;
    if (atomic_fetch_or(&samples->claimed[slot / 64], bit) & bit) {
        samples->lost++;
    } else {
        samples->slots[slot] = sample;
        samples->full[slot / 64] |= bit;
    }
    samples->has_news = true;
}

uint64_t emi_samples_take(struct samples *samples,
                          void (*take)(void *context, struct sample sample), void *context)
{
    if (!samples->has_news)
        return 0;
    samples->has_news = false;
    for (size_t word = 0; word < SAMPLE_WORDS; word++) {
        const uint64_t full = samples->full[word];
        if (!full)
            continue;
        for (uint64_t left = full; left; left &= left - 1)
            take(context, samples->slots[word * 64 + (size_t)__builtin_ctzll(left)]);
        samples->full[word] &= ~full;
        samples->claimed[word] &= ~full;
    }
    return atomic_exchange(&samples->lost, 0);
}
