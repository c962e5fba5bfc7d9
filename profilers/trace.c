#include "profilers/trace.h"

#include "port/error.h"
#include "port/number.h"
#include "profilers/profile.h"

static _Atomic(em_trace *) *head(const em_profile *profile)
{
    return profile_body(profile);
}

em_trace *emi_traces(const em_profile *profile)
{
    return atomic_load(head(profile));
}

uint64_t emi_trace_take(const em_trace *trace)
{
    const struct slab *slab = trace->cell.slab;
    em_counter *counter = cell_counters(trace->cell);
    uint64_t count = 0;
    for (uint32_t stripe = 0; stripe < slab->stripes; stripe++, counter += slab->stride)
        count = add_capped(count, __atomic_exchange_n(counter, 0, __ATOMIC_RELAXED));
    return count;
}

void emi_traces_detach(const em_profile *profile)
{
    for (const em_trace *trace = emi_traces(profile); trace; trace = trace->next)
        emi_cell_free(&profile_collector(profile)->slabs, trace->cell);
}

static em_trace *find_or_add(em_profile *profile, uint32_t offset, uint32_t length, uint32_t line)
{
    for (em_trace *trace = emi_traces(profile); trace; trace = trace->next) {
        if (trace->offset == offset)
            return trace;
    }
    em_collector *collector = profile_collector(profile);
    em_trace *trace = emi_arena_take(&profile->method->loader->arena, sizeof *trace);
    if (!trace)
        return NULL;
    *trace = (em_trace){.next = emi_traces(profile),
                        .collector = collector,
                        .cell = emi_cell_take(&collector->slabs, 1, profile),
                        .offset = offset,
                        .length = length,
                        .line = line};
    if (!trace->cell.slab)
        return NULL;
    atomic_store(head(profile), trace);
    return trace;
}

em_status em_trace_add(em_profile *profile, uint32_t offset, uint32_t length, uint32_t line,
                       em_trace **trace, em_error *error)
{
    REQUIRE(trace && profile && profile_kind(profile) == EM_COLLECTOR_TRACE, error);
    struct mutex *lock = &profile_collector(profile)->store->lock;
    mutex_lock(lock);
    *trace = find_or_add(profile, offset, length, line);
    mutex_unlock(lock);
    return *trace ? EM_OK : FAIL_MEMORY(error);
}

em_counter *em_trace_counter(const em_trace *trace)
{
    return trace ? cell_counters(trace->cell) : NULL;
}

em_status em_trace_set_entries(em_trace *trace, void *counting, void *plain, em_error *error)
{
    REQUIRE(trace, error);
    trace->counting_entry = counting;
    trace->plain_entry = plain;
    return EM_OK;
}

void *em_trace_entry(const em_trace *trace)
{
    if (!trace)
        return NULL;
    return trace->collector->is_counting ? trace->counting_entry : trace->plain_entry;
}
