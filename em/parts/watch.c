#include "em/parts/watch.h"

#include "port/number.h"

struct watch *emi_watch_find(struct watch *watches, const em_profile *profile)
{
    while (watches && watches->profile != profile)
        watches = watches->next;
    return watches;
}

struct watch *emi_watch_get(struct watch **watches, const em_profile *profile)
{
    struct watch *watch = emi_watch_find(*watches, profile);
    if (watch)
        return watch;
    watch = emi_arena_take(&profile->method->loader->arena,
                           sizeof *watch + (1U + profile->backedge_count) * sizeof(uint64_t));
    if (!watch)
        return NULL;
    *watch = (struct watch){*watches, profile, INTEREST_NONE, 0};
    *watches = watch;
    emi_profile_arm(profile, false);
    return watch;
}

void emi_watch_set(struct watch *watch, enum interest interest, uint64_t sampled)
{
    const em_profile *profile = watch->profile;
    if (interest == watch->interest)
        return;
    watch->interest = interest;
    watch->sampled = sampled;
    for (uint32_t i = 0; i <= profile->backedge_count; i++)
        watch->bases[i] = emi_profile_count(profile, i);
    emi_profile_arm(profile, interest != INTEREST_NONE);
    emi_cell_arm(profile_cell(profile), 0, 1, interest == INTEREST_ALL);
}

static uint64_t count_since(const em_profile *profile, struct watch *watch, uint32_t counter)
{
    const uint64_t count = emi_profile_count(profile, counter);
    if (!watch)
        return count;
    /* The collector was reset, or a racing thread stored an older count. */
    watch->bases[counter] = smaller(watch->bases[counter], count);
    return count - watch->bases[counter];
}

void emi_watch_read(struct watch *watch, const em_profile *profile, uint64_t sampled,
                    struct evidence *evidence)
{
    evidence->is_repeat = watch != NULL;
    evidence->sampled = sampled - (watch ? watch->sampled : 0);
    evidence->counts = evidence->entries = count_since(profile, watch, 0);
    evidence->top_backedge = 0;
    evidence->backedge = EM_NO_KEY;
    for (uint32_t i = 0; i < profile->backedge_count; i++) {
        const uint64_t count = count_since(profile, watch, 1 + i);
        evidence->counts = add_capped(evidence->counts, count);
        if (count > evidence->top_backedge) {
            evidence->top_backedge = count;
            evidence->backedge = profile_key(profile, i);
        }
    }
}
