#include "em/policy/costs.h"

#include "port/number.h"

/* Until a step has compiled, it is taken to be an optimiser if it is its chain's last, and else a
 * quick compiler. These are nanoseconds. */
struct line {
    double fixed;
    double per_byte;
};
static const struct line optimiser = {3e6, 5e4};
static const struct line quick_compiler = {1e5, 2e3};

/* What is set aside for loading a compiler of which nothing is known, if the program must wait for
 * it, and the host measures the time that pays it off. LLVM takes about half of this. */
static const double unknown_load = 1e8;

/* A load serves every method, so this part of the program's time goes towards it. */
static const double load_share = 1.0 / 16;

static const double most_compiles = 256;

/* What a guess at the line's slope weighs against measurement, in compiles; so does a saved run. */
static const double guess_compiles = 8;

static const double first_compile_share = 0.125;

static void limit_compiles(double *sums, double most)
{
    limit_sums(&sums[COMPILES], BYTE_NS - COMPILES + 1, sums[COMPILES], most);
}

void emi_costs_inherit(struct step_estimate *known)
{
    known->is_inherited = known->sums[COMPILES] > 1;
    limit_compiles(known->sums, guess_compiles);
}

/* A line through the mean compile. Its slope moves from the guess's to that of least squares. */
static double usual_cost(const struct estimates *estimates, const struct step_config *step,
                         uint32_t bytecode_size)
{
    const double *sums = estimates->steps[step->original].sums;
    const bool is_last = step->level + 1 == estimates->config->chains[step->chain].step_count;
    const struct line usual = is_last ? optimiser : quick_compiler;
    const double fixed = hint_or(step->compile_time, usual.fixed);
    const double per_byte = hint_or(step->compile_time_per_byte, usual.per_byte);
    const double count = sums[COMPILES];
    if (count < 1)
        return 1 + fixed + per_byte * bytecode_size;
    const double size = sums[BYTES] / count;
    const double time = 1 + sums[COMPILE_NS] / count;
    const double variance = sums[BYTES_SQUARED] / count - size * size;
    double slope = time * per_byte / (1 + fixed + per_byte * size);
    if (variance > 1 + size * size / 100) {
        const double fitted = (sums[BYTE_NS] / count - size * time) / variance;
        const double share = count / (count + guess_compiles);
        slope += (within(fitted, 0, 0.95 * time / (size + 1)) - slope) * share;
    }
    const double cost = time + slope * (bytecode_size - size);
    /* Small compiles say little of one far larger than any of them, so there a hint still holds. */
    const double beyond = bytecode_size - 2 * size;
    const bool is_far = beyond > 0 && beyond * beyond > 9 * variance;
    return is_far && step->compile_time_per_byte != AUTOMATIC
               ? at_least(cost, per_byte * bytecode_size)
               : cost;
}

static double load_time(const struct estimates *estimates, const struct step_config *step)
{
    const struct step_estimate *known = &estimates->steps[step->original];
    if (known->compiles > 0)
        return 0;
    if (known->sums[LOADS] > 0)
        return known->sums[LOAD_NS] / known->sums[LOADS];
    const bool measures_time = estimates->config->policy.sample_period || estimates->run_time > 0;
    const bool is_leap =
        !estimates->cores.has_threads && step->compile_time == AUTOMATIC && measures_time;
    const double shared =
        hint_or(estimates->config->policy.compiler_load_time, is_leap ? unknown_load : 0);
    return (double)step->load_time + (estimates->has_compiled ? 0 : shared);
}

double emi_load_paid(const struct estimates *estimates, const struct step_config *step)
{
    return at_most(load_time(estimates, step), estimates->run_time * load_share);
}

double emi_estimate_cost(const struct estimates *estimates, const struct step_config *step,
                         uint32_t bytecode_size, double own)
{
    return (own > 0 ? own : usual_cost(estimates, step, bytecode_size)) +
           load_time(estimates, step) - emi_load_paid(estimates, step);
}

/* Waiting for a core is no cost of the step's, but one that waits for another process has one. */
static double time_of(struct compile_cost cost)
{
    return (double)(cost.was_awaited ? cost.elapsed : larger(cost.on_core, cost.elapsed / 4));
}

/* A load varies too much to be taken off, unless the compile was far dearer than both should be. */
double emi_costs_own_part(const struct estimates *estimates, const struct step_config *step,
                          struct compile_cost cost)
{
    if (estimates->steps[step->original].compiles > 0)
        return time_of(cost);
    const double load = load_time(estimates, step);
    const bool is_dear =
        time_of(cost) > 2 * (usual_cost(estimates, step, cost.bytecode_size) + load);
    return is_dear ? time_of(cost) - load : 0;
}

/* A step's first compile also pays for its start, so it counts only in part, and only until there
 * is another. */
void emi_costs_add_compile(struct estimates *estimates, const struct step_config *step,
                           struct compile_cost cost)
{
    struct step_estimate *known = &estimates->steps[step->original];
    double *sums = known->sums;
    double time = time_of(cost);
    const double load = load_time(estimates, step);
    const uint32_t earlier = known->compiles;
    known->compiles += earlier < 2;
    estimates->has_compiled = true;
    if (earlier == 0) {
        known->first_size = cost.bytecode_size;
        known->first_time = time + (double)cost.opening;
        if (known->is_inherited)
            return;
    }
    if (earlier < 2 && !known->is_inherited)
        limit_sums(&sums[COMPILES], BYTE_NS - COMPILES + 1, 1, 0);
    const double guess = usual_cost(estimates, step, cost.bytecode_size);
    if (earlier == 0 && time > guess)
        time = guess + at_least(time - load - guess, 0) * first_compile_share;
    const double size = cost.bytecode_size;
    sums[COMPILES] += 1;
    sums[BYTES] += size;
    sums[BYTES_SQUARED] += size * size;
    sums[COMPILE_NS] += time;
    sums[BYTE_NS] += size * time;
    limit_compiles(sums, most_compiles);
}

void emi_costs_find_load(const struct estimates *estimates, const struct step_config *step,
                         double *sums)
{
    const struct step_estimate *known = &estimates->steps[step->original];
    if (known->compiles == 0)
        return;
    sums[LOADS] = 1;
    sums[LOAD_NS] = at_least(known->first_time - usual_cost(estimates, step, known->first_size), 0);
}
