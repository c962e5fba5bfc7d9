/* Taking one snapshot from another: for a window of time, and to replace a process's own share of
 * a file that several add to. */
#include "port/error.h"
#include "port/number.h"
#include "reports/merge.h"
#include "reports/snapshot.h"

#include <em/report.h>
#include <inttypes.h>
#include <string.h>

/* A figure that says how things stand, where the others count what has happened. */
static bool is_level(const char *name)
{
    return strstr(name, "_live") || strcmp(name, "bytes_fixed") == 0 ||
           strcmp(name, "queue_length") == 0;
}

static em_named_count *stat_named(const em_snapshot *snapshot, const char *name)
{
    for (size_t i = 0; i < snapshot->stat_count; i++) {
        if (strcmp(snapshot->stats[i].name, name) == 0)
            return &snapshot->stats[i];
    }
    return NULL;
}

static em_status take_out(em_snapshot *whole, const em_snapshot *part, bool keeps_levels,
                          em_error *error)
{
    for (size_t i = 0; i < part->method_count; i++) {
        const em_method_record *record = part->methods[i].record;
        em_method_record *same = emi_snapshot_match(whole, record);
        if (same && !emi_record_merge(&whole->arena, same, record, -1))
            return FAIL_MEMORY(error);
        if (same && !keeps_levels)
            same->copies = subtract_capped(same->copies, record->copies);
    }
    for (size_t i = 0; i < part->stat_count; i++) {
        em_named_count *stat = stat_named(whole, part->stats[i].name);
        if (stat && !(keeps_levels && is_level(stat->name)))
            stat->count = subtract_capped(stat->count, part->stats[i].count);
    }
    return EM_OK;
}

em_status emi_snapshot_take_out(em_snapshot *whole, const em_snapshot *part, em_error *error)
{
    return take_out(whole, part, false, error);
}

/* A file of an earlier release names no process, and only its counts can tell against it. */
static em_status check_processes(const em_snapshot *later, const em_snapshot *earlier,
                                 em_error *error)
{
    const bool has_all = later->process_count && !emi_snapshot_figure(later, PROCESSES_NOT_KEPT);
    for (size_t i = 0; i < earlier->process_count; i++) {
        const em_process *before = earlier->processes[i];
        const em_process *after = emi_snapshot_find_process(later, before);
        if (!after && has_all)
            return FAIL(error, EM_ERROR_STALE, "only the earlier profile is of process %" PRIu32,
                        before->id);
        if (after && after->counted < before->counted)
            return FAIL(error, EM_ERROR_STALE, "process %" PRIu32 " saved them in the other order",
                        before->id);
    }
    return EM_OK;
}

/* Complete counts only rise, unless a copy of the method was unloaded and forgotten. */
static em_status check_order(const em_snapshot *later, const em_snapshot *earlier, bool *forgot,
                             em_error *error)
{
    const bool may_forget = emi_snapshot_figure(later, "loaders_unloaded") >
                            emi_snapshot_figure(earlier, "loaders_unloaded");
    for (size_t i = 0; i < earlier->method_count; i++) {
        const em_method_record *before = earlier->methods[i].record;
        const em_method_record *after = emi_snapshot_match(later, before);
        if (after && (after->calls >= before->calls || after->counts > EM_COUNTS_STOPPED))
            continue;
        *forgot = true;
        if (may_forget)
            continue;
        char name[EM_MESSAGE_SIZE / 2];
        em_printable(before->name, name, sizeof name);
        if (!after)
            return FAIL(error, EM_ERROR_STALE, "only the earlier profile has %s", name);
        return FAIL(error, EM_ERROR_STALE,
                    "the calls of %s would fall, from %" PRIu64 " to %" PRIu64, name, before->calls,
                    after->calls);
    }
    return EM_OK;
}

static void drop_earlier_events(em_snapshot *later, const em_snapshot *earlier)
{
    if (earlier->event_count == 0)
        return;
    const uint64_t last = earlier->events[earlier->event_count - 1]->time;
    size_t kept = 0;
    for (size_t i = 0; i < later->event_count; i++) {
        if (later->events[i]->time > last)
            later->events[kept++] = later->events[i];
    }
    later->event_count = kept;
}

em_status emi_snapshot_leave_window(em_snapshot *later, const em_snapshot *earlier, em_error *error)
{
    drop_earlier_events(later, earlier);
    return take_out(later, earlier, true, error);
}

em_status em_snapshot_subtract(em_snapshot *later, const em_snapshot *earlier, em_error *error)
{
    REQUIRE(later && earlier && later != earlier, error);
    bool forgot = false;
    TRY(check_processes(later, earlier, error));
    TRY(check_order(later, earlier, &forgot, error));
    TRY(emi_snapshot_leave_window(later, earlier, error));
    /* A window ends where it was meant to, even if the process ran on. */
    for (size_t i = 0; i < earlier->note_count; i++) {
        if (earlier->notes[i].kind == EM_NOTE_RUNNING)
            emi_snapshot_remove_note(later, earlier->notes[i].text);
    }
    return forgot ? em_snapshot_add_note(later, EM_NOTE_GAP,
                                         "Methods were unloaded during this window, and their "
                                         "counts were not kept.",
                                         error)
                  : EM_OK;
}
