#include "em/policy/price.h"

/* A compiler on another core may still share caches, or the core's own parts, with the program. It
 * takes so many switches to believe half of what they show, and so many are remembered. */
static const double doubted_switches = 4;
static const double most_switches = 64;

/* A hint that is too high keeps the compilers idle, and so is never put to the test. It is half
 * gone once the program has run this long. */
static const double hint_life = 5e7;

/* A program that has run for longer will use better code for longer. */
static const double whole_allowance_after = 6e9;
/* Hours without a compile must not make the next thousands free. */
static const double most_unspent = 1e9;

/* Compiles of the last tenth of a second or so show whether a core is free. A thread that had a
 * core for `crowded` of its time was taking turns with others. */
static const double core_memory = 1e8;
static const double crowded = 0.65;
static const double alone = 0.8;

/* A queue of this length doubles the price of a spare core. */
static const double queue_scale = 8;

void emi_price_expect_threads(struct estimates *estimates, uint32_t cores)
{
    estimates->cores.has_threads = true;
    estimates->cores.may_have_spare = cores > 1;
    estimates->cores.elapsed = estimates->cores.spared = core_memory / 4;
}

void emi_price_set_spare_core(struct estimates *estimates, double share)
{
    estimates->cores.has_threads = estimates->cores.is_spare_given = true;
    estimates->cores.given_spare = share;
}

/* From 0, if the program pays for all of a compile's time, to 1, if a core is free for it. */
static double spare_core(const struct cores *cores)
{
    if (cores->is_spare_given)
        return cores->given_spare;
    if (!cores->may_have_spare)
        return 0;
    return within((cores->spared / cores->elapsed - crowded) / (alone - crowded), 0, 1);
}

void emi_price_add_change(struct estimates *estimates, double busier, double slowing)
{
    double *sums = estimates->sums;
    sums[SWITCHES] += 1000 * busier * busier;
    sums[SLOWINGS] += 1000 * busier * slowing;
    limit_sums(&sums[SWITCHES], 2, sums[SWITCHES], 1000 * most_switches);
}

static double spare_price(const struct estimates *estimates)
{
    const struct policy_config *policy = &estimates->config->policy;
    const double switches = estimates->sums[SWITCHES] / 1000;
    const double slowing = at_least(estimates->sums[SLOWINGS] / 1000, 0);
    const double measured =
        (double)policy->least_price + 100 * slowing / (switches + doubted_switches);
    const double hint =
        at_least(hint_or(policy->idle_price, measured), (double)policy->least_price);
    return (measured + (hint - measured) * hint_life / (hint_life + estimates->run_time)) / 100;
}

double emi_estimate_price(const struct estimates *estimates, uint32_t queue_length)
{
    const double idle = spare_price(estimates) * (1 + queue_length / queue_scale);
    return idle < 1 ? 1 - spare_core(&estimates->cores) * (1 - idle) : 1;
}

void emi_price_earn(struct estimates *estimates, double time)
{
    const double earned = time * (double)estimates->config->policy.allowance / 100 *
                          within(estimates->run_time / whole_allowance_after, 0.25, 1);
    estimates->unspent = at_most(estimates->unspent + earned, most_unspent);
}

void emi_price_add_compile(struct estimates *estimates, struct compile_cost cost)
{
    struct cores *cores = &estimates->cores;
    const double kept = core_memory / (core_memory + (double)cost.elapsed);
    cores->elapsed = cores->elapsed * kept + (double)cost.elapsed;
    cores->spared = cores->spared * kept + (cost.was_awaited ? 0 : (double)cost.on_core);
    estimates->unspent -=
        at_most((double)cost.on_core * emi_estimate_price(estimates, 0), estimates->unspent);
}
