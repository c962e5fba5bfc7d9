#include "hosts/emvm/tiers/probes.h"

#include "hosts/classfile/graph.h"
#include "hosts/classfile/opcodes.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/runtime/loader.h"

struct profiles {
    em_collector *collectors[MAX_PROBES]; /* by kind */
    em_profile *profiles[MAX_PROBES];
};

/* Edges and blocks are keyed by their index, and calls by their offset. */
static uint32_t list_keys(em_collector_kind kind, const struct cf_code *code,
                          const struct cf_graph *graph, uint32_t *keys, uint8_t *backedges)
{
    uint32_t count = 0;
    for (; kind == EM_COLLECTOR_EDGE && count < graph->edge_count; count++) {
        keys[count] = count;
        backedges[count] = graph->edges[count].backedge;
    }
    for (; kind == EM_COLLECTOR_BLOCK && count < graph->block_count; count++)
        keys[count] = count;
    for (uint32_t pc = 0; kind == EM_COLLECTOR_VALUE && pc < code->length;
         pc += cf_instruction_length(code->bytes, code->length, pc)) {
        if (code->bytes[pc] == OP_INVOKEVIRTUAL || code->bytes[pc] == OP_INVOKEINTERFACE)
            keys[count++] = pc;
    }
    return count;
}

em_status profile_open(const em_job *job, em_collector_kind kind, const struct cf_graph *graph,
                       em_profile **profile, em_error *error)
{
    em_collector *collector = em_job_collector(job, kind);
    struct method *method = job->method;
    if (!collector)
        return EM_OK;
    const size_t most = (size_t)method->code->length + graph->edge_count;
    uint32_t *keys = allocate(most * sizeof *keys);
    uint8_t *backedges = allocate(most);
    const em_profile_spec spec = {
        .size = sizeof spec,
        .keys = keys,
        .backedges = kind == EM_COLLECTOR_EDGE ? backedges : NULL,
        .key_count = list_keys(kind, method->code, graph, keys, backedges),
        .checksum = method->checksum,
    };
    const em_status status = em_profile_create(collector, method, &spec, profile, error);
    free(backedges);
    free(keys);
    return status == EM_ERROR_EXISTS ? EM_OK : status;
}

em_status trace_open(const em_job *job, const struct cf_graph *graph, em_profile **profile,
                     em_trace **trace, em_error *error)
{
    const struct method *method = job->method;
    const em_status status = profile_open(job, EM_COLLECTOR_TRACE, graph, profile, error);
    if (status != EM_OK || !*profile)
        return status;
    const uint32_t line = cf_line_at(method->class->file, method->code, 0);
    return em_trace_add(*profile, 0, method->code->length, line, trace, error);
}

em_status profiles_open(const em_job *job, struct cf_graph *graph, struct profiles **profiles,
                        em_error *error)
{
    const struct method *method = job->method;
    struct cf_error fault;
    if (!cf_graph_build(method->code, graph, &fault))
        return refuse_job(fault.message, error);
    struct profiles *opened = *profiles = loader_allocate(job->loader, sizeof *opened);
    em_status status = EM_OK;
    for (em_collector_kind kind = 0; kind <= EM_COLLECTOR_BLOCK && status == EM_OK; kind++) {
        opened->collectors[kind] = em_job_collector(job, kind);
        status = profile_open(job, kind, graph, &opened->profiles[kind], error);
    }
    if (status != EM_OK)
        cf_graph_free(graph);
    return status;
}

em_collector *profiles_collector(const struct profiles *profiles, em_collector_kind kind)
{
    return profiles ? profiles->collectors[kind] : NULL;
}

static em_counter *find_counter(const em_profile *profile, em_collector_kind kind, enum event event,
                                uint32_t key)
{
    if (!profile || kind == EM_COLLECTOR_VALUE)
        return NULL;
    if (event == EVENT_ENTRY)
        return em_profile_entries(profile);
    if (kind == EM_COLLECTOR_ENTRY_BACKEDGE)
        return event == EVENT_BACKEDGE ? em_profile_backedges(profile) : NULL;
    const bool counts_it = (kind == EM_COLLECTOR_BLOCK) == (event == EVENT_BLOCK);
    return counts_it ? em_profile_counter(profile, key) : NULL;
}

uint32_t profiles_probes(const struct profiles *profiles, enum event event, uint32_t key,
                         struct probe probes[MAX_PROBES])
{
    uint32_t count = 0;
    for (em_collector_kind kind = 0; profiles && kind <= EM_COLLECTOR_BLOCK; kind++) {
        em_profile *profile = profiles->profiles[kind];
        em_counter *counter = find_counter(profile, kind, event, key);
        if (!counter)
            continue;
        em_collector_info info = {.size = sizeof info};
        em_collector_describe(profiles->collectors[kind], &info, NULL);
        const bool is_entry = event == EVENT_ENTRY;
        const uint64_t threshold = is_entry ? info.entry_threshold : info.backedge_threshold;
        probes[count++] = (struct probe){
            .counter = counter,
            .is_plain = info.mode == EM_COUNTERS_PLAIN && !info.sync &&
                        info.counting == EM_COUNTING_CONTINUOUS,
            .layout = em_profile_layout(profile),
            .collector = profiles->collectors[kind],
            .profile = profile,
            .threshold = info.sync ? threshold : 0,
            .backedge = is_entry ? EM_NO_KEY : key,
        };
    }
    return count;
}

void probe_count(const struct probe *probe, uint32_t thread)
{
    if (!em_collector_is_counting(probe->collector))
        return;
    const uint64_t count = em_count(probe->counter, 1, probe->layout, thread);
    if (probe->threshold && count % probe->threshold == 0)
        em_profile_reached(probe->profile, probe->backedge, NULL);
}

em_value_site *profiles_receiver_site(const struct profiles *profiles, uint32_t pc)
{
    const em_profile *profile = profiles ? profiles->profiles[EM_COLLECTOR_VALUE] : NULL;
    return profile ? em_value_site_find(profile, pc) : NULL;
}
