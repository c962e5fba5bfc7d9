/* The cost-benefit policy. A method is taken to run as long again as it has so far, unless there is
 * a horizon, and goes to the step that would then save the most beyond the price of its compile.
 *
 * If the program waits for compiles, this is the rule for renting or buying skis: with true
 * estimates, never worse than twice the best choice in hindsight. */
#include "em/policy/costs.h"
#include "em/policy/policy.h"
#include "em/policy/price.h"
#include "em/policy/speeds.h"
#include "port/number.h"

/* A method's counts may each take this many times the mean before the scan is late for it. */
static const double filter_margin = 16;
static const uint32_t large_method = 256; /* bytes */
/* A frame is worth a way into new code if a call lasts this part of the compile's time. */
static const double loop_divisor = 16;
/* Estimates move, so a method is looked at again once its counts have grown by this part. */
static const double review_divisor = 4;
/* A method in a step that only profiles has met the bar once, and needs this part again. */
static const double profiling_divisor = 4;
/* What a method has spent on its way takes the bar down to no less than this part. */
static const double credit_divisor = 16;
/* A step that seems to gain nothing is still tried after this many times its cost, since only that
 * can correct the estimate. */
static const double trial_factor = 1000;
/* A compile may take this many times its estimate. */
static const double cost_margin = 2;

/* With two steps ahead, no rule can promise less than 1 + 1 / this times the best choice in
 * hindsight. It is the root of x^3 + x = 1. */
static const double balance = 0.6823;

/* How long a method has run in some code, and would yet if it stayed there. */
struct outlook {
    double past;
    double future;
    double doubt;      /* from 1, without a horizon, down to that of a sure one */
    double count_time; /* that both stand for */
};

/* One step, weighed for one method. */
struct option {
    uint32_t level; /* NO_LEVEL if there is none */
    uint32_t next;  /* that, or a step on the way whose profile it reads */
    struct outlook outlook;
    double gain;
    double saving;
    double cost;
    double bar;          /* the saving at which it pays */
    const char *because; /* why the bar is not just the cost at today's price, or NULL */
    bool is_too_long;    /* for the time that the host has left */
};

/* A method's own time is not all that its compile can save, for that may inline its callees too.
 * So while the allowance lies unspent the bar sinks, and the methods nearest to it go first. */
static double bar_of(const struct policy *policy, double cost, uint32_t queue_length)
{
    const double loss = cost * emi_estimate_price(policy->estimates, queue_length);
    return loss / (1 + policy->estimates->unspent / loss);
}

static void scale_bar(struct option *option, double factor, const char *because)
{
    option->bar *= factor;
    if (factor < 0.9 || factor > 1.1)
        option->because = because;
}

/* The part of the time at one level that another would save. */
static double gain_of(const struct policy *policy, const struct step_config *steps, uint32_t from,
                      uint32_t to)
{
    return at_least(1 - emi_estimate_speed(policy->estimates, steps, from) /
                            emi_estimate_speed(policy->estimates, steps, to),
                    1 / trial_factor);
}

static double count_time_of(const struct policy *policy, const struct candidate *method,
                            uint32_t level)
{
    return emi_estimate_count_time(policy->estimates, method->steps, level, method->bytecode_size);
}

static double cost_of(const struct policy *policy, const struct candidate *method, uint32_t level)
{
    return emi_estimate_cost(policy->estimates, &method->steps[level], method->bytecode_size,
                             (double)emi_history_level(method->history, level)->cost);
}

/* What this method has shown itself counts before what all have. */
static double own_gain_of(const struct policy *policy, const struct candidate *method,
                          uint32_t from, uint32_t to, double count_time)
{
    const struct level_history *before = emi_history_level(method->history, from);
    const struct level_history *after = emi_history_level(method->history, to);
    if (!before->saving_lives || !after->saving_lives || count_time <= 0)
        return gain_of(policy, method->steps, from, to);
    return within((double)(after->saving - before->saving) / count_time, 1 / trial_factor, 1);
}

static struct option weigh(const struct policy *policy, const struct candidate *method,
                           uint32_t from, uint32_t to, struct outlook outlook)
{
    const double cost = cost_of(policy, method, to);
    const double gain = own_gain_of(policy, method, from, to, outlook.count_time);
    const double longest =
        cost_margin * (cost + emi_load_paid(policy->estimates, &method->steps[to]));
    return (struct option){.level = to,
                           .next = to,
                           .outlook = outlook,
                           .gain = gain,
                           .saving = outlook.future * gain,
                           .cost = cost,
                           .bar = bar_of(policy, cost, method->queue_length),
                           .is_too_long = longest > (double)policy->time_left};
}

static bool pays(const struct option *option)
{
    return option->saving >= option->bar && !option->is_too_long;
}

/* Of those that pay, the one that pays most; else the one that will pay first. */
static bool is_better(const struct option *a, const struct option *b)
{
    if (a->is_too_long != b->is_too_long)
        return b->is_too_long;
    if (pays(a) || pays(b))
        return a->saving - a->bar > b->saving - b->bar;
    return a->saving * b->bar > b->saving * a->bar;
}

/* The first step before `level` whose profile that one reads, or `level` itself. A step that only
 * profiles is not needed by a method that is being profiled already. */
static uint32_t first_stop(const struct candidate *method, uint32_t level)
{
    const uint32_t uses = method->steps[level].uses;
    const bool is_profiled = uses & method->steps[method->level].fills;
    for (uint64_t left = method->open_levels & (level_bit(level) - 1); left; left &= left - 1) {
        const struct step_config *step = &method->steps[lowest_level(left)];
        if (step->only_profiles ? !is_profiled : (uses & step->fills) != 0)
            return step->level;
    }
    return level;
}

/* A step is due when it would have been the best choice from the start. So the compile that brought
 * the method here counts towards it, as does its time in earlier code. */
static void give_credit(const struct policy *policy, const struct candidate *method,
                        const struct evidence *evidence, struct option *option)
{
    const struct step_config *now = &method->steps[method->level];
    if (evidence->earlier_counts == 0 || evidence->is_repeat ||
        method->steps[option->level].uses & now->fills)
        return;
    const double earlier =
        (double)evidence->earlier_counts * count_time_of(policy, method, method->level);
    const double credit = earlier * option->gain +
                          bar_of(policy, cost_of(policy, method, now->level), method->queue_length);
    scale_bar(option,
              at_least(1 - option->outlook.doubt * credit / option->bar, 1 / credit_divisor),
              "as it has come part of the way");
}

/* To take one step when it is due, and a not much dearer one soon after, pays for both where the
 * second would have done. So either the second takes the first's turn, or the first comes early and
 * has longer to pay: whichever has the better worst case. */
static struct option look_ahead(struct option first, struct option second)
{
    const double first_due = first.bar / first.gain;
    const double second_due = (second.bar - first.bar) / (second.gain - first.gain);
    const double both_lose =
        (first.bar + second.bar) / (second.bar + (1 - second.gain) * second_due);
    const double second_loses = second.bar / first_due;
    if (second_loses <= at_most(both_lose, 1 / balance)) {
        scale_bar(&second, first_due * second.gain / second.bar, "as it would soon follow");
        return second;
    }
    if (both_lose > 1 / balance)
        scale_bar(&first, balance, "as a later step may soon follow");
    return first;
}

static struct option choose(const struct policy *policy, const struct candidate *method,
                            const struct evidence *evidence, struct outlook outlook)
{
    struct option best = {.outlook = outlook};
    for (uint64_t left = method->open_levels; left; left &= left - 1) {
        const uint32_t level = lowest_level(left);
        if (method->steps[level].only_profiles)
            continue;
        struct option option = weigh(policy, method, method->level, level, outlook);
        option.next = first_stop(method, level);
        if (method->was_hot && method->steps[method->level].only_profiles)
            scale_bar(&option, 1 / profiling_divisor, "as it is being profiled for that");
        else if (method->was_hot)
            give_credit(policy, method, evidence, &option);
        scale_bar(&option, (double)(UINT64_C(1) << method->back_off), "after a setback");
        if (option.next == best.next && pays(&best))
            continue;
        if (best.level == NO_LEVEL || is_better(&option, &best) ||
            (pays(&option) && emi_history_wants_trial(method->history, best.level, level)))
            best = option;
        else if (option.next == level && option.gain > best.gain && outlook.doubt == 1 &&
                 !option.is_too_long)
            best = look_ahead(best, option);
    }
    return best;
}

/* However wrong a horizon is, the future stays within a factor of the past. A method that has
 * outrun its horizon is taken to do so by as much again. */
static struct outlook outlook_of(const struct policy *policy, const struct candidate *method,
                                 const struct evidence *evidence, struct run run)
{
    const double past = emi_estimate_time(policy->estimates, method->steps, run);
    const double doubt = horizon_doubt(evidence->sureness);
    const double count_time = past / (double)larger(run.counts, 1);
    const double foretold = count_time * (double)evidence->to_horizon;
    return (struct outlook){past, within(foretold, past * doubt, past / doubt), doubt, count_time};
}

/* A far horizon is believed only bit by bit, so a cheap step would always come first. It waits
 * for a better one, though no later than the horizon's sureness allows. */
static struct option choose_patiently(const struct policy *policy, const struct candidate *method,
                                      const struct evidence *evidence, struct outlook outlook)
{
    const struct option now = choose(policy, method, evidence, outlook);
    struct outlook soon = outlook;
    soon.future = at_most(outlook.count_time * (double)evidence->to_horizon,
                          outlook.future / (outlook.doubt * outlook.doubt));
    if (!pays(&now) || soon.future <= outlook.future)
        return now;
    struct option later = choose(policy, method, evidence, soon);
    later.outlook = outlook;
    later.saving = outlook.future * later.gain;
    return later;
}

static struct option best_option(const struct policy *policy, const struct candidate *method,
                                 const struct evidence *evidence)
{
    if (evidence->level > method->level)
        return (struct option){0};
    const bool is_old_code = evidence->level < method->level;
    const struct run run = {evidence->level, method->bytecode_size,
                            evidence->counts - (is_old_code ? evidence->entries : 0),
                            evidence->sampled, evidence->count_time};
    const struct outlook outlook = outlook_of(policy, method, evidence, run);
    if (is_old_code)
        return evidence->loop_level == NO_LEVEL || evidence->top_backedge == 0
                   ? (struct option){0}
                   : weigh(policy, method, evidence->level, evidence->loop_level, outlook);
    return choose_patiently(policy, method, evidence, outlook);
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
    const double doubt = horizon_doubt(policy->most_sureness);
    uint64_t least = NEVER;
    for (const struct step_config *step = config->steps; step < config->steps + config->step_count;
         step++) {
        if (!(step->fills & bit))
            continue;
        const struct step_config *steps = step - step->level;
        const double count_time =
            emi_estimate_count_time(policy->estimates, steps, step->level, large_method);
        for (uint32_t i = step->level + 1; i < config->chains[step->chain].step_count; i++) {
            const double bar =
                bar_of(policy, emi_estimate_cost(policy->estimates, &steps[i], 0, 0), 0);
            if (!steps[i].only_profiles)
                least = smaller(least, to_count(bar * doubt / count_time / filter_margin));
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
    if (option.level == NO_LEVEL || option.is_too_long)
        return (struct verdict){.more_counts = to_count(counts)};
    if (!pays(&option)) {
        const double missing = option.saving > 0 ? counts * (option.bar / option.saving - 1) : 0;
        const double further = evidence->sureness ? counts : at_least(missing, counts);
        return (struct verdict){.more_counts =
                                    smaller(to_count(missing), to_count(further / review_divisor))};
    }
    const bool has_long_calls =
        evidence->top_backedge > evidence->entries &&
        option.outlook.past * loop_divisor >= option.bar * (double)evidence->entries;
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
    if (option->because)
        return option->because;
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
    emi_say(text, "ran %s so far", emi_duration(option.outlook.past).text);
    if (evidence->sureness && option.level != NO_LEVEL)
        emi_say(text, ", with %s taken to be left", emi_duration(option.outlook.future).text);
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
    if (option.is_too_long)
        emi_say(text, ", but might not end in the %s that are left",
                emi_duration((double)policy->time_left).text);
    else if (option.next != option.level)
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
    return cost_of(policy, method, level) < (double)policy->config->policy.short_compile;
}

/* By what it would save in a second, for each second of compiling. */
static struct priority rank(const struct policy *policy, const struct candidate *method,
                            const struct request *request, double rate)
{
    const uint32_t from = method->level - (request->reason == EM_JOB_OSR && method->level > 0);
    const double time = rate * count_time_of(policy, method, from);
    const struct option option =
        weigh(policy, method, from, request->level, (struct outlook){time, time, 1, 0});
    return (struct priority){is_short(policy, method, request->level) ? RANK_SHORT : RANK_FIRST,
                             option.saving / option.cost};
}

const struct policy_ops emi_cost_benefit_policy = {filter, judge, explain, justify, rank, NULL};
