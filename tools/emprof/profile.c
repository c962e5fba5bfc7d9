#include "tools/emprof/profile.h"

#include "tools/emprof/match.h"
#include "tools/emprof/narrow.h"
#include "tools/emprof/origin.h"
#include "tools/emprof/terminal.h"
#include "tools/emprof/text.h"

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

static int compare_heat(const void *left_place, const void *right_place)
{
    method_ref left = *(const method_ref *)left_place;
    method_ref right = *(const method_ref *)right_place;
    if (method_time(left) != method_time(right))
        return COMPARE(method_time(right), method_time(left));
    if (left->opcodes != right->opcodes)
        return COMPARE(right->opcodes, left->opcodes);
    if (left->calls != right->calls)
        return COMPARE(right->calls, left->calls);
    const int order = strcmp(left->name, right->name);
    return order ? order : COMPARE(left->checksum, right->checksum);
}

/* The methods that were unloaded, and left no record. */
static uint64_t count_forgotten(const struct profile *profile)
{
    const uint64_t started = profile_stat(profile, "methods_started");
    uint64_t recorded = 0;
    bool keeps_unloaded = false;
    method_ref method = NULL;
    for (size_t i = 0; (method = em_snapshot_method(profile->snapshot, i)); i++) {
        recorded = add_counts(recorded, method->copies);
        keeps_unloaded |= method->unloaded;
    }
    if (keeps_unloaded || profile->recorded_count > 0 ||
        profile_stat(profile, "loaders_unloaded") == 0 || started < recorded)
        return profile_stat(profile, "methods_not_kept");
    return started - recorded;
}

/* The gaps that a file shows without naming them. */
static void add_notes(const struct profile *profile)
{
    em_error error;
    const uint64_t forgotten = count_forgotten(profile);
    if (forgotten) {
        char *text = formatted("The counts of %s unloaded method%s are missing; "
                               "em.profile.keepUnloaded says how many are kept.",
                               grouped(forgotten).text, plural(forgotten));
        require_ok(em_snapshot_add_note(profile->snapshot, EM_NOTE_GAP, text, &error), &error);
        free(text);
    }
    const em_process *process = NULL;
    for (size_t i = 0; (process = em_snapshot_process(profile->snapshot, i)); i++) {
        if (process->ending != EM_ENDING_NEVER_STARTED)
            continue;
        char *name = process_name(process);
        char *text = formatted("The program of %s never started.", name);
        require_ok(em_snapshot_add_note(profile->snapshot, EM_NOTE_GAP, text, &error), &error);
        free(text);
        free(name);
    }
    if (!em_snapshot_stat(profile->snapshot, 0) && !em_snapshot_note(profile->snapshot, 0) &&
        !em_snapshot_method(profile->snapshot, 0))
        require_ok(em_snapshot_add_note(profile->snapshot, EM_NOTE_GAP,
                                        "Nothing was recorded: the command started no JVM that ran "
                                        "a program and saw JAVA_TOOL_OPTIONS.",
                                        &error),
                   &error);
}

static void read_scopes(struct profile *profile)
{
    const em_note *each = NULL;
    for (size_t i = 0; (each = em_snapshot_note(profile->snapshot, i)); i++) {
        const struct scope scope = scope_of_note(each->text);
        if (scope_is_whole(&scope))
            continue;
        profile->recorded = make_room(profile->recorded, profile->recorded_count, sizeof scope);
        profile->recorded[profile->recorded_count++] = scope;
    }
}

bool profile_wants_class(const struct profile *profile, const char *name, size_t length)
{
    bool is_recorded = profile->recorded_count == 0;
    for (size_t i = 0; i < profile->recorded_count; i++)
        is_recorded |= scope_has(&profile->recorded[i], name, length);
    return is_recorded && (!profile->asked || scope_has(profile->asked, name, length));
}

struct profile profile_read(const char *path)
{
    return profile_read_within(path, NULL);
}

struct profile profile_read_within(const char *path, const struct scope *scope)
{
    struct profile profile = {.path = path,
                              .asked = scope && !scope_is_whole(scope) ? scope : NULL};
    em_error error;
    require_ok(em_snapshot_read(path, NULL, &profile.snapshot, &error), &error);
    read_scopes(&profile);
    add_notes(&profile);
    narrow_to_scope(&profile);
    while (em_snapshot_method(profile.snapshot, profile.method_count))
        profile.method_count++;
    profile.methods = allocate(profile.method_count, sizeof(method_ref));
    for (size_t i = 0; i < profile.method_count; i++) {
        method_ref method = em_snapshot_method(profile.snapshot, i);
        profile.methods[i] = method;
        profile.opcodes = add_counts(profile.opcodes, method->opcodes);
        profile.charged = add_counts(profile.charged, method->charged);
        profile.has_bytes |= method->has_bytes;
        profile.calls = add_counts(profile.calls, method->calls);
        profile.time = add_counts(profile.time, method_time(method));
    }
    qsort(profile.methods, profile.method_count, sizeof(method_ref), compare_heat);
    char *later = later_unfinished(path);
    profile.is_outdated = later != NULL;
    if (later)
        note("warning: %s is not of the latest run, which has not finished; see %s", path, later);
    free(later);
    return profile;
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
