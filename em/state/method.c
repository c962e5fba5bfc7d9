#include "em/state/method.h"

#include <string.h>

enum {
    MAX_LOOP_JOBS = 16, /* a loop that the step cannot enter must not be compiled for ever */
    LONGEST_CAUSE = EM_MESSAGE_SIZE / 2
};

struct tiering *emi_tiering(struct method *method)
{
    if (method->tiering)
        return method->tiering;
    struct loader *loader = loader_of(method);
    const size_t levels = loader->em->config->longest_chain;
    struct tiering *tiering = emi_arena_take(
        &loader->stored.arena, sizeof *tiering + levels * sizeof(struct level_record));
    if (!tiering)
        return NULL;
    tiering->method = method;
    tiering->machine = machine_started(method->first_level);
    list_init(&tiering->dependencies);
    method->tiering = tiering;
    loader->has_tiering = true;
    return tiering;
}

void emi_tiering_set_cause(struct tiering *tiering, const char *cause)
{
    struct heap *heap = &manager_of(tiering->method)->store.live;
    emi_free_text(heap, tiering->cause);
    const size_t length = cause ? strnlen(cause, LONGEST_CAUSE) : 0;
    tiering->cause = cause ? emi_allocate(heap, length + 1) : NULL;
    if (tiering->cause)
        memcpy(tiering->cause, cause, length);
}

struct machine emi_method_machine(const struct method *method)
{
    return method->tiering ? method->tiering->machine : machine_started(method->first_level);
}

const struct step_config *emi_method_steps(const struct method *method)
{
    const em_config *config = manager_of(method)->config;
    return &config->steps[config->chains[method->chain].first_step];
}

uint32_t emi_method_last_level(const struct method *method)
{
    return manager_of(method)->config->chains[method->chain].step_count - 1;
}

uint32_t emi_profile_level(const em_profile *profile)
{
    const struct step_config *steps = emi_method_steps(method_of(profile));
    const uint32_t last = emi_method_last_level(method_of(profile));
    for (uint32_t level = 0; level <= last; level++) {
        if (steps[level].fills >> profile->collector & 1)
            return level;
    }
    return MAX_LEVELS;
}

const em_profile *emi_method_trigger(const struct method *method, uint32_t level)
{
    const uint32_t fills = emi_method_steps(method)[level].fills;
    const em_profile *profile = method->stored.profiles;
    while (profile && !(fills >> profile->collector & 1 && kind_can_be_hot(profile_kind(profile))))
        profile = profile->next;
    return profile;
}

uint64_t emi_method_counts_below(const struct method *method, uint32_t level)
{
    uint64_t counts = 0;
    for (uint32_t below = 0; below < level && below <= emi_method_last_level(method); below++) {
        const em_profile *profile = emi_method_trigger(method, below);
        counts = add_capped(counts, profile ? emi_profile_activity(profile) : 0);
    }
    return counts;
}

struct chain_facts emi_method_facts(const struct method *method)
{
    em_manager *em = manager_of(method);
    uint32_t counting = 0;
    for (const em_profile *profile = method->stored.profiles; profile; profile = profile->next) {
        const em_collector *collector = &em->store.collectors[profile->collector];
        if (kind_can_be_hot(collector->config->kind) && collector->counting != EM_COUNTING_DISABLED)
            counting |= 1U << profile->collector;
    }
    struct chain_facts facts = {.max_failures = (uint8_t)em->settings->max_failures,
                                .max_invalidations = (uint8_t)em->settings->max_invalidations,
                                .max_loop_jobs = MAX_LOOP_JOBS};
    const struct step_config *steps = emi_method_steps(method);
    for (uint32_t level = emi_method_last_level(method) + 1; level-- > 0;) {
        const em_step *step = step_slot(&em->steps, &steps[level])->step;
        facts.levels |= level_bit(level);
        facts.counting |= steps[level].fills & counting ? level_bit(level) : 0;
        facts.enters_loops |= step && step->osr ? level_bit(level) : 0;
        if (steps[level].only_profiles && step && step->compile && em->store.host.revert)
            facts.passing |= level_bit(level);
    }
    return facts;
}

struct candidate emi_method_candidate(const struct method *method)
{
    const struct machine machine = emi_method_machine(method);
    const uint32_t last_level = emi_method_last_level(method);
    const struct chain_facts levels = {.levels = 2 * level_bit(last_level) - 1};
    return (struct candidate){.steps = emi_method_steps(method),
                              .level = machine_level(&machine),
                              .last_level = last_level,
                              .open_levels = emi_machine_open_levels(&machine, &levels),
                              .bytecode_size = method->bytecode_size,
                              .back_off = machine.failures + machine.invalidations,
                              .is_eager = machine.is_eager,
                              .was_hot = machine.was_hot,
                              .history = method->tiering ? method->tiering->history : NULL,
                              .queue_length = backlog(manager_of(method))};
}

static void add_for_estimates(const struct tiering *tiering, struct evidence *evidence)
{
    evidence->count_time = timed_count_time(&tiering->levels[evidence->level]);
    evidence->earlier_counts = emi_method_counts_below(tiering->method, evidence->level);
    if (!tiering->horizon.sureness && !tiering->history)
        return;
    const uint64_t counts = emi_method_counts_below(tiering->method, MAX_LEVELS);
    const struct horizon horizon = emi_history_horizon(tiering->history, tiering->horizon, counts);
    evidence->sureness = horizon.sureness;
    evidence->to_horizon = larger(counts, horizon.counts) - smaller(counts, horizon.counts);
}

struct evidence emi_profile_evidence(const em_profile *profile)
{
    const struct method *method = method_of(profile);
    const struct tiering *tiering = method->tiering;
    struct evidence evidence = {.collector = profile_collector(profile)->config,
                                .level = emi_profile_level(profile)};
    if (!tiering || evidence.level == MAX_LEVELS) {
        emi_watch_read(NULL, profile, 0, &evidence);
        return evidence;
    }
    emi_watch_read(emi_watch_find(tiering->watches, profile), profile,
                   tiering->levels[evidence.level].sampled, &evidence);
    if (manager_of(method)->policy.estimates)
        add_for_estimates(tiering, &evidence);
    if (evidence.level < machine_level(&tiering->machine)) {
        const struct chain_facts facts = emi_method_facts(method);
        evidence.loop_level = emi_machine_loop_level(&tiering->machine, &facts);
    }
    return evidence;
}

bool emi_profile_is_watched(const em_profile *profile)
{
    const struct tiering *tiering = method_of(profile)->tiering;
    const struct watch *watch = tiering ? emi_watch_find(tiering->watches, profile) : NULL;
    return !watch || watch->interest != INTEREST_NONE;
}
