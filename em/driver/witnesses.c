#include "em/driver/witnesses.h"

enum {
    /* A smaller method is soon inlined, and its counts then say nothing. */
    LEAST_SIZE = 40,
    LEAST_COUNTS = 100 /* in a window */
};

/* Windows for the price are many, so few witnesses are read for them. */
static const uint32_t heard[SERIES] = {[SERIES_PRICE] = WITNESSES / 8, [SERIES_GAIN] = WITNESSES};

void emi_witness_offer(const struct method *method)
{
    struct witness *witnesses = manager_of(method)->witnesses;
    const uint64_t hash = (uintptr_t)method->stored.handle * UINT64_C(0x9E3779B97F4A7C15) >> 32;
    if (witnesses && method->bytecode_size >= LEAST_SIZE && !witnesses[hash % WITNESSES].handle)
        witnesses[hash % WITNESSES] = (struct witness){.handle = method->stored.handle};
}

/* 0 for a method that has gone, or whose code no longer counts. */
static uint64_t counts_of(em_manager *em, const struct witness *witness)
{
    struct method *method = NULL;
    if (find_running(em, witness->handle, &method, NULL) != EM_OK)
        return 0;
    const struct machine machine = emi_method_machine(method);
    const em_profile *profile = emi_method_trigger(method, machine_level(&machine));
    const em_collector *collector = profile ? profile_collector(profile) : NULL;
    return collector && counts_are_whole(collector) ? emi_method_counts_below(method, MAX_LEVELS)
                                                    : 0;
}

static void hear(em_manager *em, enum series series, uint64_t now)
{
    float ratios[WITNESSES];
    uint32_t count = 0;
    for (struct witness *witness = em->witnesses; witness < em->witnesses + heard[series];
         witness++) {
        if (!witness->handle)
            continue;
        const uint64_t counts = counts_of(em, witness);
        const uint64_t began = witness->counts[series];
        const uint64_t gained = began ? subtract_capped(counts, began) : 0;
        if (gained > 0 && witness->gained[series] >= LEAST_COUNTS)
            ratios[count++] = (float)gained / (float)witness->gained[series];
        witness->counts[series] = counts;
        witness->gained[series] = gained;
        if (counts == 0 || (series == SERIES_GAIN && began && gained < LEAST_COUNTS))
            witness->handle = NULL;
    }
    emi_pace_end_window(em->policy.estimates, series, now, ratios, count);
}

void emi_witnesses_hear(em_manager *em, uint64_t now)
{
    if (!em->witnesses)
        return;
    /* A long compile spans several windows, so it is noted as it goes. */
    if (!list_is_empty(&em->jobs) && em->drainers == 0)
        pace_add_compiling(em->policy.estimates, subtract_capped(now, em->heard_at));
    em->heard_at = now;
    for (enum series series = 0; series < SERIES; series++) {
        if (emi_pace_window_is_over(em->policy.estimates, series))
            hear(em, series, now);
    }
}
