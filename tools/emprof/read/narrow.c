#include "tools/emprof/read/narrow.h"

#include "tools/emprof/base/text.h"
#include "tools/emprof/calls/inclusive.h"

#include <stdlib.h>

/* The work of a method that the host could not count is missing from some charge, so it stays for
 * the reports to name. */
static bool hides_work(method_ref method)
{
    return method->state == EM_STATE_SKIPPED && !method_is_empty(method);
}

struct filter {
    const struct profile *profile;
    json_t *skipped; /* their names */
};

static bool stays(void *context, const char *name)
{
    const struct filter *filter = context;
    return json_object_get(filter->skipped, name) ||
           profile_wants_class(filter->profile, name, split_name(name).class_name);
}

static void warn_of_unused(const struct profile *profile, json_t *patterns, const char *option)
{
    for (void *each = json_object_iter(patterns); each;
         each = json_object_iter_next(patterns, each)) {
        const char *pattern = json_object_iter_key(each);
        method_ref method = NULL;
        for (size_t i = 0;
             (method = em_snapshot_method(profile->snapshot, i)) &&
             !pattern_fits(pattern, method->name, split_name(method->name).class_name);)
            i++;
        if (!method)
            note("warning: %s has no class that fits %s %s", profile->path, option, pattern);
    }
}

static void add_note(const struct profile *profile, em_note_kind kind, const char *text)
{
    em_error error;
    require_ok(em_snapshot_add_note(profile->snapshot, kind, text, &error), &error);
}

static void charge(const struct profile *profile, const bool *pays)
{
    em_snapshot *snapshot = profile->snapshot;
    struct call_graph graph = call_graph_build(snapshot);
    struct charge *charges = charge_payers(snapshot, &graph, pays);
    call_graph_free(&graph);
    em_error error;
    uint64_t elsewhere = 0;
    method_ref method = NULL;
    for (size_t i = 0; (method = em_snapshot_method(snapshot, i)); i++) {
        const uint64_t *work = charges[i].work;
        if (pays[i])
            require_ok(em_snapshot_charge(snapshot, method, work[OPCODES], work[ALLOCATED],
                                          work[COPIED], &error),
                       &error);
        else
            elsewhere = add_counts(elsewhere, work[OPCODES]);
        if (!pays[i] && method->counts != EM_COUNTS_COMPLETE && !method_is_empty(method))
            add_note(profile, EM_NOTE_GAP, NOTE_UNDERCHARGED);
    }
    require_ok(em_snapshot_add_stat(snapshot, STAT_ELSEWHERE, elsewhere, &error), &error);
    free(charges);
}

static void announce_scope(const struct profile *profile)
{
    for (size_t i = 0; i < profile->recorded_count; i++)
        warn_of_unused(profile, profile->recorded[i].included, "--include");
    if (!profile->asked)
        return;
    warn_of_unused(profile, profile->asked->included, "--include");
    if (profile->recorded_count == 0)
        warn_of_unused(profile, profile->asked->excluded, "--exclude");
    char *text = scope_as_note(profile->asked);
    add_note(profile, EM_NOTE_SCOPE, text);
    free(text);
}

void narrow_to_scope(struct profile *profile)
{
    if (!profile_has_scope(profile))
        return;
    announce_scope(profile);
    struct filter filter = {profile, require_memory(json_object())};
    bool *pays = NULL;
    method_ref method = NULL;
    for (size_t i = 0; (method = em_snapshot_method(profile->snapshot, i)); i++) {
        if (hides_work(method))
            set_member(filter.skipped, method->name, json_true());
        pays = make_room(pays, i, sizeof *pays);
        pays[i] = stays(&filter, method->name);
        profile->is_narrowed |= !pays[i];
    }
    if (pays && profile->is_narrowed)
        charge(profile, pays);
    em_error error;
    require_ok(em_snapshot_filter(profile->snapshot, stays, &filter, &error), &error);
    json_decref(filter.skipped);
    free(pays);
}
