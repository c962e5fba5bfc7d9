#include "em/output/origin.h"

#include "port/process.h"
#include "reports/snapshot.h"

em_status emi_origin_init(em_manager *em, em_error *error)
{
    const em_host *host = &em->store.host;
    em_process *process = &em->origin.process;
    process->id = emi_process_id();
    process->started = emi_date();
    process->program = host->program ? emi_copy_text(&em->store.fixed, host->program) : NULL;
    process->vm_name = host->vm_name ? emi_copy_text(&em->store.fixed, host->vm_name) : NULL;
    if ((host->program && !process->program) || (host->vm_name && !process->vm_name))
        return FAIL_MEMORY(error);
    return EM_OK;
}

void emi_origin_destroy(em_manager *em)
{
    em_snapshot_free(em->origin.inherited);
    emi_free_text(&em->store.fixed, owned(em->origin.process.program));
    emi_free_text(&em->store.fixed, owned(em->origin.process.vm_name));
}

void emi_origin_note_first_run(struct origin *origin)
{
    if (origin->first_runner && origin->first_runner != emi_thread_id())
        origin->has_threads = true;
    origin->first_runner = emi_thread_id();
}

em_process emi_origin_process(em_manager *em)
{
    lock(em);
    em_process process = em->origin.process;
    if (process.ending == EM_ENDING_UNKNOWN && em->is_stopped)
        process.ending = EM_ENDING_ENDED;
    unlock(em);
    process.id = emi_process_id();
    return process;
}

void emi_origin_look_for_races(em_manager *em)
{
    const em_host *host = &em->store.host;
    struct origin *origin = &em->origin;
    /* One of the host's, the timeout thread, and the compiler threads. */
    const uint64_t expected = 2 + em->settings->compiler_threads;
    if (!origin->may_race &&
        (host->threads_race
             ? host->threads_race(host->context)
             : origin->has_threads || emi_process_threads() > (em->has_had_threads ? expected : 1)))
        origin->may_race = true;
}

em_status emi_origin_follow_fork(em_manager *em, em_error *error)
{
    struct origin *origin = &em->origin;
    if (origin->process.id == emi_process_id() || !em->settings->profile_out)
        return EM_OK;
    em_snapshot *inherited = NULL;
    TRY(em_snapshot_take(em, 0, &inherited, error));
    em_snapshot_free(origin->inherited);
    origin->inherited = inherited;
    origin->has_reset = false;
    origin->process.id = emi_process_id();
    const em_process process = emi_origin_process(em);
    em_error cause;
    if (emi_saver_announce(&em->saver, &process, &cause) != EM_OK)
        emi_warn(em, "%s", cause.message);
    return EM_OK;
}

em_status emi_origin_add(em_manager *em, em_snapshot *snapshot, em_error *error)
{
    em_process process = emi_origin_process(em);
    process.counted = emi_date();
    TRY(emi_snapshot_add_process(snapshot, &process, error));
    if (!em->origin.has_raced_record)
        return EM_OK;
    return em_snapshot_add_note(snapshot, EM_NOTE_GAP,
                                "Threads may have shared counters, and lost some counts.", error);
}

em_status emi_origin_leave_own(em_manager *em, em_snapshot *snapshot, em_error *error)
{
    const struct origin *origin = &em->origin;
    const bool is_followed = origin->process.id == emi_process_id();
    if (is_followed && !origin->inherited)
        return EM_OK;
    if (is_followed && !origin->has_reset) {
        TRY(emi_snapshot_leave_window(snapshot, origin->inherited, error));
        return em_snapshot_add_note(snapshot, EM_NOTE_SCOPE,
                                    "A forked process saves only what it has counted itself.",
                                    error);
    }
    emi_snapshot_doubt(snapshot);
    return em_snapshot_add_note(snapshot, EM_NOTE_GAP,
                                "A forked process may repeat counts of its parent's.", error);
}

em_status em_report_exit(em_manager *em, bool has_started, uint32_t exit_status, em_error *error)
{
    REQUIRE(em, error);
    lock(em);
    em->origin.process.ending = has_started ? EM_ENDING_ENDED : EM_ENDING_NEVER_STARTED;
    em->origin.process.exit_status = exit_status;
    unlock(em);
    const em_process process = emi_origin_process(em);
    return emi_save_ending(&em->saver, &process, error);
}
