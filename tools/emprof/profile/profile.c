#include "tools/emprof/profile/profile.h"

#include "tools/emprof/base/terminal.h"
#include "tools/emprof/base/text.h"
#include "tools/emprof/profile/match.h"

#include <stdlib.h>
#include <string.h>

/* Each of the agent's profiles has a note that starts so. */
#define JDK_NOTE_START "The JDK's own code is "

uint64_t add_counts(uint64_t left, uint64_t right)
{
    return left > UINT64_MAX - right ? UINT64_MAX : left + right;
}

uint64_t multiply_counts(uint64_t left, uint64_t right)
{
    return right && left > UINT64_MAX / right ? UINT64_MAX : left * right;
}

double percent(uint64_t part, uint64_t whole)
{
    return whole ? 100 * (double)part / (double)whole : 0;
}

uint64_t method_time(method_ref method)
{
    uint64_t time = 0;
    for (uint32_t i = 0; i < method->time_count; i++)
        time = add_counts(time, method->times[i].count);
    return time;
}

bool profile_wants_class(const struct profile *profile, const char *name, size_t length)
{
    bool is_recorded = profile->recorded_count == 0;
    for (size_t i = 0; i < profile->recorded_count; i++)
        is_recorded |= scope_has(&profile->recorded[i], name, length);
    return is_recorded && (!profile->asked || scope_has(profile->asked, name, length));
}

void profile_free(struct profile *profile)
{
    for (size_t i = 0; i < profile->recorded_count; i++)
        scope_free(&profile->recorded[i]);
    free(profile->recorded);
    free(profile->methods);
    em_snapshot_free(profile->snapshot);
}

void profile_narrow(struct profile *profile, const char *query)
{
    profile->only = match_method(profile, query);
    size_t kept = 0;
    for (size_t i = 0; i < profile->method_count; i++) {
        if (strcmp(profile->methods[i]->name, profile->only) == 0)
            profile->methods[kept++] = profile->methods[i];
    }
    profile->method_count = kept;
}

bool profile_has_event(const struct profile *profile, const em_event *event)
{
    return !profile->only || (event->method && strcmp(event->method, profile->only) == 0);
}

const char *profile_gap(const struct profile *profile)
{
    const em_note *each = NULL;
    for (size_t i = 0; (each = em_snapshot_note(profile->snapshot, i)); i++) {
        if (each->kind != EM_NOTE_SCOPE)
            return each->text;
    }
    return NULL;
}

json_t *profile_notes(const struct profile *profile)
{
    json_t *notes = require_memory(json_array());
    for (size_t i = 0; em_snapshot_note(profile->snapshot, i); i++)
        append(notes, json_name(em_snapshot_note(profile->snapshot, i)->text));
    return notes;
}

void print_notes(const struct profile *profile)
{
    for (size_t i = 0; em_snapshot_note(profile->snapshot, i); i++) {
        fputs(i ? "" : "\n", stdout);
        print_wrapped(em_snapshot_note(profile->snapshot, i)->text, 0);
    }
}

void profile_warn(const struct profile *profile)
{
    const em_note *each = NULL;
    for (size_t i = 0; (each = em_snapshot_note(profile->snapshot, i)); i++)
        note("%s: %s", each->kind == EM_NOTE_SCOPE ? "note" : "warning", each->text);
}

static bool has_note(const struct profile *profile, const char *start)
{
    const em_note *each = NULL;
    for (size_t i = 0; (each = em_snapshot_note(profile->snapshot, i)); i++) {
        if (starts_with(each->text, start))
            return true;
    }
    return false;
}

bool profile_is_of_agent(const struct profile *profile)
{
    return has_note(profile, JDK_NOTE_START);
}

bool profile_counts_jdk(const struct profile *profile)
{
    return has_note(profile, JDK_NOTE_START "counted");
}

bool profile_is_steered(const struct profile *profile)
{
    return profile_stat(profile, "hotspot.process_ns") > 0;
}

uint64_t profile_stat(const struct profile *profile, const char *name)
{
    const em_named_count *stat = NULL;
    for (size_t i = 0; (stat = em_snapshot_stat(profile->snapshot, i)); i++) {
        if (strcmp(stat->name, name) == 0)
            return stat->count;
    }
    return 0;
}

void profile_report(const struct profile *profile, em_report_kind kind, em_report_options options,
                    FILE *out)
{
    options.size = sizeof options;
    options.method = profile->only;
    em_error error;
    require_ok(em_report(profile->snapshot, kind, &options, out, &error), &error);
}
