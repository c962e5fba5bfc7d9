/* The threshold policy: a method is hot when a count reaches a number from the configuration, and
 * then goes to the next step. */
#include "em/policy/policy.h"
#include "port/number.h"

#include <string.h>

/* A method that was hot in the saved profile, but too early to compile, comes back at this part of
 * the usual thresholds. */
enum {
    EAGER_DIVISOR = 16
};

static uint64_t for_eager(uint64_t threshold)
{
    return threshold >= NEVER ? NEVER : (threshold - 1) / EAGER_DIVISOR + 1;
}

static struct thresholds filter(const struct policy *policy,
                                const struct collector_config *collector)
{
    const struct thresholds usual = {collector->entry_threshold, collector->backedge_threshold};
    return policy->has_eager_methods
               ? (struct thresholds){for_eager(usual.entry), for_eager(usual.backedge)}
               : usual;
}

static uint64_t load_of(const struct policy *policy, const struct candidate *method)
{
    const uint64_t factor = policy->config->policy.load_factor;
    return factor ? 1 + method->queue_length / factor : 1;
}

static uint64_t adjust(uint64_t threshold, uint64_t load, const struct candidate *method,
                       const struct evidence *evidence)
{
    threshold = multiply_capped(threshold, load);
    if (threshold >= NEVER || is_replaced(method, evidence))
        return smaller(threshold, NEVER);
    if (evidence->is_repeat)
        return smaller(multiply_capped(threshold, UINT64_C(1) << method->back_off), NEVER);
    return method->is_eager ? for_eager(threshold) : threshold;
}

static struct thresholds thresholds_at(uint64_t load, const struct candidate *method,
                                       const struct evidence *evidence)
{
    const struct collector_config *collector = evidence->collector;
    return (struct thresholds){is_replaced(method, evidence)
                                   ? UINT64_MAX
                                   : adjust(collector->entry_threshold, load, method, evidence),
                               adjust(collector->backedge_threshold, load, method, evidence)};
}

static struct verdict judge(const struct policy *policy, const struct candidate *method,
                            const struct evidence *evidence)
{
    const struct thresholds now = thresholds_at(load_of(policy, method), method, evidence);
    const struct thresholds least = thresholds_at(1, method, evidence);
    const bool is_looping = evidence->top_backedge >= now.backedge;
    const bool has_long_calls =
        evidence->top_backedge / (evidence->entries + 1) >= evidence->collector->long_loop;
    return (struct verdict){
        .is_hot = is_looping || evidence->entries >= now.entry,
        .has_hot_loop = is_looping && (has_long_calls || evidence->level < method->level),
        .more_counts = smaller(subtract_capped(least.entry, evidence->entries),
                               subtract_capped(least.backedge, evidence->top_backedge))};
}

static void explain(const struct policy *policy, const struct candidate *method,
                    const struct evidence *evidence, struct text *text)
{
    const uint64_t load = load_of(policy, method);
    const struct thresholds thresholds = thresholds_at(load, method, evidence);
    if (thresholds.entry >= NEVER && thresholds.backedge >= NEVER) {
        emi_say(text, "%s entries, and %s has no thresholds", emi_grouped(evidence->entries).text,
                evidence->collector->name);
        return;
    }
    if (thresholds.entry < NEVER)
        emi_say(text, "%s of %s entries", emi_grouped(evidence->entries).text,
                emi_grouped(thresholds.entry).text);
    if (thresholds.backedge < NEVER && (evidence->top_backedge > 0 || thresholds.entry >= NEVER))
        emi_say(text, "%s%s of %s loop iterations", thresholds.entry < NEVER ? " and " : "",
                emi_grouped(evidence->top_backedge).text, emi_grouped(thresholds.backedge).text);
    emi_say(text, judge(policy, method, evidence).is_hot ? ", which no scan has taken up yet"
                                                         : ", below the threshold");
    if (load > 1)
        emi_say(text, " (raised for a queue of %u)", method->queue_length);
}

static void justify(const struct policy *policy, const struct candidate *method,
                    const struct evidence *evidence, struct text *text)
{
    emi_say(text, evidence->top_backedge >=
                          thresholds_at(load_of(policy, method), method, evidence).backedge
                      ? "a loop reached the backedge threshold"
                      : "its calls reached the entry threshold");
}

/* Rates compare only within a level: later code counts faster because it is faster. A saved run has
 * many methods that were only warm. Each is cheap, but together they would keep the hottest from
 * the last step, so they go last. */
static struct priority rank(const struct policy *policy, const struct candidate *method,
                            const struct request *request, double rate)
{
    (void)policy;
    const bool can_wait = request->reason == EM_JOB_PRELOADED && !method->is_eager &&
                          request->level < method->last_level;
    return (struct priority){RANK_FIRST + (can_wait ? MAX_LEVELS : 0U) + method->level, rate};
}

static bool crossed_at(const em_config *config, const struct step_config *step,
                       const em_method_record *saved, uint64_t runs)
{
    for (uint32_t i = 0; i < config->collector_count; i++) {
        const struct collector_config *collector = &config->collectors[i];
        if (step->fills >> i & 1 && kind_can_be_hot(collector->kind) &&
            (saved->calls / runs >= collector->entry_threshold ||
             saved->top_backedge / runs >= collector->backedge_threshold))
            return true;
    }
    return false;
}

/* The level of the step whose code a saved record ran, if its edges are there for that step to
 * read; else NO_LEVEL. */
static uint32_t saved_level(const struct candidate *method, const em_method_record *saved)
{
    const bool has_counts = saved->step && saved->calls > 0 && saved->block_count > 0;
    for (uint32_t level = method->level + 1; has_counts && level <= method->last_level; level++) {
        if (strcmp(saved->step, method->steps[level].name) == 0)
            return level;
    }
    return NO_LEVEL;
}

/* As far as its saved counts would take it, or to the step that it had, if that is further. A
 * record adds up runs and loaders, so it is the mean of its copies that must cross a threshold. The
 * sum serves only for the step that it did reach: a copy that starts warm counts little. */
static struct head_start preload(const struct policy *policy, const struct candidate *method,
                                 const em_method_record *saved)
{
    uint32_t level = method->level;
    for (; level < method->last_level; level++) {
        const bool got_there = saved->step && !strcmp(saved->step, method->steps[level + 1].name);
        const uint64_t runs = got_there ? 1 : larger(saved->copies, 1);
        if (!crossed_at(policy->config, &method->steps[level], saved, runs))
            break;
    }
    level = (uint32_t)larger(level, saved_level(method, saved));
    return (struct head_start){
        .level = level > method->level ? level : NO_LEVEL,
        .rate = (double)larger(saved->opcodes, add_capped(saved->calls, saved->top_backedge))};
}

const struct policy_ops emi_threshold_policy = {filter, judge, explain, justify, rank, preload};
