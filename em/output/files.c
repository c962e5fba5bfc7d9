#include "em/output/files.h"

#include "em/output/origin.h"
#include "em/state/manager.h"
#include "port/file.h"
#include "port/target.h"
#include "reports/compiles.h"

#include <em/report.h>

/* Automatic saves take at most this part of one core, unless one takes over a second. */
#define REST_PER_SAVE 500
#define SHORTEST_REST (20 * SECOND)
#define LONGEST_REST (500 * SECOND)

/* How the reports start, by which an earlier one is known. */
static const char *const report_starts[] = {"[0-9]*\n share *", "---- start of block counts*",
                                            NULL};

/* A file that cannot take the profile now is no reason to stop the VM: it may do later, and else
 * the profile goes beside it. A file that is to be added to must be sound. */
static em_status open_profile(em_manager *em, em_error *error)
{
    const struct policy_config *policy = em->settings;
    const struct save_settings settings = {policy->profile_out, policy->profile_in,
                                           policy->recording, policy->profile_adds,
                                           &em->store.fixed.allocator};
    TRY(emi_saver_open(&em->saver, &settings, &em->origin.process, error));
    if (!policy->profile_out || em->saver.mode == SAVE_UPDATE)
        return EM_OK;
    em_error cause;
    const em_status status = em->saver.mode == SAVE_OWN
                                 ? em_file_check(policy->profile_out, &cause)
                                 : emi_saver_announce(&em->saver, &em->origin.process, &cause);
    if (status == EM_ERROR_MEMORY || (status != EM_OK && status != EM_ERROR_TIMEOUT &&
                                      status != EM_ERROR_STATE && settings.adds))
        return FAIL(error, status, "%s", cause.message);
    if (status != EM_OK)
        emi_warn(em, "%s", cause.message);
    return EM_OK;
}

static em_status open_compile_csv(em_manager *em, const char *path, em_error *error)
{
    struct target target;
    if (emi_target_find(path, &target, NULL) == EM_OK)
        TRY(emi_target_require_start(&target, (const char *const[]){"*Method,Step,*", NULL},
                                     error));
    TRY(emi_file_open(path, "a", &em->compile_csv, error));
    if (ftell(em->compile_csv) <= 0)
        emi_compiles_header(em->compile_csv);
    return emi_file_flush(em->compile_csv, path, error);
}

em_status emi_files_open(em_manager *em, em_error *error)
{
    if (em->settings->compile_csv)
        TRY(open_compile_csv(em, em->settings->compile_csv, error));
    return open_profile(em, error);
}

void emi_files_compile_row(em_manager *em, const em_event *event, const em_method_info *method)
{
    if (!em->compile_csv)
        return;
    const char *const name[] = {METHOD_NAME(*method), NULL};
    flockfile(em->compile_csv);
    emi_compiles_row(em->compile_csv, name, event);
    fflush(em->compile_csv); /* a failure stays with the stream, for em_stop to report */
    funlockfile(em->compile_csv);
}

uint64_t emi_files_save_interval(const em_manager *em, uint64_t cost)
{
    const uint64_t interval = em->settings->profile_out ? em->settings->save_interval : 0;
    if (interval != AUTOMATIC)
        return interval ? interval : EM_FOREVER;
    return larger(SHORTEST_REST, smaller(multiply_capped(cost, REST_PER_SAVE), LONGEST_REST));
}

/* Takes the snapshot over. */
static em_status save_snapshot(em_manager *em, struct save *save, em_snapshot *snapshot,
                               em_error *error)
{
    em_status status = emi_origin_leave_own(em, snapshot, error);
    if (status == EM_OK)
        status = emi_save(&em->saver, save, snapshot, error);
    else
        em_snapshot_free(snapshot);
    if (*save->warning)
        emi_warn(em, "%s", save->warning);
    return status;
}

em_status emi_files_save(em_manager *em, bool is_asked, em_error *error)
{
    struct save save = {emi_saver_turn(&em->saver), is_asked};
    em_snapshot *snapshot = NULL;
    TRY(em_snapshot_take(em, 0, &snapshot, error));
    return save_snapshot(em, &save, snapshot, error);
}

em_status em_save(em_manager *em, em_error *error)
{
    REQUIRE(em, error);
    return em->settings->profile_out ? emi_files_save(em, true, error) : EM_OK;
}

struct reports {
    const struct policy_config *policy;
    const em_snapshot *snapshot;
};

static em_status write_reports(const void *context, FILE *out, em_error *error)
{
    const struct reports *reports = context;
    const em_report_options options = {
        .size = sizeof options, .limit = reports->policy->report_limit, .minimum = 1};
    for (em_report_kind kind = EM_REPORT_TOP; kind <= EM_REPORT_TRACES; kind++) {
        if (reports->policy->reports >> kind & 1)
            TRY(em_report(reports->snapshot, kind, &options, out, error));
    }
    return EM_OK;
}

static void log_idle_filters(const em_manager *em)
{
    for (uint32_t i = 0; i < em->config->chain_count; i++) {
        const struct chain_config *chain = &em->config->chains[i];
        for (const struct filter *filter = chain->filters;
             filter && filter < chain->filters + chain->filter_count; filter++) {
            if (!filter->matched)
                emi_log(&em->log, LOG_LEVEL_WARN, "%s:%u: the filter '%s' never matched",
                        em->config->name, filter->line, filter->text);
        }
    }
}

/* Neither failure keeps the other output back. The profile's error is the one returned. It takes
 * the snapshot over. */
static em_status report_and_save(em_manager *em, em_snapshot *snapshot, em_error *error)
{
    const struct policy_config *policy = em->settings;
    const struct reports reports = {policy, snapshot};
    const em_status reported =
        policy->reports && policy->report_out
            ? emi_target_replace(policy->report_out, report_starts, write_reports, &reports, error)
            : write_reports(&reports, stderr, error);
    if (policy->profile_out)
        TRY(save_snapshot(em, &(struct save){LAST_TURN, .is_asked = true}, snapshot, error));
    else
        em_snapshot_free(snapshot);
    return reported;
}

em_status emi_files_finish(em_manager *em, em_error *error)
{
    log_idle_filters(em);
    if (em->settings->profile_out || em->settings->reports) {
        em_snapshot *snapshot = NULL;
        TRY(em_snapshot_take(em, 0, &snapshot, error));
        TRY(report_and_save(em, snapshot, error));
    }
    return em->compile_csv ? emi_file_flush(em->compile_csv, em->settings->compile_csv, error)
                           : EM_OK;
}
