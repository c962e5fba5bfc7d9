#include "em/output/files.h"

#include "em/driver/manager.h"
#include "port/file.h"
#include "reports/compiles.h"

#include <em/report.h>

em_status emi_files_open(em_manager *em, em_error *error)
{
    const struct policy_config *policy = em->settings;
    TRY(emi_saver_open(&em->saver, policy->profile_out, policy->profile_in, policy->profile_adds,
                       &em->store.fixed.allocator, error));
    const char *path = policy->compile_csv;
    if (!path)
        return EM_OK;
    TRY(emi_file_open(path, "a", &em->compile_csv, error));
    if (ftell(em->compile_csv) <= 0)
        emi_compiles_header(em->compile_csv);
    return emi_file_flush(em->compile_csv, path, error);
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

em_status em_save(em_manager *em, em_error *error)
{
    REQUIRE(em, error);
    if (!em->settings->profile_out)
        return EM_OK;
    const uint64_t turn = emi_saver_turn(&em->saver);
    em_snapshot *snapshot = NULL;
    TRY(em_snapshot_take(em, 0, &snapshot, error));
    const em_status status = emi_save(&em->saver, turn, snapshot, error);
    em_snapshot_free(snapshot);
    return status;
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

/* Neither failure keeps the other output back. The profile's error is the one returned. */
static em_status report_and_save(em_manager *em, em_snapshot *snapshot, em_error *error)
{
    const struct policy_config *policy = em->settings;
    const struct reports reports = {policy, snapshot};
    const em_status reported =
        policy->reports && policy->report_out
            ? emi_file_replace(policy->report_out, write_reports, &reports, error)
            : write_reports(&reports, stderr, error);
    if (policy->profile_out)
        TRY(emi_save(&em->saver, LAST_TURN, snapshot, error));
    return reported;
}

em_status emi_files_finish(em_manager *em, em_error *error)
{
    log_idle_filters(em);
    if (em->settings->profile_out || em->settings->reports) {
        em_snapshot *snapshot = NULL;
        TRY(em_snapshot_take(em, 0, &snapshot, error));
        const em_status status = report_and_save(em, snapshot, error);
        em_snapshot_free(snapshot);
        TRY(status);
    }
    return em->compile_csv ? emi_file_flush(em->compile_csv, em->settings->compile_csv, error)
                           : EM_OK;
}
