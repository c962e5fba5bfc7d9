/* What a compiler reads while it compiles: live profiles, and the saved one. */
#include "em/driver/job.h"
#include "em/driver/preload.h"
#include "em/state/activity.h"
#include "profilers/kinds/value.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static em_collector *first_of_kind(em_manager *em, uint32_t collectors, em_collector_kind kind)
{
    for (uint32_t i = 0; i < em->store.collector_count; i++) {
        if (collectors >> i & 1 && em->store.collectors[i].config->kind == kind)
            return &em->store.collectors[i];
    }
    return NULL;
}

em_collector *em_job_collector(const em_job *job, em_collector_kind kind)
{
    const struct job *whole = (const struct job *)job;
    return job ? first_of_kind(whole->em, whole->config->fills, kind) : NULL;
}

/* The saved profile counts only for a step that uses a collector of that kind. */
static const em_method_record *saved_for(em_manager *em, const em_collector *collector,
                                         em_method method)
{
    if (!collector || !em->saved)
        return NULL;
    const em_method_info info = emi_describe(&em->store, method);
    return emi_preload_find(em, &info, NULL);
}

static void add_saved_counts(const em_method_record *saved, const uint32_t *keys, uint32_t count,
                             uint64_t *counts)
{
    for (uint32_t i = 0; saved->edge_count > 0 && i < count; i++) {
        const em_key_count *edge =
            bsearch(&keys[i], saved->edges, saved->edge_count, sizeof *edge, emi_compare_keys);
        counts[i] = add_capped(counts[i], edge ? edge->count : 0);
    }
}

static void add_live_counts(const em_profile *profile, const uint32_t *keys, uint32_t count,
                            uint64_t *counts)
{
    for (uint32_t i = 0; i < count; i++) {
        const int32_t place = emi_profile_place(profile, keys[i]);
        if (place >= 0)
            counts[i] = add_capped(counts[i], emi_profile_count(profile, 1 + (uint32_t)place));
    }
}

em_status em_job_counts(em_job *job, em_method method, uint32_t checksum, const uint32_t *keys,
                        uint32_t key_count, uint64_t *counts, uint64_t *entries, em_error *error)
{
    REQUIRE(job && method && entries && (key_count == 0 || (keys && counts)), error);
    em_manager *em = job_of(job)->em;
    const uint32_t uses = job_of(job)->config->uses;
    const em_method_record *saved =
        saved_for(em, first_of_kind(em, uses, EM_COLLECTOR_EDGE), method);
    bool has_profile = false;
    bool is_live = false;
    *entries = 0;
    for (uint32_t i = 0; i < key_count; i++)
        counts[i] = 0;
    lock(em);
    for (uint32_t left = uses; left; left &= left - 1) {
        const em_profile *profile =
            em_profile_find(&em->store.collectors[__builtin_ctz(left)], method);
        if (!profile || profile_kind(profile) != EM_COLLECTOR_EDGE)
            continue;
        has_profile = true;
        if (profile->checksum != checksum)
            continue;
        is_live = true;
        *entries = add_capped(*entries, emi_profile_count(profile, 0));
        add_live_counts(profile, keys, key_count, counts);
    }
    unlock(em);
    const bool has_saved_edges = saved && (saved->edge_count > 0 || saved->block_count > 0);
    if (has_saved_edges && saved->checksum == checksum) {
        *entries = add_capped(*entries, saved->calls);
        add_saved_counts(saved, keys, key_count, counts);
    } else if (!is_live) {
        return has_profile || has_saved_edges
                   ? FAIL(error, EM_ERROR_STALE,
                          "the profile is of other code: its checksum differs")
                   : FAIL(error, EM_ERROR_NOT_FOUND, "step %s has no edge profile of it",
                          job_of(job)->config->name);
    }
    return EM_OK;
}

static void add_value(em_values *values, uintptr_t value, uint64_t count)
{
    uint32_t at = 0;
    while (at < values->count && values->top[at].value != value)
        at++;
    if (at == EM_MAX_VALUES) {
        values->other = add_capped(values->other, count);
        return;
    }
    if (at == values->count)
        values->top[values->count++] = (em_value_count){value, 0};
    const em_value_count grown = {value, add_capped(values->top[at].count, count)};
    for (; at > 0 && values->top[at - 1].count < grown.count; at--)
        values->top[at] = values->top[at - 1];
    values->top[at] = grown;
}

/* Pins the values' loaders too. Returns false if memory runs out. */
static bool add_live_values(struct job *job, const em_profile *profile, uint32_t place,
                            em_values *values)
{
    struct stored_loader *loaders[EM_MAX_VALUES];
    em_values live;
    emi_values_read(profile, place, &live, loaders);
    values->total = add_capped(values->total, live.total);
    values->other = add_capped(values->other, live.other);
    for (uint32_t i = 0; i < live.count; i++) {
        if (!emi_job_pin(job, (struct loader *)(loaders[i] ? loaders[i] : profile->method->loader)))
            return false;
        add_value(values, live.top[i].value, live.top[i].count);
    }
    return true;
}

/* Turns a saved name into a value that lasts as long as the job. */
static bool resolve(struct job *job, em_method method, const char *name, uintptr_t *value)
{
    em_manager *em = job->em;
    const em_host *host = &em->store.host;
    if (!host->value_name) {
        char *end = NULL;
        *value = (uintptr_t)strtoull(name, &end, 10);
        return !host->value_loader && end != name && !*end;
    }
    /* No loader may be released between finding the value and pinning its loader. */
    struct activity activity;
    emi_enter(em, &activity, ACTIVITY_CALL);
    emi_hold(em);
    unlock(em);
    bool is_found = host->find_value && host->find_value(host->context, method, name, value);
    em_loader handle =
        is_found && host->value_loader ? host->value_loader(host->context, *value) : NULL;
    struct loader *loader = NULL;
    lock(em);
    if (handle)
        is_found = find_loader(em, handle, &loader, NULL) == EM_OK && emi_job_pin(job, loader);
    emi_unhold(em);
    emi_leave(em, &activity);
    return is_found;
}

static void add_saved_values(struct job *job, em_method method, const em_site_record *site,
                             em_values *values)
{
    values->total = add_capped(values->total, site->other);
    values->other = add_capped(values->other, site->other);
    for (uint32_t i = 0; i < site->value_count; i++) {
        const uint64_t count = site->values[i].count;
        uintptr_t value = 0;
        values->total = add_capped(values->total, count);
        if (resolve(job, method, site->values[i].name, &value))
            add_value(values, value, count);
        else
            values->other = add_capped(values->other, count);
    }
}

em_status em_job_values(em_job *job, em_method method, uint32_t key, em_values *values,
                        em_error *error)
{
    REQUIRE(job && method && values, error);
    em_manager *em = job_of(job)->em;
    const em_collector *collector =
        first_of_kind(em, job_of(job)->config->uses, EM_COLLECTOR_VALUE);
    bool is_live = false;
    bool is_pinned = true;
    memset(values, 0, sizeof *values);
    lock(em);
    for (uint32_t left = job_of(job)->config->uses; left; left &= left - 1) {
        const em_profile *profile =
            em_profile_find(&em->store.collectors[__builtin_ctz(left)], method);
        const int32_t place = profile && profile_kind(profile) == EM_COLLECTOR_VALUE
                                  ? emi_profile_place(profile, key)
                                  : -1;
        is_live |= place >= 0;
        is_pinned &= place < 0 || add_live_values(job_of(job), profile, (uint32_t)place, values);
    }
    unlock(em);
    if (!is_pinned)
        return FAIL_MEMORY(error);
    const em_method_record *saved = saved_for(em, collector, method);
    const em_site_record *site =
        saved && saved->site_count > 0
            ? bsearch(&key, saved->sites, saved->site_count, sizeof *site, emi_compare_keys)
            : NULL;
    if (site)
        add_saved_values(job_of(job), method, site, values);
    else if (!is_live)
        return FAIL(error, EM_ERROR_NOT_FOUND, "step %s has no value profile of site %" PRIu32,
                    job_of(job)->config->name, key);
    return EM_OK;
}
