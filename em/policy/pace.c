#include "em/policy/pace.h"

#include "em/policy/price.h"
#include "em/policy/speeds.h"

#include <stdlib.h>

/* The first windows' lengths, in sample periods. */
static const double first_lengths[SERIES] = {12, 32};

/* The rest of the witnesses have been inlined, or belong to a phase that has begun or ended. */
static const double least_agreeing = 0.4;
static const float agreement = 1.2F; /* the highest ratio among those that agree, over the lowest */
enum {
    LEAST_WITNESSES = 4
};

/* Parts of a window's time. Less than this going over to a step is lost in the noise. */
static const double least_moved = 0.05;
/* So much going over weighs as much as the guess at the step's speed. */
static const double moved_per_guess = 0.45;

/* A change of pace beyond these is the program's own. */
static const double most_slowing = 1.5;
static const double most_change = 0.5;

bool emi_pace_window_is_over(const struct estimates *estimates, enum series series)
{
    const double began = estimates->window_began[series];
    const double least = first_lengths[series] * (double)estimates->config->policy.sample_period;
    return estimates->run_time - began >= (series == SERIES_GAIN ? at_least(began, least) : least);
}

static int compare_ratios(const void *left, const void *right)
{
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a > b) - (a < b);
}

/* The middle of the largest group that agrees; 0 if that is too small. */
static double agreed_ratio(float *ratios, uint32_t count)
{
    uint32_t best = 0;
    uint32_t best_size = 0;
    qsort(ratios, count, sizeof *ratios, compare_ratios);
    for (uint32_t first = 0, end = 0; first < count; first++) {
        while (end < count && ratios[end] <= ratios[first] * agreement)
            end++;
        if (end - first >= best_size) {
            best = first;
            best_size = end - first;
        }
    }
    return count >= LEAST_WITNESSES && best_size >= least_agreeing * count
               ? (double)ratios[best + best_size / 2]
               : 0;
}

static bool counts(const em_config *config, const struct step_config *step)
{
    for (uint32_t left = step->fills; left; left &= left - 1) {
        if (kind_can_be_hot(config->collectors[__builtin_ctz(left)].kind))
            return true;
    }
    return false;
}

/* Of the steps that count nothing, the one with the most time in this window, or NULL. */
static const struct step_config *busiest_silent_step(const struct estimates *estimates)
{
    const em_config *config = estimates->config;
    const struct step_config *busiest = NULL;
    double most = 0;
    for (uint32_t i = 0; i < config->step_count; i++) {
        const struct step_config *step = &config->steps[i];
        if (step->level > 0 && estimates->steps[i].in_window > most && !counts(config, step)) {
            busiest = step;
            most = estimates->steps[i].in_window;
        }
    }
    return busiest;
}

/* For the same work, the time that the other steps have lost is what the silent one has taken over.
 * That includes the callees that it has inlined. */
static void learn_gain(struct estimates *estimates, double progress)
{
    const struct step_config *silent = busiest_silent_step(estimates);
    if (!silent)
        return;
    const struct step_config *chain = silent - silent->level;
    const double below =
        emi_estimate_speed(estimates, chain, emi_level_below(chain, silent->level));
    double before = 0;
    double after = 0;
    double whole = 0;
    for (uint32_t i = 0; i < estimates->config->step_count; i++) {
        const struct step_config *step = &estimates->config->steps[i];
        const double earlier = estimates->steps[i].in_last_window;
        const double later = estimates->steps[i].in_window / progress;
        const double scale =
            step == silent ? 1
                           : emi_estimate_speed(estimates, step - step->level, step->level) / below;
        whole += scale * (earlier + later) / 2;
        if (step == silent)
            after = later - earlier;
        else
            before += scale * (earlier - later);
    }
    if (before >= least_moved * whole && after <= most_slowing * before)
        emi_speeds_add_gain(estimates, silent, before / whole / moved_per_guess,
                            after / whole / moved_per_guess);
}

/* A line, by least squares, of the change in pace against the change in the compilers' work. */
static void learn_price(struct estimates *estimates, uint64_t now, double progress)
{
    struct cores *cores = &estimates->cores;
    const double time = estimates->run_time - estimates->window_began[SERIES_PRICE];
    const double busy = at_most(cores->compiling / at_least((double)now - cores->window_at, 1), 1);
    const double expected = progress * cores->last_window_time;
    const double slowing = 2 * (time - expected) / (time + expected);
    if (progress > 0 && slowing > -most_change && slowing < most_change)
        emi_price_add_change(estimates, busy - cores->last_busy, slowing);
    cores->compiling = 0;
    cores->window_at = (double)now;
    cores->last_window_time = time;
    cores->last_busy = busy;
}

void emi_pace_end_window(struct estimates *estimates, enum series series, uint64_t now,
                         float *ratios, uint32_t count)
{
    const double progress = agreed_ratio(ratios, count);
    if (series == SERIES_PRICE)
        learn_price(estimates, now, progress);
    else if (progress > 0)
        learn_gain(estimates, progress);
    for (uint32_t i = 0; series == SERIES_GAIN && i < estimates->config->step_count; i++) {
        estimates->steps[i].in_last_window = estimates->steps[i].in_window;
        estimates->steps[i].in_window = 0;
    }
    estimates->window_began[series] = estimates->run_time;
}
