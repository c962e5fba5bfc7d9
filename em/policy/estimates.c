#include "em/policy/estimates.h"

#include "port/error.h"
#include "port/number.h"
#include "reports/snapshot.h"

#include <string.h>

enum sum {
    COMPILES,
    BYTES,
    BYTES_SQUARED,
    COMPILE_NS,
    BYTE_NS, /* each compile's size times its time */
    COUNTS,
    COUNTED_NS,
    COMPARED_NS, /* of methods whose first code counted too */
    FIRST_NS,    /* what the same counts would have taken in a chain's first code */
    SUMS
};

static const char *const sum_names[SUMS] = {"compiles",   "bytes",       "bytes_squared",
                                            "compile_ns", "byte_ns",     "counts",
                                            "counted_ns", "compared_ns", "first_ns"};

/* Past these the sums are scaled down, so that the estimates follow a change. */
static const double most_compiles = 256;
static const double most_time = 2e9;

/* A program that has run for longer will use better code for longer. */
static const double whole_allowance_after = 6e9;
/* Hours without a compile must not make the next thousands free. */
static const double most_unspent = 1e9;

/* What a guess weighs against measurement: in compiles, and in sample periods. */
static const double guess_compiles = 8;
static const double guess_periods = 4;

static const double first_compile_share = 0.125;

/* What a method's counts weigh against its samples, in sample periods. */
static const double counts_periods = 2;

/* Fewer samples than this may be chance. */
static const double timed_periods = 3;

/* Compiles of the last tenth of a second or so show whether a core is free. A thread that had a
 * core for `crowded` of its time was taking turns with others. */
static const double core_memory = 1e8;
static const double crowded = 0.65;
static const double alone = 0.8;

/* A queue of this length doubles the price of a spare core. */
static const double queue_scale = 8;

struct step_estimate {
    double sums[SUMS];
    uint32_t compiles; /* in this run, as far as 2 */
    bool is_inherited;
    bool is_sampled; /* in this run */
};

struct estimates {
    const em_config *config;
    bool saved_times;
    bool may_have_spare_core;
    bool is_spare_core_given;
    double given_spare_core;
    double sampled;    /* in all */
    double unspent;    /* of em.compileAllowance */
    bool has_compiled; /* in this run, with any step */
    double elapsed;    /* in recent compiles */
    double spared;     /* the part of that which had a core that the program did not wait for */
    struct step_estimate steps[];
};

static double at_most(double value, double most)
{
    return value < most ? value : most;
}

static double within(double value, double least, double most)
{
    return value > least ? at_most(value, most) : least;
}

static void limit(double *sums, enum sum first, enum sum last, double size, double most)
{
    for (enum sum sum = first; size > most && sum <= last; sum++)
        sums[sum] *= most / size;
}

static void forget_the_past(double *sums)
{
    limit(sums, COMPILES, BYTE_NS, sums[COMPILES], most_compiles);
    limit(sums, COUNTS, COUNTED_NS, sums[COUNTED_NS], most_time);
    limit(sums, COMPARED_NS, FIRST_NS, sums[COMPARED_NS], most_time);
}

struct figure_name {
    char text[128];
};

static struct figure_name name_of(const struct step_config *step, enum sum sum)
{
    struct figure_name name;
    snprintf(name.text, sizeof name.text, "learned.%s.%s", step->name, sum_names[sum]);
    return name;
}

static double figure(const em_snapshot *snapshot, const char *name)
{
    const em_named_count *stat = NULL;
    for (size_t i = 0; (stat = em_snapshot_stat(snapshot, i)); i++) {
        if (strcmp(stat->name, name) == 0)
            return (double)stat->count;
    }
    return 0;
}

static size_t bytes_for(const em_config *config)
{
    return sizeof(struct estimates) + config->step_count * sizeof(struct step_estimate);
}

struct estimates *emi_estimates_create(const em_config *config, const em_snapshot *saved,
                                       struct heap *heap)
{
    struct estimates *estimates = emi_allocate(heap, bytes_for(config));
    if (!estimates)
        return NULL;
    estimates->config = config;
    estimates->saved_times = figure(saved, "samples") > 0;
    for (uint32_t i = 0; saved && i < config->step_count; i++) {
        struct step_estimate *step = &estimates->steps[i];
        for (enum sum sum = 0; config->steps[i].original == i && sum < SUMS; sum++)
            step->sums[sum] = figure(saved, name_of(&config->steps[i], sum).text);
        step->is_inherited = step->sums[COMPILES] > 1;
        forget_the_past(step->sums);
    }
    return estimates;
}

void emi_estimates_free(struct estimates *estimates, struct heap *heap)
{
    if (estimates)
        emi_free(heap, estimates, bytes_for(estimates->config));
}

em_status emi_estimates_save(const struct estimates *estimates, em_snapshot *snapshot,
                             em_error *error)
{
    for (uint32_t i = 0; i < estimates->config->step_count; i++) {
        for (enum sum sum = 0; sum < SUMS; sum++) {
            const uint64_t value = (uint64_t)at_most(estimates->steps[i].sums[sum] + 0.5, 9e18);
            const em_status status =
                value ? em_snapshot_add_stat(
                            snapshot, name_of(&estimates->config->steps[i], sum).text, value, error)
                      : EM_OK;
            /* Steps for which the profile has no room start from their guesses again. */
            if (status != EM_OK)
                return status == EM_ERROR_LIMIT ? EM_OK : status;
        }
    }
    return EM_OK;
}

bool emi_estimates_saved_times(const struct estimates *estimates)
{
    return estimates->saved_times;
}

void emi_estimates_expect_threads(struct estimates *estimates, uint32_t cores)
{
    estimates->may_have_spare_core = cores > 1;
    estimates->elapsed = estimates->spared = core_memory / 4;
}

void emi_estimates_set_spare_core(struct estimates *estimates, double share)
{
    estimates->is_spare_core_given = true;
    estimates->given_spare_core = share;
}

/* From 0, if the program pays for all of a compile's time, to 1, if a core is free for it. */
static double spare_core(const struct estimates *estimates)
{
    if (estimates->is_spare_core_given)
        return estimates->given_spare_core;
    if (!estimates->may_have_spare_core)
        return 0;
    return within((estimates->spared / estimates->elapsed - crowded) / (alone - crowded), 0, 1);
}

double emi_estimate_price(const struct estimates *estimates, uint32_t queue_length)
{
    const double idle =
        (double)estimates->config->policy.idle_price / 100 * (1 + queue_length / queue_scale);
    return idle < 1 ? 1 - spare_core(estimates) * (1 - idle) : 1;
}

void emi_estimates_add_sample(struct estimates *estimates, uint64_t time)
{
    estimates->sampled += (double)time;
    const double earned = (double)time * (double)estimates->config->policy.allowance / 100 *
                          within(estimates->sampled / whole_allowance_after, 0.25, 1);
    estimates->unspent = at_most(estimates->unspent + earned, most_unspent);
}

double emi_estimate_unspent(const struct estimates *estimates)
{
    return estimates->unspent;
}

static void note_cores(struct estimates *estimates, struct compile_cost cost)
{
    const double kept = core_memory / (core_memory + (double)cost.elapsed);
    estimates->elapsed = estimates->elapsed * kept + (double)cost.elapsed;
    estimates->spared = estimates->spared * kept + (cost.was_awaited ? 0 : (double)cost.on_core);
}

/* A step's first compile also pays for its start, so it counts only in part, and only until there
 * is another. */
void emi_estimates_add_compile(struct estimates *estimates, const struct step_config *step,
                               struct compile_cost cost)
{
    struct step_estimate *known = &estimates->steps[step->original];
    double *sums = known->sums;
    note_cores(estimates, cost);
    estimates->unspent -=
        at_most((double)cost.on_core * emi_estimate_price(estimates, 0), estimates->unspent);
    estimates->has_compiled = true;
    const uint32_t earlier = known->compiles;
    known->compiles += earlier < 2;
    if (earlier == 0 && known->is_inherited)
        return;
    if (earlier < 2 && !known->is_inherited)
        limit(sums, COMPILES, BYTE_NS, 1, 0);
    /* Waiting for a core is no cost of the step's, but one that waits for another process has one.
     */
    double time =
        (double)(cost.was_awaited ? cost.elapsed : larger(cost.on_core, cost.elapsed / 4));
    const double guess = emi_estimate_cost(estimates, step, cost.bytecode_size);
    if (earlier == 0 && time > guess)
        time = guess + (time - guess) * first_compile_share;
    const double size = cost.bytecode_size;
    sums[COMPILES] += 1;
    sums[BYTES] += size;
    sums[BYTES_SQUARED] += size * size;
    sums[COMPILE_NS] += time;
    sums[BYTE_NS] += size * time;
    forget_the_past(sums);
}

/* A line through the mean compile. Its slope moves from the guess's to that of least squares. */
double emi_estimate_cost(const struct estimates *estimates, const struct step_config *step,
                         uint32_t bytecode_size)
{
    const double *sums = estimates->steps[step->original].sums;
    const double fixed = (double)step->compile_time;
    const double per_byte = (double)step->compile_time_per_byte;
    const double count = sums[COMPILES];
    const double load =
        estimates->has_compiled ? 0 : (double)estimates->config->policy.compiler_load_time;
    if (count < 1)
        return load + 1 + fixed + per_byte * bytecode_size;
    const double size = sums[BYTES] / count;
    const double time = 1 + sums[COMPILE_NS] / count;
    const double variance = sums[BYTES_SQUARED] / count - size * size;
    double slope = time * per_byte / (1 + fixed + per_byte * size);
    if (variance > 1 + size * size / 100) {
        const double fitted = (sums[BYTE_NS] / count - size * time) / variance;
        const double share = count / (count + guess_compiles);
        slope += (within(fitted, 0, 0.95 * time / (size + 1)) - slope) * share;
    }
    return load + time + slope * (bytecode_size - size);
}

static double guess_weight(const struct estimates *estimates)
{
    return guess_periods *
           (double)larger(estimates->config->policy.sample_period, MILLISECOND / 10);
}

/* How much faster than the level below the configuration takes it to be. */
static double guessed_gain(const struct step_config *steps, uint32_t level)
{
    enum {
        USUAL_FIRST_GAIN = 10,
        USUAL_LATER_GAIN = 2
    };
    double below = 1;
    double speed = 1;
    for (uint32_t i = 0; i <= level; i++) {
        below = speed;
        if (steps[i].speed)
            speed = (double)steps[i].speed / 1000;
        else if (i > 0)
            speed *= i == 1 ? USUAL_FIRST_GAIN : USUAL_LATER_GAIN;
    }
    return speed / below;
}

/* A step that cannot be measured keeps its guessed lead over the one below, whatever that turns out
 * to be. How slow a step is that only profiles says nothing of the next, so that one is passed by.
 */
double emi_estimate_speed(const struct estimates *estimates, const struct step_config *steps,
                          uint32_t level)
{
    const double weight = guess_weight(estimates);
    double speed = 1;
    double guess = 1;
    for (uint32_t i = 1; i <= level; i++) {
        const double *sums = estimates->steps[steps[i].original].sums;
        const double gain = guessed_gain(steps, i);
        guess *= gain;
        speed = (sums[FIRST_NS] + weight * guess) / (sums[COMPARED_NS] + weight);
        guess = gain < 1 ? guess : speed;
    }
    return speed;
}

/* What one count of a method of this size stands for, in those of the smallest. */
static double count_weight(const struct step_config *steps, uint32_t bytecode_size)
{
    return 1 + (double)steps[0].count_time_per_byte * bytecode_size / (double)steps[0].count_time;
}

double emi_estimate_count_time(const struct estimates *estimates, const struct step_config *steps,
                               uint32_t level, uint32_t bytecode_size)
{
    const double weight = guess_weight(estimates);
    double time = (double)steps[0].count_time;
    for (uint32_t i = 0; i <= level; i++) {
        const double *sums = estimates->steps[steps[i].original].sums;
        time /= i > 0 ? guessed_gain(steps, i) : 1;
        if (sums[COUNTED_NS] > 0)
            time = (sums[COUNTED_NS] + weight) / (sums[COUNTS] + weight / time);
    }
    return time * count_weight(steps, bytecode_size);
}

/* One sample may be chance, so it only scales what the counts say. Each further one is believed. */
double emi_estimate_time(const struct estimates *estimates, const struct step_config *steps,
                         struct run run)
{
    const double by_counts =
        (double)run.counts *
        emi_estimate_count_time(estimates, steps, run.level, run.bytecode_size);
    const double period = (double)estimates->config->policy.sample_period;
    const double sampled = (double)run.sampled;
    if (period == 0)
        return sampled > 0 ? sampled : by_counts;
    if (sampled == 0 && !estimates->steps[steps[run.level].original].is_sampled)
        return by_counts;
    const double weight = counts_periods * period;
    const double blended = by_counts * (weight + sampled) / (weight + by_counts);
    return blended > sampled - period ? blended : sampled - period;
}

void emi_estimates_add_run(struct estimates *estimates, const struct step_config *steps,
                           struct run run, struct run first)
{
    struct step_estimate *known = &estimates->steps[steps[run.level].original];
    known->is_sampled |= run.sampled > 0;
    if (!known->is_sampled)
        return;
    known->sums[COUNTS] += (double)run.counts * count_weight(steps, run.bytecode_size);
    known->sums[COUNTED_NS] += (double)run.sampled;
    /* A count's time differs far more between methods than between steps, so only a method whose
     * first code was itself timed shows a step's speed. */
    const double timed = timed_periods * (double)estimates->config->policy.sample_period;
    if (run.level > first.level && first.counts > 0 && (double)first.sampled >= timed) {
        known->sums[COMPARED_NS] += (double)run.sampled;
        known->sums[FIRST_NS] += (double)run.counts / (double)first.counts *
                                 emi_estimate_time(estimates, steps, first) *
                                 emi_estimate_speed(estimates, steps, first.level);
    }
    forget_the_past(known->sums);
}
