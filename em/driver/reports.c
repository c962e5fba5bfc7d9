/* What a VM whose compilers are its own tells the EM. */
#include "em/driver/dispatch.h"
#include "em/output/files.h"
#include "em/policy/pace.h"
#include "em/policy/price.h"
#include "em/state/activity.h"

#include <em/vm.h>

/* The event of a compile by the VM. Its time in the queue includes that in the VM's. */
static em_event event_of(const struct tiering *tiering, const em_outcome *outcome, uint64_t now)
{
    const struct machine *machine = &tiering->machine;
    const bool was_asked =
        machine->stage > STAGE_QUEUED && machine->request.level == outcome->level;
    const uint64_t began = subtract_capped(now, outcome->cost);
    return (em_event){.kind = EM_EVENT_COMPILED,
                      .time = now,
                      .step = emi_method_steps(tiering->method)[outcome->level].name,
                      .detail = was_asked ? NULL : "by the VM's own choice",
                      .waited = was_asked ? subtract_capped(began, tiering->entry.queued_at) : 0,
                      .duration = outcome->cost,
                      .bytecode_size = tiering->info.bytecode_size};
}

/* Unlocks. */
static void apply(struct tiering *tiering, const em_outcome *outcome, uint64_t now)
{
    const struct method *method = tiering->method;
    em_manager *em = manager_of(method);
    const em_method_info info = tiering->info;
    const em_event compile = event_of(tiering, outcome, now);
    if (outcome->declined)
        emi_dispatch(tiering, (struct event){.kind = EVENT_DECLINED},
                     &(struct occasion){.now = now, .detail = outcome->declined});
    emi_dispatch(tiering,
                 (struct event){.kind = EVENT_REPORTED,
                                .level = outcome->level,
                                .is_compile = outcome->cost > 0},
                 &(struct occasion){.now = now,
                                    .detail = "the VM went back to earlier code",
                                    .dropped = "the VM moved the method by itself",
                                    .compile = &compile});
    if (outcome->cost == 0)
        return;
    if (em->policy.estimates) {
        pace_add_compiling(em->policy.estimates, outcome->cost);
        emi_estimates_add_compile(em->policy.estimates, &emi_method_steps(method)[outcome->level],
                                  (struct compile_cost){.bytecode_size = method->bytecode_size,
                                                        .elapsed = outcome->cost,
                                                        .on_core = outcome->cost});
    }
    unlock(em);
    emi_files_compile_row(em, &compile, &info);
    lock(em);
}

/* Unlocks. */
static em_status report(struct method *method, const em_outcome *outcome, uint64_t now,
                        em_error *error)
{
    em_manager *em = manager_of(method);
    if (outcome->level < method->first_level || outcome->level > emi_method_last_level(method))
        return FAIL(error, EM_ERROR_ARGUMENT, "the method's levels are %u to %u, and not %u",
                    (uint32_t)method->first_level, emi_method_last_level(method), outcome->level);
    method->is_reported = true;
    if (!method->tiering && outcome->level == method->first_level && outcome->cost == 0)
        return EM_OK;
    unlock(em);
    const em_method_info info = emi_describe(&em->store, method->stored.handle);
    lock(em);
    if (is_purged(method))
        return FAIL(error, EM_ERROR_STALE, "the method was unloaded during the report");
    struct tiering *tiering = emi_tiering(method);
    if (!tiering)
        return FAIL_MEMORY(error);
    if (!machine_takes_report(&tiering->machine))
        return FAIL(error, EM_ERROR_STATE, "the method's code is being installed or reverted");
    tiering->info = info;
    apply(tiering, outcome, now);
    return EM_OK;
}

em_status em_method_report(em_manager *em, em_method method, const em_outcome *outcome,
                           em_error *error)
{
    REQUIRE(em && method && outcome, error);
    em_outcome known;
    TRY(COPY_SIZED(&known, outcome, em_outcome, declined, error));
    const uint64_t now = emi_now(em);
    struct activity activity;
    struct method *found = NULL;
    emi_enter(em, &activity, ACTIVITY_CALL);
    em_status status = find_running(em, method, &found, error);
    if (status == EM_OK) {
        emi_pin(loader_of(found));
        status = report(found, &known, now, error);
        emi_unpin(loader_of(found));
    }
    emi_leave(em, &activity);
    return status;
}

em_status em_report_spare_core(em_manager *em, uint32_t percent, em_error *error)
{
    REQUIRE(em && percent <= 100, error);
    lock(em);
    if (em->policy.estimates)
        emi_price_set_spare_core(em->policy.estimates, percent / 100.0);
    unlock(em);
    return EM_OK;
}

bool em_report_stale_code(em_manager *em, uint64_t lost, uint64_t cost)
{
    if (!em)
        return false;
    lock(em);
    const bool is_due = flush_is_due(&em->policy.flushes, lost, cost);
    unlock(em);
    return is_due;
}
