/* The cost-benefit policy. A method is taken to run as long again as it has so far, and goes to the
 * step that would then save the most beyond the price of its compile.
 *
 * If the program waits for compiles, this is the rule for renting or buying skis: with true
 * estimates, never worse than twice the best choice in hindsight. */
#include "em/policy/estimates.h"
#include "em/policy/policy.h"
#include "port/number.h"

#include <string.h>

enum {
    /* A method's counts may each take this many times the mean before the scan is late for it. */
    FILTER_MARGIN = 16,
    LARGE_METHOD = 256, /* bytes */
    FIRST_SPEED = 1000, /* of a chain's first step, in thousandths */
    /* A frame is worth a way into new code if a call lasts this part of the compile's time. */
    LOOP_DIVISOR = 16,
    /* Estimates move, so a method is looked at again once its counts have grown by this part. */
    REVIEW_DIVISOR = 4,
    /* A method in a step that only profiles has met the bar once, and needs this part again. */
    PROFILING_DIVISOR = 4,
    /* A step that seems to gain nothing is still tried after this many times its cost, since only
     * that can correct the estimate. */
    TRIAL_FACTOR = 1000
};

/* One step, weighed for one method. */
struct option {
    uint32_t level; /* NO_LEVEL if there is none */
    uint32_t next;  /* that, or a step that profiles on the way there */
    double time;    /* so far */
    double saving;
    double cost;
    double bar; /* the saving at which it pays */
};

/* A method's own time is not all that its compile can save, for that may inline its callees too.
 * So while the allowance lies unspent the bar sinks, and the methods nearest to it go first. */
static double bar_of(const struct policy *policy, double cost, uint32_t queue_length)
{
    const double loss = cost * emi_estimate_price(policy->estimates, queue_length);
    return loss / (1 + emi_estimate_unspent(policy->estimates) / loss);
}

/* The part of the time at one level that another would save. */
static double gain_of(const struct policy *policy, const struct step_config *steps, uint32_t from,
                      uint32_t to)
{
    const double gain = 1 - emi_estimate_speed(policy->estimates, steps, from) /
                                emi_estimate_speed(policy->estimates, steps, to);
    return gain > 1.0 / TRIAL_FACTOR ? gain : 1.0 / TRIAL_FACTOR;
}

static double count_time_of(const struct policy *policy, const struct candidate *method,
                            uint32_t level)
{
    return emi_estimate_count_time(policy->estimates, method->steps, level, method->bytecode_size);
}

static struct option weigh(const struct policy *policy, const struct candidate *method,
                           uint32_t from, uint32_t to, double time)
{
    const double cost =
        emi_estimate_cost(policy->estimates, &method->steps[to], method->bytecode_size);
    return (struct option){to,   to,
                           time, time * gain_of(policy, method->steps, from, to),
                           cost, bar_of(policy, cost, method->queue_length)};
}

/* Of those that pay, the one that pays most; else the one that will pay first. */
static bool is_better(const struct option *a, const struct option *b)
{
    if (a->saving >= a->bar || b->saving >= b->bar)
        return a->saving - a->bar > b->saving - b->bar;
    return a->saving * b->bar > b->saving * a->bar;
}

/* A step that is slower than the one below is there only to profile for a later one. */
static bool only_profiles(const struct step_config *step)
{
    return step->level > 0 && step->speed > 0 &&
           step->speed < (step->level == 1 ? FIRST_SPEED : step[-1].speed);
}

static bool is_on_its_way(const struct candidate *method)
{
    return method->was_hot && only_profiles(&method->steps[method->level]);
}

/* It never passes over a step whose profile a later one reads, unless that is at hand. If that step
 * only profiles, the method goes there once the later one would pay. */
static struct option choose(const struct policy *policy, const struct candidate *method,
                            double time, double bar_factor, bool has_profiles)
{
    const struct step_config *now = &method->steps[method->level];
    struct option best = {NO_LEVEL, NO_LEVEL, time, 0, 0, 0};
    uint32_t passed_over = 0;
    uint32_t by_way_of = NO_LEVEL;
    for (uint64_t left = method->open_levels; left; left &= left - 1) {
        const struct step_config *step = &method->steps[lowest_level(left)];
        if (only_profiles(step)) {
            by_way_of = step->level;
            continue;
        }
        struct option option = weigh(policy, method, method->level, step->level, time);
        option.bar *= bar_factor;
        if (by_way_of != NO_LEVEL && !has_profiles && !(step->uses & now->fills))
            option.next = by_way_of;
        if (!(step->uses & passed_over) && (best.level == NO_LEVEL || is_better(&option, &best)))
            best = option;
        passed_over |= has_profiles ? 0 : step->fills;
    }
    return best;
}

static struct option best_option(const struct policy *policy, const struct candidate *method,
                                 const struct evidence *evidence)
{
    if (evidence->level > method->level)
        return (struct option){0};
    const bool is_old_code = evidence->level < method->level;
    const struct run run = {evidence->level, method->bytecode_size,
                            evidence->counts - (is_old_code ? evidence->entries : 0),
                            evidence->sampled};
    const double time = emi_estimate_time(policy->estimates, method->steps, run);
    if (is_old_code)
        return evidence->loop_level == NO_LEVEL || evidence->top_backedge == 0
                   ? (struct option){0}
                   : weigh(policy, method, evidence->level, evidence->loop_level, time);
    const double back_off = (double)(UINT64_C(1) << method->back_off);
    const double divisor = method->is_eager        ? EAGER_DIVISOR
                           : is_on_its_way(method) ? PROFILING_DIVISOR
                                                   : 1;
    return choose(policy, method, time, back_off / divisor, false);
}

static uint64_t to_count(double value)
{
    return value < 1 ? 1 : value < (double)NEVER / 2 ? (uint64_t)value : NEVER / 2;
}

static struct thresholds filter(const struct policy *policy,
                                const struct collector_config *collector)
{
    const em_config *config = policy->config;
    const uint32_t bit = 1U << (collector - config->collectors);
    uint64_t least = NEVER;
    for (const struct step_config *step = config->steps; step < config->steps + config->step_count;
         step++) {
        if (!(step->fills & bit))
            continue;
        const struct step_config *steps = step - step->level;
        const double count_time =
            emi_estimate_count_time(policy->estimates, steps, step->level, LARGE_METHOD);
        for (uint32_t i = step->level + 1; i < config->chains[step->chain].step_count; i++) {
            const double bar =
                bar_of(policy, emi_estimate_cost(policy->estimates, &steps[i], 0), 0);
            if (!only_profiles(&steps[i]))
                least = smaller(least, to_count(bar / count_time / FILTER_MARGIN));
        }
    }
    /* A power of two seldom changes, and each change has the scan look at every profile again. */
    least = least < NEVER ? level_bit(63U - (uint32_t)__builtin_clzll(least)) : NEVER;
    return (struct thresholds){least, least};
}

static struct verdict judge(const struct policy *policy, const struct candidate *method,
                            const struct evidence *evidence)
{
    const struct option option = best_option(policy, method, evidence);
    const double counts = (double)evidence->counts;
    if (option.level == NO_LEVEL)
        return (struct verdict){.more_counts = to_count(counts)};
    if (option.saving < option.bar) {
        const double missing = option.saving > 0 ? counts * (option.bar / option.saving - 1) : 0;
        const double further = missing > counts ? missing : counts;
        return (struct verdict){.more_counts =
                                    smaller(to_count(missing), to_count(further / REVIEW_DIVISOR))};
    }
    const bool has_long_calls =
        evidence->top_backedge > evidence->entries &&
        option.time * LOOP_DIVISOR >= option.bar * (double)evidence->entries;
    /* The figures are those of the step that was weighed, and say nothing of one on the way. */
    const bool is_direct = option.next == option.level;
    return (struct verdict){.is_hot = true,
                            .has_hot_loop = evidence->level < method->level || has_long_calls,
                            .level = option.next,
                            .cost = is_direct ? to_count(option.cost) : 0,
                            .saving = is_direct ? to_count(option.saving) : 0};
}

static const char *reason_for_bar(const struct policy *policy, const struct candidate *method,
                                  const struct option *option)
{
    if (option->bar > option->cost)
        return "after a setback";
    if (method->is_eager)
        return "as it was hot in the saved profile";
    if (is_on_its_way(method))
        return "as it is being profiled for that";
    /* Of the two discounts, the greater is named. */
    const double price = emi_estimate_price(policy->estimates, method->queue_length);
    return bar_of(policy, option->cost, method->queue_length) < option->cost * price * price
               ? "as little has been compiled lately"
               : "on a spare core";
}

static void justify(const struct policy *policy, const struct candidate *method,
                    const struct evidence *evidence, struct text *text)
{
    const struct option option = best_option(policy, method, evidence);
    emi_say(text, "ran %s so far", emi_duration(option.time).text);
    if (option.level == NO_LEVEL) {
        emi_say(text, "; no step comes next");
        return;
    }
    emi_say(text, "; %s would cost about %s", method->steps[option.level].name,
            emi_duration(option.cost).text);
    if (option.bar < 0.9 * option.cost || option.bar > 1.1 * option.cost)
        emi_say(text, " (counted as %s, %s)", emi_duration(option.bar).text,
                reason_for_bar(policy, method, &option));
    emi_say(text, " and save about %s", emi_duration(option.saving).text);
    if (option.next != option.level)
        emi_say(text, ", by way of %s", method->steps[option.next].name);
}

static void explain(const struct policy *policy, const struct candidate *method,
                    const struct evidence *evidence, struct text *text)
{
    justify(policy, method, evidence, text);
    if (judge(policy, method, evidence).is_hot)
        emi_say(text, ", which no scan has taken up yet");
}

static bool is_short(const struct policy *policy, const struct candidate *method, uint32_t level)
{
    return emi_estimate_cost(policy->estimates, &method->steps[level], method->bytecode_size) <
           (double)policy->config->policy.short_compile;
}

/* By what it would save in a second, for each second of compiling. */
static struct priority rank(const struct policy *policy, const struct candidate *method,
                            const struct request *request, double rate)
{
    const uint32_t from = method->level - (request->reason == EM_JOB_OSR && method->level > 0);
    const double time = rate * count_time_of(policy, method, from);
    const struct option option = weigh(policy, method, from, request->level, time);
    return (struct priority){is_short(policy, method, request->level) ? RANK_SHORT : RANK_FIRST,
                             option.saving / option.cost};
}

/* How long a saved run of the method would have taken in the code that it has now. */
static double saved_time(const struct policy *policy, const struct candidate *method,
                         const struct saved_run *saved)
{
    const struct estimates *estimates = policy->estimates;
    const double period = (double)policy->config->policy.sample_period;
    const double copies = (double)larger(saved->copies, 1);
    double sampled = 0;
    for (const em_named_count *time = saved->times; time < saved->times + saved->time_count;
         time++) {
        for (uint32_t level = 0; level <= method->last_level; level++) {
            /* A step's one sample may be chance. */
            if (strcmp(time->name, method->steps[level].name) == 0 && (double)time->count > period)
                sampled += ((double)time->count - period) *
                           emi_estimate_speed(estimates, method->steps, level);
        }
    }
    sampled /= emi_estimate_speed(estimates, method->steps, method->level);
    const double counted = (double)add_capped(saved->calls, saved->top_backedge) *
                           count_time_of(policy, method, method->level);
    return (sampled > counted ? sampled : counted) / copies;
}

/* The best choice in hindsight. Without samples, the counts may have stopped long before the run
 * did, so it also goes at least as far as it did then. */
static struct head_start preload(const struct policy *policy, const struct candidate *method,
                                 const struct saved_run *saved)
{
    const double time = saved_time(policy, method, saved);
    const bool has_profiles =
        saved->calls > 0 && (saved->has_block_counts || saved->has_edge_counts);
    const struct option option = choose(policy, method, time, 1, has_profiles);
    uint32_t level = option.saving >= option.bar ? option.next : NO_LEVEL;
    if (!emi_estimates_saved_times(policy->estimates))
        level = (uint32_t)larger(level, emi_saved_level(method, saved));
    /* A method must not wait for a long compile in its first code, if a short one is on the way. */
    const bool stops = level > method->level + 1 && method->open_levels & level_bit(level - 1) &&
                       !is_short(policy, method, level) && is_short(policy, method, level - 1);
    return (struct head_start){level - stops, time / count_time_of(policy, method, method->level),
                               stops};
}

const struct policy_ops emi_cost_benefit_policy = {filter, judge, explain, justify, rank, preload};
