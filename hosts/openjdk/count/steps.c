#include "hosts/openjdk/count/steps.h"

#include "hosts/openjdk/count/counters.h"
#include "hosts/openjdk/count/flush.h"
#include "hosts/openjdk/count/probes.h"

#include <stdatomic.h>
#include <stdlib.h>

/* No count reaches such a threshold, so the probes need no switches. */
#define OUT_OF_REACH (UINT64_C(1) << 60)

/* Probes have one window, so only one collector can count in windows. */
static _Atomic(em_collector *) windowed;

static em_status refuse(em_error *error, const char *reason)
{
    snprintf(error->message, sizeof error->message, "%s", reason);
    return EM_ERROR_UNSUPPORTED;
}

void steps_counting_changed(void *context, em_collector *collector, bool counting)
{
    (void)context;
    JNIEnv *jni = jvm_env();
    if (jni && collector == windowed)
        probes_set_window(jni, counting);
}

/* `is_lasting` says whether the probes will count all the time, to the end of the run. */
static em_status choose_call(em_collector *collector, bool is_of_jdk, enum probe_call *call,
                             bool *is_lasting, em_error *error)
{
    em_collector_info info = {.size = sizeof info};
    if (em_collector_describe(collector, &info, NULL) != EM_OK)
        return refuse(error, "its genProfile names no EDGE_PROFILER");
    if (info.counting == EM_COUNTING_CONTINUOUS) {
        const bool can_be_hot =
            info.entry_threshold < OUT_OF_REACH || info.backedge_threshold < OUT_OF_REACH;
        *call = is_of_jdk ? PROBE_HIT_IN_JDK : can_be_hot ? PROBE_HIT : PROBE_COUNT;
        *is_lasting = !can_be_hot;
        return EM_OK;
    }
    *call = is_of_jdk ? PROBE_SAMPLE_IN_JDK : PROBE_SAMPLE;
    em_collector *earlier = NULL;
    if (atomic_compare_exchange_strong(&windowed, &earlier, collector))
        steps_counting_changed(NULL, collector, em_collector_is_counting(collector));
    return collector == windowed ? EM_OK : refuse(error, "only one profiler can count in windows");
}

static em_status plant(struct method *method, em_collector *collector, const struct plan *plan,
                       enum plan_kind kind, enum probe_call call, em_error *error)
{
    struct draft *draft = method->draft;
    uint32_t first_id = 0;
    const char *shortage = counters_take(draft->jni, plan_counters(plan), &first_id);
    if (shortage)
        return refuse(error, shortage);
    for (uint32_t i = 0; i < plan->site_count; i++) {
        if (plan->sites[i].kind == SITE_CHECKPOINT)
            probes_switch(draft->jni, first_id + i, 1, SWITCH_WAITING);
    }
    method->has_switches = call != PROBE_COUNT;
    struct cf_error fault;
    const em_status status =
        rewriter_add(&draft->rewriter, draft->method, plan, call, first_id, &fault)
            ? method_create_profile(method, collector, plan, kind, error)
            : refuse(error, fault.message);
    if (status == EM_OK) {
        counters_attach(method, first_id);
    } else {
        rewriter_remove(&draft->rewriter, draft->method);
        counters_give_back(first_id, plan_counters(plan));
    }
    return status;
}

/* What JaCoCo has added gets none. */
static void find_meters(const struct draft *draft, struct meters *meters)
{
    const struct cf_class *cls = draft->rewriter.cls;
    meters_find(cls, &cls->methods[draft->method], meters);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < meters->count; i++) {
        if (!draft->alignment || draft->alignment->is_original[meters->items[i].offset])
            meters->items[kept++] = meters->items[i];
    }
    meters->count = kept;
}

/* A method that has no room for meters can still be counted. */
static em_status plan_and_plant(struct method *method, em_collector *collector, enum plan_kind kind,
                                enum probe_call call, bool counts_bytes, em_error *error)
{
    const struct cf_class *cls = method->draft->rewriter.cls;
    const struct cf_member *member = &cls->methods[method->draft->method];
    struct plan plan;
    struct cf_error fault;
    const bool is_planned = plan_make(cls, member, kind, &plan, &fault);
    if (is_planned && counts_bytes)
        find_meters(method->draft, &plan.meters);
    em_status status = is_planned ? plant(method, collector, &plan, kind, call, error)
                                  : refuse(error, fault.message);
    if (status == EM_ERROR_UNSUPPORTED && plan.meters.count > 0) {
        free(plan.meters.items);
        plan.meters = (struct meters){0};
        status = plant(method, collector, &plan, kind, call, error);
    }
    plan_free(&plan);
    return status;
}

static em_status add_probes(void *context, em_job *job, void **code, em_error *error)
{
    (void)code;
    struct method *method = job->method;
    if (job->reason != EM_JOB_FIRST_RUN)
        return refuse(error, "probes can be added only as a class loads");
    if (method->draft->refusal)
        return refuse(error, method->draft->refusal);
    /* Only the agent can derive the edges of code that the EM is not shown. */
    const enum plan_kind kind =
        method->draft->alignment ? PLAN_EXACT : *(const enum plan_kind *)context;
    em_collector *collector = em_job_collector(job, EM_COLLECTOR_EDGE);
    enum probe_call call = PROBE_HIT;
    bool is_lasting = false;
    em_status status = choose_call(collector, method->draft->is_of_jdk, &call, &is_lasting, error);
    if (status != EM_OK)
        return status;
    const bool counts_bytes = kind == PLAN_EXACT && is_lasting && probes_know_sizes();
    /* A method that has no room for checkpoints can still be counted. */
    if (kind == PLAN_EXACT && (call == PROBE_COUNT || call == PROBE_HIT)) {
        status = plan_and_plant(method, collector, PLAN_CHECKED, call, counts_bytes, error);
        if (status != EM_ERROR_UNSUPPORTED)
            return status;
    }
    return plan_and_plant(method, collector, kind, call, counts_bytes, error);
}

/* It must not take a method that the step before it refused, or that would not count as skipped. */
static em_status accept_without_probes(void *context, em_job *job, void **code, em_error *error)
{
    (void)context;
    (void)code;
    if (job->reason == EM_JOB_FIRST_RUN && job->level > 0)
        return refuse(error, "it has no probes to take out");
    return EM_OK;
}

static void switch_probes_off(void *context, const em_job *job, void *code)
{
    (void)context;
    (void)code;
    struct method *method = job->method;
    JNIEnv *jni = jvm_env();
    if (!jni || method->is_switched_off)
        return;
    counters_switch_off(jni, method);
    if (method->is_switched_off)
        flush_add_hot_code(method->info.bytecode_size);
}

em_status steps_register(em_error *error)
{
    static enum plan_kind exact = PLAN_EXACT;
    static enum plan_kind sparse = PLAN_SPARSE;
    static const struct {
        const char *name;
        em_step step;
    } steps[] = {
        {"exact_probes", {sizeof(em_step), &exact, add_probes}},
        {"sparse_probes", {sizeof(em_step), &sparse, add_probes}},
        {"no_probes", {sizeof(em_step), NULL, accept_without_probes, switch_probes_off}},
    };
    em_status status = EM_OK;
    for (size_t i = 0; status == EM_OK && i < sizeof steps / sizeof *steps; i++)
        status = em_step_register(agent.em, steps[i].name, &steps[i].step, error);
    return status;
}
