/* A snapshot's storage. Records are in an arena, and are found by name through a hash table. */
#ifndef REPORTS_SNAPSHOT_H
#define REPORTS_SNAPSHOT_H

#include "reports/shape.h"

struct kept_method {
    em_method_record *record;
    uint32_t hash;
    uint32_t next; /* in its bucket: an index plus 1, or 0 */
};

struct em_snapshot {
    struct heap heap;
    struct arena arena;

    struct kept_method *methods;
    size_t method_count;
    size_t method_capacity;
    uint32_t *buckets;
    size_t bucket_count; /* a power of two, or 0 */

    const em_event **events;
    size_t event_count;
    size_t event_capacity;

    em_named_count *stats;
    size_t stat_count;
    size_t stat_capacity;

    em_note *notes;
    size_t note_count;
    size_t note_capacity;

    em_process **processes;
    size_t process_count;
    size_t process_capacity;

    const char *recording; /* as the file that it was read from names it, or NULL */
};

#define PROCESSES_NOT_KEPT "processes_not_kept"

/* With its events. The caller frees the copy, even after a failure. */
em_status emi_snapshot_copy(const em_snapshot *snapshot, em_snapshot **copy, em_error *error);

/* No record's counts are called complete any more. */
void emi_snapshot_doubt(em_snapshot *snapshot);

/* Copies a process, unless the snapshot has it already with counts that are as recent. */
em_status emi_snapshot_add_process(em_snapshot *snapshot, const em_process *process,
                                   em_error *error);
em_process *emi_snapshot_find_process(const em_snapshot *snapshot, const em_process *process);

/* Whether it has methods, and is not just of programs that never started. */
bool emi_snapshot_has_run(const em_snapshot *snapshot);

/* Copies a record, or adds its counts to the one of its name and checksum. */
em_status emi_snapshot_add_method(em_snapshot *snapshot, const em_method_record *record,
                                  double weight, em_error *error);

/* The record that this one would be added to, or NULL. */
em_method_record *emi_snapshot_match(const em_snapshot *snapshot, const em_method_record *record);

static inline bool emi_snapshot_has(const em_snapshot *snapshot, const em_method_record *record)
{
    return emi_snapshot_match(snapshot, record) != NULL;
}

/* Whether one of the first `count` records has this name. */
bool emi_snapshot_has_name(const em_snapshot *snapshot, const char *name, size_t count);

/* 0 if it has no figure of this name. */
uint64_t emi_snapshot_figure(const em_snapshot *snapshot, const char *name);

/* Returns whether there was a note with this text. */
bool emi_snapshot_remove_note(em_snapshot *snapshot, const char *text);

/* Takes the counts and figures of `part` out of `whole`, as far as it has them. */
em_status emi_snapshot_take_out(em_snapshot *whole, const em_snapshot *part, em_error *error);

/* em_snapshot_subtract, with no check that the two belong together. */
em_status emi_snapshot_leave_window(em_snapshot *later, const em_snapshot *earlier,
                                    em_error *error);

em_status emi_snapshot_add_event(em_snapshot *snapshot, const em_event *event, em_error *error);

/* It takes a name in parts, the last of which is NULL. */
const em_method_record *emi_snapshot_find_parts(const em_snapshot *snapshot,
                                                const char *const *parts, size_t index);

#endif
