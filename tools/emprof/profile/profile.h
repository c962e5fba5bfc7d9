/* A profile file in memory, with its methods ranked. */
#ifndef EMPROF_PROFILE_H
#define EMPROF_PROFILE_H

#include "tools/emprof/base/scope.h"

#include <em/report.h>
#include <em/snapshot.h>
#include <jansson.h>

typedef const em_method_record *method_ref;

struct profile {
    const char *path;
    em_snapshot *snapshot;
    method_ref *methods; /* by time, then opcodes, then calls, then name */
    size_t method_count;
    uint64_t opcodes; /* of the whole file */
    uint64_t charged; /* the part of those that is an estimate of work outside the scope */
    uint64_t calls;
    bool has_bytes;         /* for any method */
    bool is_narrowed;       /* the file has methods outside the scope */
    uint64_t time;          /* in methods; 0 if the host measured none */
    bool is_outdated;       /* a later run has not finished, and so has not replaced it */
    const char *only;       /* the one name that `methods` has been narrowed to, or NULL */
    struct scope *recorded; /* the scopes that the file names: several, if it was merged */
    size_t recorded_count;
    const struct scope *asked; /* the reader's own, or NULL */
};

static inline bool profile_has_scope(const struct profile *profile)
{
    return profile->asked || profile->recorded_count > 0;
}

/* The opcodes outside the scope that no method within it is known to have led to. */
#define STAT_ELSEWHERE "emprof.opcodes_elsewhere"

/* Whether the profile would have this class's methods, had they run. It is named as for scope_has.
 */
bool profile_wants_class(const struct profile *profile, const char *name, size_t length);
void profile_free(struct profile *profile);

/* What a method's work is counted in. */
enum measure {
    OPCODES,
    ALLOCATED,
    COPIED,
    MEASURES
};

static inline uint64_t method_work(method_ref method, enum measure measure)
{
    return measure == OPCODES     ? method->opcodes
           : measure == ALLOCATED ? method->allocated
                                  : method->copied;
}

/* One that never ran has allocated and copied nothing, but only some hosts would have seen more. */
static inline bool method_lacks_bytes(method_ref method)
{
    return !method->has_bytes && (method->calls > 0 || method->opcodes > 0);
}

/* In the code of all its steps. */
uint64_t method_time(method_ref method);

/* A method of one byte, such as an empty finalize(), can hide no work. */
static inline bool method_is_empty(method_ref method)
{
    return method->bytecode_size == 1;
}

/* Keeps only the records of the method that the user means by `query`. */
void profile_narrow(struct profile *profile, const char *query);

/* Whether an event is of a method that the profile still has; all are, unless it is narrowed. */
bool profile_has_event(const struct profile *profile, const em_event *event);

/* The first note that says counts are missing, or NULL. */
const char *profile_gap(const struct profile *profile);

/* The texts of all notes, as a new array. */
json_t *profile_notes(const struct profile *profile);

/* Prints them for people, after an empty line. */
void print_notes(const struct profile *profile);

/* Puts the notes on standard error, for a format that has no place for them. */
void profile_warn(const struct profile *profile);

/* Whether the OpenJDK agent made it; and did so with --jdk. */
bool profile_is_of_agent(const struct profile *profile);
bool profile_counts_jdk(const struct profile *profile);

/* Whether the agent steered HotSpot, as under `emprof run`. */
bool profile_is_steered(const struct profile *profile);

/* One of the EM's figures, or 0. */
uint64_t profile_stat(const struct profile *profile, const char *name);

/* Writes one of the library's reports. */
void profile_report(const struct profile *profile, em_report_kind kind, em_report_options options,
                    FILE *out);

/* Counts stop at the largest number, and never wrap. */
uint64_t add_counts(uint64_t left, uint64_t right);
uint64_t multiply_counts(uint64_t left, uint64_t right);

/* 0 if `whole` is. */
double percent(uint64_t part, uint64_t whole);

/* For qsort: below zero if `left` is the smaller. */
#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

#endif
