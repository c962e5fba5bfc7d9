#include "tools/emprof/profile.h"

#include "tools/emprof/fail.h"
#include "tools/emprof/match.h"

#include <stdlib.h>
#include <string.h>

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

static int compare_heat(const void *left_place, const void *right_place)
{
    method_ref left = *(const method_ref *)left_place;
    method_ref right = *(const method_ref *)right_place;
    if (left->opcodes != right->opcodes)
        return COMPARE(right->opcodes, left->opcodes);
    if (left->calls != right->calls)
        return COMPARE(right->calls, left->calls);
    const int order = strcmp(left->name, right->name);
    return order ? order : COMPARE(left->checksum, right->checksum);
}

struct profile profile_read(const char *path)
{
    struct profile profile = {.path = path};
    em_error error;
    require_ok(em_snapshot_read(path, NULL, &profile.snapshot, &error), &error);
    while (em_snapshot_method(profile.snapshot, profile.method_count))
        profile.method_count++;
    profile.methods = allocate(profile.method_count, sizeof(method_ref));
    for (size_t i = 0; i < profile.method_count; i++) {
        method_ref method = em_snapshot_method(profile.snapshot, i);
        profile.methods[i] = method;
        profile.opcodes = add_counts(profile.opcodes, method->opcodes);
        profile.calls = add_counts(profile.calls, method->calls);
    }
    qsort(profile.methods, profile.method_count, sizeof(method_ref), compare_heat);
    return profile;
}

void profile_free(struct profile *profile)
{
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
