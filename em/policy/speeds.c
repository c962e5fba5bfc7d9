#include "em/policy/speeds.h"

#include "port/number.h"

/* Until it is measured, a step is taken to be this many times as fast as the one below. */
static const double usual_gain = 2;
static const double usual_profiling_gain = 0.6;

/* Likewise a count in a first step takes this many nanoseconds, and as much again for so many bytes
 * of its method. */
static const double usual_count_time = 10;
static const double usual_count_bytes = 32;

/* What a guess weighs against measurement, in sample periods: at the time of a count, and at a
 * speed. A speed that is too low by chance would keep methods from the step, and so go uncorrected.
 */
static const double count_guess_periods = 4;
static const double speed_guess_periods = 16;

/* A method is compared once its later counts stand for this many periods. One that a single sample
 * has promoted by chance would make its earlier code seem slow. */
static const double compared_periods = 2;

/* What a method's counts weigh against its samples, in sample periods. */
static const double counts_periods = 2;

/* In guesses: what a timed method weighs, and the most that a saved profile does. */
static const double timed_weight = 1;
static const double most_inherited = 4;
/* So many timed methods are remembered. */
static const double most_timed_methods = 16;

/* A timed run takes in what it calls, which a compile does not shorten. So it is believed only up
 * to this many times what is usual for its size. */
static const double most_timed = 4;
/* Where a hint says what is usual, a run so much slower waits for memory or for its callees. */
static const double most_over_hint = 3;

static const double most_time = 2e9;

static double periods(const struct estimates *estimates, double count)
{
    return count * (double)larger(estimates->config->policy.sample_period, MILLISECOND / 10);
}

static double guess_weight(const struct estimates *estimates)
{
    return periods(estimates, speed_guess_periods);
}

static double all_compared(const double *sums)
{
    return sums[COMPARED_NS] + sums[FIRST_NS] + sums[AFTER_NS] + sums[BEFORE_NS];
}

static void limit_comparisons(double *sums, double most)
{
    limit_sums(&sums[COMPARED_NS], BEFORE_NS - COMPARED_NS + 1, all_compared(sums), most);
}

/* With samples, the time of a count is learned afresh: a run ends in tight loops, but starts in
 * cold code. */
void emi_speeds_inherit(const struct estimates *estimates, struct step_estimate *known)
{
    const bool has_samples = estimates->config->policy.sample_period > 0;
    limit_sums(&known->sums[COUNTS], 2, known->sums[COUNTED_NS],
               has_samples ? 0 : most_inherited * guess_weight(estimates));
    limit_comparisons(known->sums, most_inherited * guess_weight(estimates));
}

uint32_t emi_level_below(const struct step_config *steps, uint32_t level)
{
    while (level > 1 && steps[level - 1].only_profiles)
        level--;
    return level - 1;
}

static double usual_gain_of(const struct step_config *step)
{
    return step->only_profiles ? usual_profiling_gain : usual_gain;
}

static double hinted_speed(const struct step_config *steps, uint32_t level)
{
    double speed = 1;
    for (; level > 0 && hint_or(steps[level].speed, 0) == 0; level = emi_level_below(steps, level))
        speed *= usual_gain_of(&steps[level]);
    return level > 0 ? speed * (double)steps[level].speed / 1000 : speed;
}

/* A hint that a step gains nothing would keep it from ever being measured, so that is not taken. */
static double guessed_gain(const struct step_config *steps, uint32_t level)
{
    const double gain =
        hinted_speed(steps, level) / hinted_speed(steps, emi_level_below(steps, level));
    return (gain <= 1) == (steps[level].only_profiles != 0) ? gain : usual_gain_of(&steps[level]);
}

/* The guess stands for some work that was timed in both steps' code. */
double emi_estimate_speed(const struct estimates *estimates, const struct step_config *steps,
                          uint32_t level)
{
    double below = 1;
    double speed = 1;
    for (uint32_t i = 1; i <= level; i++) {
        const double *sums = estimates->steps[steps[i].original].sums;
        const double guess = guessed_gain(steps, i);
        const double after = guess_weight(estimates) / (1 + guess);
        speed = below * (sums[BEFORE_NS] + sums[FIRST_NS] / below + after * guess) /
                (sums[AFTER_NS] + sums[COMPARED_NS] + after);
        if (steps[i].only_profiles)
            speed = at_most(speed, below);
        else
            below = speed;
    }
    return speed;
}

/* What one count of a method of this size stands for, in those of the smallest. */
static double count_weight(const struct step_config *first, uint32_t bytecode_size)
{
    if (first->count_time == AUTOMATIC && first->count_time_per_byte == AUTOMATIC)
        return 1 + bytecode_size / usual_count_bytes;
    return 1 + hint_or(first->count_time_per_byte, 0) * bytecode_size /
                   hint_or(first->count_time, usual_count_time);
}

double emi_estimate_count_time(const struct estimates *estimates, const struct step_config *steps,
                               uint32_t level, uint32_t bytecode_size)
{
    const double weight = periods(estimates, count_guess_periods);
    double time = hint_or(steps[0].count_time, usual_count_time);
    double speed = 1;
    for (uint32_t i = 0; i <= level; i++) {
        const double *sums = estimates->steps[steps[i].original].sums;
        time *= speed;
        speed = emi_estimate_speed(estimates, steps, i);
        time /= speed;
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
    if (run.count_time > 0)
        return at_most((double)run.counts * run.count_time, most_timed * by_counts);
    const double period = (double)estimates->config->policy.sample_period;
    const double sampled = (double)run.sampled;
    if (period == 0)
        return sampled > 0 ? sampled : by_counts;
    if (sampled == 0 && !estimates->steps[steps[run.level].original].is_sampled)
        return by_counts;
    const double weight = counts_periods * period;
    const double blended = by_counts * (weight + sampled) / (weight + by_counts);
    return at_least(blended, sampled - period);
}

/* Each timed method adds the same time, so that a very slow one moves the mean little. A very fast
 * one may be the noise of the host's clock. */
void emi_speeds_add_run(struct estimates *estimates, const struct step_config *steps,
                        struct run run)
{
    struct step_estimate *known = &estimates->steps[steps[run.level].original];
    const bool is_timed = run.count_time > 0;
    known->is_sampled |= run.sampled > 0;
    if (!known->is_sampled && !is_timed)
        return;
    double time = (double)run.sampled;
    double counts = (double)run.counts;
    if (is_timed) {
        const double usual =
            emi_estimate_count_time(estimates, steps, run.level, run.bytecode_size);
        time = periods(estimates, timed_weight * count_guess_periods);
        counts = time / at_least(run.count_time, usual / most_timed);
    }
    known->sums[COUNTS] += counts * count_weight(steps, run.bytecode_size);
    known->sums[COUNTED_NS] += time;
    limit_sums(&known->sums[COUNTS], 2, known->sums[COUNTED_NS], most_time);
}

static void add_comparison(double *sums, struct comparison comparison, double sign)
{
    double *pair = &sums[comparison.is_with_first ? COMPARED_NS : AFTER_NS];
    pair[0] = at_least(pair[0] + sign * (double)comparison.after, 0);
    pair[1] = at_least(pair[1] + sign * (double)comparison.before, 0);
}

/* What is usual is itself learned from such runs, so a hint is the firmer measure. */
static bool shows_speed(const struct estimates *estimates, const struct step_config *steps,
                        struct run earlier, struct run later)
{
    if (steps[0].count_time != AUTOMATIC)
        return at_least(earlier.count_time, later.count_time) <=
               most_over_hint * (double)steps[0].count_time *
                   count_weight(steps, earlier.bytecode_size);
    return earlier.count_time <=
           most_timed *
               emi_estimate_count_time(estimates, steps, earlier.level, earlier.bytecode_size);
}

/* A count's time differs far more between methods than between steps, so a method is compared only
 * with itself. Samples are weighed as in the Mantel-Haenszel ratio of rates, which is sound even if
 * most methods have one sample or none. */
void emi_speeds_compare(struct estimates *estimates, const struct step_config *steps,
                        struct run earlier, struct run later, uint64_t later_counts,
                        struct comparison *told)
{
    double before = 0;
    double after = 0;
    const bool is_timed = earlier.count_time > 0 && later.count_time > 0;
    if (is_timed) {
        if (!shows_speed(estimates, steps, earlier, later))
            return;
        const double scale =
            timed_weight * guess_weight(estimates) / (earlier.count_time + later.count_time);
        before = earlier.count_time * scale;
        after = later.count_time * scale;
    } else if (earlier.counts > 0 && later.counts > 0 &&
               (double)later_counts * emi_estimate_count_time(estimates, steps, later.level,
                                                              later.bytecode_size) >=
                   periods(estimates, compared_periods)) {
        const double counts = (double)earlier.counts + (double)later.counts;
        before = (double)earlier.sampled * (double)later.counts / counts;
        after = (double)later.sampled * (double)earlier.counts / counts;
    }
    if (before + after == 0)
        return;
    const uint32_t reference = earlier.level == 0 ? 0 : emi_level_below(steps, later.level);
    if (earlier.level != reference)
        before *= emi_estimate_speed(estimates, steps, earlier.level) /
                  emi_estimate_speed(estimates, steps, reference);
    double *sums = estimates->steps[steps[later.level].original].sums;
    add_comparison(sums, *told, -1);
    *told = (struct comparison){(float)before, (float)after, reference == 0};
    add_comparison(sums, *told, 1);
    if (is_timed)
        limit_comparisons(sums, most_timed_methods * timed_weight * guess_weight(estimates));
}

void emi_speeds_add_gain(struct estimates *estimates, const struct step_config *step, double before,
                         double after)
{
    const double weight = guess_weight(estimates);
    add_comparison(estimates->steps[step->original].sums,
                   (struct comparison){(float)(before * weight), (float)(after * weight),
                                       emi_level_below(step - step->level, step->level) == 0},
                   1);
}

void emi_speeds_find_gain(const struct estimates *estimates, const struct step_config *step,
                          double *sums)
{
    const struct step_config *steps = step - step->level;
    if (step->level == 0 || all_compared(sums) < 1)
        return;
    sums[GAINS] = 1;
    sums[GAIN_THOUSANDTHS] =
        1000 * emi_estimate_speed(estimates, steps, step->level) /
        emi_estimate_speed(estimates, steps, emi_level_below(steps, step->level));
}
