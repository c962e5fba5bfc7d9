/* Trace profiles: a list of pieces of code, each with a cell of one counter. The list only grows at
 * its head, so it can be walked without the lock. */
#include "port/error.h"
#include "port/number.h"
#include "profilers/kinds/kinds.h"
#include "profilers/profile.h"

#include <em/trace.h>

struct em_trace {
    em_trace *next;
    const em_collector *collector;
    struct cell cell;
    _Atomic(void *) counting_entry;
    _Atomic(void *) plain_entry;
    uint32_t offset;
    uint32_t length;
    uint32_t line;
};

static _Atomic(em_trace *) *head(const em_profile *profile)
{
    return profile_body(profile);
}

static em_trace *newest_trace(const em_profile *profile)
{
    return atomic_load(head(profile));
}

/* Returns the count and sets it to zero. */
static uint64_t take_count(const em_trace *trace)
{
    const struct slab *slab = trace->cell.slab;
    em_counter *counter = cell_counters(trace->cell);
    uint64_t count = 0;
    for (uint32_t stripe = 0; stripe < slab->stripes; stripe++, counter += slab->stride)
        count = add_capped(count, __atomic_exchange_n(counter, 0, __ATOMIC_RELAXED));
    return count;
}

static void reset(const em_profile *profile)
{
    for (const em_trace *trace = newest_trace(profile); trace; trace = trace->next)
        take_count(trace);
}

static void detach(const em_profile *profile)
{
    for (const em_trace *trace = newest_trace(profile); trace; trace = trace->next)
        emi_cell_free(&profile_collector(profile)->slabs, trace->cell);
}

static em_trace *find_or_add(em_profile *profile, uint32_t offset, uint32_t length, uint32_t line)
{
    for (em_trace *trace = newest_trace(profile); trace; trace = trace->next) {
        if (trace->offset == offset)
            return trace;
    }
    em_collector *collector = profile_collector(profile);
    em_trace *trace = emi_arena_take(&profile->method->loader->arena, sizeof *trace);
    if (!trace)
        return NULL;
    *trace = (em_trace){.next = newest_trace(profile),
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

static em_trace_record read_trace(const em_trace *trace, uint32_t flags)
{
    return (em_trace_record){trace->collector->config->step,
                             trace->offset,
                             trace->length,
                             trace->line,
                             trace->collector->has_gaps ? EM_COUNTS_SAMPLED : EM_COUNTS_COMPLETE,
                             flags & EM_SNAPSHOT_RESET_TRACES
                                 ? take_count(trace)
                                 : emi_slab_read(trace->cell.slab, cell_counters(trace->cell))};
}

static void read_traces(const em_profile *newest, struct reading *reading)
{
    const em_trace *firsts[MAX_COLLECTORS];
    size_t lists = 0;
    size_t count = 0;
    for (const em_profile *profile = newest; profile; profile = profile_next_of_kind(profile)) {
        firsts[lists] = newest_trace(profile);
        for (const em_trace *trace = firsts[lists++]; trace; trace = trace->next)
            count++;
    }
    em_trace_record *traces = reading_take(reading, count, sizeof *traces);
    reading->record.traces = traces;
    for (size_t i = 0; traces && i < lists; i++) {
        for (const em_trace *trace = firsts[i]; trace; trace = trace->next)
            traces[reading->record.trace_count++] = read_trace(trace, reading->flags);
    }
}

const struct kind emi_trace_kind = {
    .fixed_bytes = sizeof(void *), .reset = reset, .detach = detach, .read = read_traces};
