#include "hosts/openjdk/steer/observe.h"

#include "hosts/openjdk/steer/compilers.h"
#include "hosts/openjdk/steer/cores.h"
#include "hosts/openjdk/steer/counts.h"
#include "hosts/openjdk/steer/inbox.h"
#include "hosts/openjdk/steer/interpreted.h"
#include "hosts/openjdk/steer/requests.h"
#include "hosts/openjdk/steer/sampler.h"

#define SWEEP_PERIOD (250 * MILLISECOND)

static uint64_t observed_at; /* last time */

static enum level level_of(enum tier tier)
{
    return tier <= TIER_COUNTING    ? LEVEL_HELD
           : tier == TIER_PROFILING ? LEVEL_PROFILING
                                    : LEVEL_OPTIMISED;
}

/* HotSpot may use an address again before it has said that the old code there is gone. */
static void map_code(struct steered_method *method, const struct news *news)
{
    const em_code code = {method, news->code, news->length,
                          (void *)(uintptr_t)level_of(news->facts.tier)};
    for (size_t at = 0; em_code_add(agent.em, &code, NULL) == EM_ERROR_EXISTS;) {
        em_code old;
        while (at < code.length && !em_code_find(agent.em, (const char *)code.start + at, &old))
            at++;
        if (at == code.length || em_code_remove(agent.em, old.start, NULL) != EM_OK)
            return;
    }
}

/* Code for a loop counts as the method's, since HotSpot then takes its calls to that tier too. */
static void report(struct steered_method *method, const struct news *news)
{
    const enum level level = level_of(news->facts.tier);
    if (!news->facts.is_for_loop) {
        method->tier = news->facts.tier;
        method->code = news->code;
        method->code_length = news->length;
    } else if (level < method->level) {
        return;
    }
    method->level = level;
    const em_outcome outcome = {
        .size = sizeof outcome,
        .level = level,
        .cost = level == LEVEL_HELD ? 0 : news->cost,
        .declined = method->tier == TIER_PLAIN ? "HotSpot chose plain C1 code instead" : NULL};
    em_method_report(agent.em, method, &outcome, NULL);
}

/* Counts that came after the report would look like those of a frame that is still in old code. */
static void prepare_rise(JNIEnv *jni, struct steered_method *method, enum tier tier)
{
    const bool profiles =
        tier == TIER_PROFILING && counts_prepare(method, LEVEL_PROFILING, NULL) == EM_OK;
    jobject held = registry_hold(jni, method->cls);
    if (!held)
        return;
    const struct counters counters = hotspot_counters(method->id);
    counts_read(method, counters, clock_nanoseconds(CLOCK_MONOTONIC));
    if (profiles)
        requests_hold_profile(method, counters);
    registry_let_go(jni, held);
}

static void on_compiled(JNIEnv *jni, jclass cls, const struct news *news)
{
    struct steered_method *method = registry_method(jni, cls, news->method);
    if (!method)
        return;
    map_code(method, news);
    counts_wake(method->cls);
    if (!method->calls_from)
        method->calls_from = observed_at;
    if (news->facts.tier >= TIER_PROFILING)
        prepare_rise(jni, method, news->facts.tier);
    report(method, news);
}

static void on_news(JNIEnv *jni, const struct news *news)
{
    if (news->kind == NEWS_CODE_FREED) {
        em_code_remove(agent.em, news->code, NULL);
        return;
    }
    jclass cls = (*jni)->NewLocalRef(jni, news->cls);
    if (!cls)
        return;
    if (news->kind == NEWS_REDEFINED)
        registry_purge(cls);
    else
        on_compiled(jni, cls, news);
    (*jni)->DeleteLocalRef(jni, cls);
}

/* A stub that dispatches a call works for its caller. */
static void take_samples(void)
{
    for (struct sample sample; sampler_take(&sample);) {
        em_code code;
        if (em_code_find(agent.em, (const void *)sample.address, &code) ||
            em_code_find(agent.em, (const void *)sample.caller, &code)) {
            counts_wake(((struct steered_method *)code.method)->cls);
            em_sample(agent.em, code.method, (uint32_t)(uintptr_t)code.data, sample.time);
        } else if (!sample.interpreted || !interpreted_note(sample.interpreted, sample.time)) {
            em_sample(agent.em, NULL, 0, sample.time);
        }
    }
}

void observe(JNIEnv *jni, bool is_for_snapshot)
{
    static uint64_t next_sweep;
    const uint64_t now = clock_nanoseconds(CLOCK_MONOTONIC);
    compilers_find(now);
    cores_measure(now);
    inbox_read(jni, on_news);
    take_samples();
    if (is_for_snapshot)
        interpreted_resolve(jni);
    counts_collect(jni, is_for_snapshot, now);
    observed_at = now;
    if (is_for_snapshot || now >= next_sweep) {
        registry_sweep(jni);
        next_sweep = now + SWEEP_PERIOD;
    }
}
