#include "tools/emprof/read/read.h"

#include "tools/emprof/base/terminal.h"
#include "tools/emprof/base/text.h"
#include "tools/emprof/profile/origin.h"
#include "tools/emprof/read/narrow.h"

#include <stdlib.h>
#include <string.h>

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
