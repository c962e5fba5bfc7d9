#include "hosts/openjdk/steer/requests.h"

#include "hosts/openjdk/steer/callees.h"
#include "hosts/openjdk/steer/counts.h"
#include "hosts/openjdk/steer/flags.h"

/* After this, a request is left to lapse, so that its class can be unloaded. */
#define PATIENCE (2 * SECOND)
/* After this, a method goes to C2 without the profiles of its callees. */
#define CALLEE_PATIENCE (200 * MILLISECOND)

enum {
    /* How far a profile's start is moved, to hold it or to let it go. */
    SHIFT = 1 << 23,
    /* What a tier 2 counter is left at. C2 scales a profile by how many calls it has missed, and
     * inlines more the more that is; so it should see no more than it would without the hold. */
    USUAL_COUNT = 2048
};

static LIST_HEAD(, steered_method) wanting;

/* The next count then notifies HotSpot's policy, which finds the method long overdue. */
static void prime(struct steered_method *method, struct counters counters, enum counter counter)
{
    counts_write(method, counters, counter, flags_notification(counter) - 1);
    method->tallies[LEVEL_HELD][counter].is_primed = true;
}

static void settle(struct steered_method *method, struct counters counters, enum counter counter)
{
    struct tally *tally = &method->tallies[LEVEL_HELD][counter];
    if (tally->read > USUAL_COUNT)
        counts_write(method, counters, counter, USUAL_COUNT);
    tally->is_primed = false;
}

/* A hot method's counts would pass even the raised thresholds within a millisecond. */
void requests_hold_profile(struct steered_method *method, struct counters counters)
{
    for (enum counter counter = CALLS; counters.profiling && counter < COUNTERS; counter++) {
        volatile int32_t *start = &hotspot_starts(counters)[counter];
        const int32_t before = *start;
        const uint32_t count = hotspot_count(&counters.profiling[counter]);
        if (before < 0 || (uint32_t)before > count || count > INT32_MAX / 4)
            continue;
        method->profiled_from[counter] = (uint32_t)before;
        *start = (int32_t)count + SHIFT;
    }
}

/* Gets calls, and running loops if that is wanted, out of tier 2. A loop needs two notifications:
 * one to have its way in compiled, and one to take it. Returns whether more is to be done. */
static bool leave_counting(struct steered_method *method, struct counters counters)
{
    const struct tally *loops = &method->tallies[LEVEL_HELD][LOOPS];
    const bool needs_code = method->tier < TIER_PROFILING;
    const bool still_loops = method->wants_loop && (needs_code || !loops->is_primed ||
                                                    loops->read >= flags_notification(LOOPS));
    if (needs_code) {
        hotspot_insist_on_profile(counters);
        requests_hold_profile(method, counters);
    }
    (needs_code ? prime : settle)(method, counters, CALLS);
    (still_loops ? prime : settle)(method, counters, LOOPS);
    return needs_code || still_loops;
}

/* Lets the method go on to C2, once it has the profile that HotSpot would have waited for. Returns
 * whether it has. */
static bool leave_profiling(struct steered_method *method, struct counters counters)
{
    uint32_t fresh[COUNTERS] = {0};
    for (enum counter counter = CALLS; counters.profiling && counter < COUNTERS; counter++)
        fresh[counter] =
            hotspot_count(&counters.profiling[counter]) - method->profiled_from[counter];
    if (!counters.profiling || !flags_is_profiled(fresh))
        return false;
    hotspot_starts(counters)[method->wants_loop ? LOOPS : CALLS] = -SHIFT;
    return true;
}

/* Leaves a profile that is slow to fill to HotSpot's raised thresholds. */
static void stop_holding(const struct steered_method *method, struct counters counters)
{
    for (enum counter counter = CALLS; counters.profiling && counter < COUNTERS; counter++) {
        volatile int32_t *start = &hotspot_starts(counters)[counter];
        if (*start > (int32_t)hotspot_count(&counters.profiling[counter]))
            *start = (int32_t)method->profiled_from[counter];
    }
}

static bool pursue(JNIEnv *jni, struct steered_method *method, uint64_t now)
{
    const bool has_lapsed = now - method->asked_at > PATIENCE;
    jobject held = registry_hold(jni, method->cls);
    if (!held)
        return !has_lapsed;
    const struct counters counters = hotspot_counters(method->id);
    counts_read(method, counters, now);
    bool goes_on = false;
    if (counters.counting && !has_lapsed && method->tier != TIER_PLAIN) {
        goes_on = leave_counting(method, counters);
    } else if (counters.counting) {
        settle(method, counters, CALLS);
        settle(method, counters, LOOPS);
    }
    if (method->wanted == LEVEL_OPTIMISED)
        goes_on |= (now - method->asked_at < CALLEE_PATIENCE && callees_are_awaited()) ||
                   !leave_profiling(method, counters);
    if (method->wanted == LEVEL_OPTIMISED && has_lapsed)
        stop_holding(method, counters);
    registry_let_go(jni, held);
    return goes_on && !has_lapsed;
}

bool requests_pursue(JNIEnv *jni, uint64_t now)
{
    for (struct steered_method *method = LIST_FIRST(&wanting), *next = NULL; method;
         method = next) {
        next = LIST_NEXT(method, in_wanting);
        method->is_wanting = pursue(jni, method, now);
        if (!method->is_wanting)
            LIST_REMOVE(method, in_wanting);
    }
    return !LIST_EMPTY(&wanting);
}

static em_status refuse(em_error *error, const char *reason)
{
    snprintf(error->message, sizeof error->message, "%s", reason);
    return EM_ERROR_UNSUPPORTED;
}

static em_status refuse_order(em_error *error)
{
    static const char reason[] = "to steer, a chain needs hotspot_tier2, 3 and 4, in that order";
    static bool has_warned;
    if (!has_warned)
        agent_warn("%s", reason);
    has_warned = true;
    return refuse(error, reason);
}

static em_status ask(void *context, em_job *job, em_error *error)
{
    struct steered_method *method = job->method;
    if (job->level != (uintptr_t)context)
        return refuse_order(error);
    if (method->tier == TIER_PLAIN)
        return refuse(error, "HotSpot keeps it in plain C1 code, as trivial or too hard for C2");
    if (!method->is_wanting)
        LIST_INSERT_HEAD(&wanting, method, in_wanting);
    method->is_wanting = true;
    method->wanted = (enum level)job->level;
    method->wants_loop = job->osr;
    method->asked_at = clock_nanoseconds(CLOCK_MONOTONIC);
    callees_profile(method);
    return EM_OK;
}

static em_status hold(void *context, em_job *job, void **code, em_error *error)
{
    (void)context;
    (void)code;
    return job->level == LEVEL_HELD ? counts_prepare(job->method, LEVEL_HELD, error)
                                    : refuse_order(error);
}

em_status requests_register(em_error *error)
{
    const em_step held = {.size = sizeof held, .compile = hold};
    const em_step profiling = {
        .size = sizeof held, .context = (void *)LEVEL_PROFILING, .osr = true, .ask = ask};
    const em_step optimised = {
        .size = sizeof held, .context = (void *)LEVEL_OPTIMISED, .osr = true, .ask = ask};
    em_status status = em_step_register(agent.em, "hotspot_tier2", &held, error);
    if (status == EM_OK)
        status = em_step_register(agent.em, "hotspot_tier3", &profiling, error);
    return status == EM_OK ? em_step_register(agent.em, "hotspot_tier4", &optimised, error)
                           : status;
}
