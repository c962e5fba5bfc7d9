#include "hosts/openjdk/method.h"

#include "hosts/classfile/describe.h"

#include <string.h>

static const char *append(char **end, const char *text)
{
    const char *copy = *end;
    *end = stpcpy(*end, text) + 1;
    return copy;
}

struct method *method_create(const struct cf_class *cls, const struct cf_member *member)
{
    const char *source = cls->source_file ? cls->source_file : "";
    const size_t size =
        strlen(cls->name) + strlen(member->name) + strlen(member->descriptor) + strlen(source) + 4;
    struct method *method = calloc(1, sizeof *method + size);
    if (!method)
        return NULL;
    char *end = method->names;
    method->info.class_name = append(&end, cls->name);
    method->info.name = append(&end, member->name);
    method->info.descriptor = append(&end, member->descriptor);
    method->info.source_file = cls->source_file ? append(&end, source) : NULL;
    method->info.bytecode_size = member->code.length;
    method->info.checksum = cf_checksum(cls, &member->code);
    return method;
}

void method_free(struct method *method)
{
    free(method->derivations);
    free(method->keys);
    free(method->checkpoints);
    free(method->calls);
    free(method->graph);
    free(method);
}

static bool copy_plan(struct method *method, const struct plan *plan, enum plan_kind kind)
{
    method->probe_count = plan->site_count;
    method->derivation_count = kind == PLAN_SPARSE ? 0 : plan->derivation_count;
    method->checkpoint_count = 0;
    /* An earlier step may have tried, and failed. */
    free(method->keys);
    free(method->derivations);
    free(method->checkpoints);
    method->keys = calloc(method->probe_count, sizeof *method->keys);
    method->derivations = calloc(method->derivation_count + 1, sizeof *method->derivations);
    method->checkpoints = calloc(plan->checkpoint_count + 1, sizeof *method->checkpoints);
    if (!method->keys || !method->derivations || !method->checkpoints)
        return false;
    for (uint32_t i = 0; i < method->probe_count; i++) {
        method->keys[i] = plan->sites[i].edge;
        if (plan->sites[i].kind == SITE_CHECKPOINT)
            method->checkpoints[method->checkpoint_count++].offset = plan->sites[i].offset;
    }
    memcpy(method->derivations, plan->derivations,
           method->derivation_count * sizeof *method->derivations);
    return true;
}

em_status method_create_profile(struct method *method, em_collector *collector,
                                const struct cf_class *cls, const struct cf_code *code,
                                const struct plan *plan, enum plan_kind kind, em_error *error)
{
    if (!method->calls)
        method->calls = cf_calls(cls, code);
    if (!method->graph)
        method->graph = cf_describe(cls, code, &plan->graph);
    uint32_t *keys = calloc(plan->graph.edge_count + 1, sizeof *keys);
    uint8_t *backedges = calloc(plan->graph.edge_count + 1, sizeof *backedges);
    em_status status = EM_ERROR_MEMORY;
    if (method->graph && method->calls && keys && backedges && copy_plan(method, plan, kind)) {
        const uint32_t count = kind == PLAN_SPARSE ? plan->site_count - 1 : plan->graph.edge_count;
        for (uint32_t i = 0; i < count; i++) {
            keys[i] = kind == PLAN_SPARSE ? method->keys[1 + i] : i;
            backedges[i] = plan->graph.edges[keys[i]].backedge;
        }
        const em_profile_spec spec = {sizeof spec, keys, backedges, count, method->info.checksum};
        status = em_profile_create(collector, method, &spec, &method->profile, error);
    } else {
        snprintf(error->message, sizeof error->message, "%s", em_status_name(status));
    }
    free(backedges);
    free(keys);
    return status;
}

/* The EM asks only once the method has a profile, and so after the plan has been copied. */
void method_put_graph(void *context, em_method handle, em_graph_sink *sink)
{
    (void)context;
    const struct method *method = handle;
    if (method->graph && em_graph_put(sink, method->graph, NULL) == EM_OK)
        cf_put_details(method->calls, method->checkpoints, method->checkpoint_count, sink);
}

/* A derived count can fall: probes are read one by one, while the program runs. */
static void move_counter(em_counter *counter, int64_t change)
{
    const int64_t count = (int64_t)__atomic_load_n(counter, __ATOMIC_RELAXED) + change;
    __atomic_store_n(counter, count > 0 ? (uint64_t)count : 0, __ATOMIC_RELAXED);
}

/* surplus[block] is what has entered the block less what has left it. */
static void pass_along(int64_t *surplus, const em_edge *edge, int64_t count)
{
    surplus[edge->to] += count;
    if (edge->from != EM_NO_BLOCK)
        surplus[edge->from] -= count;
}

static void start_surplus(const struct method *method, const uint64_t *probes, int64_t *surplus)
{
    const em_graph *graph = method->graph;
    surplus[0] = (int64_t)probes[0];
    for (uint32_t i = 1; i < method->probe_count; i++) {
        if (method->keys[i] != CF_NONE)
            pass_along(surplus, &graph->edges[method->keys[i]], (int64_t)probes[i]);
    }
}

static int64_t derive(const em_edge *edge, uint32_t block, int64_t *surplus)
{
    const int64_t count = edge->from == block ? surplus[block] : -surplus[block];
    pass_along(surplus, edge, count);
    return count > 0 ? count : 0;
}

static bool add_derived(const struct method *method, const uint64_t *before, const uint64_t *after)
{
    const em_graph *graph = method->graph;
    int64_t *earlier = calloc(2 * (size_t)graph->block_count, sizeof *earlier);
    if (!earlier)
        return false;
    int64_t *later = earlier + graph->block_count;
    start_surplus(method, before, earlier);
    start_surplus(method, after, later);
    for (uint32_t i = 0; i < method->derivation_count; i++) {
        const struct derivation *step = &method->derivations[i];
        const em_edge *edge = &graph->edges[step->edge];
        const int64_t change =
            derive(edge, step->block, later) - derive(edge, step->block, earlier);
        if (change)
            move_counter(em_profile_counter(method->profile, step->edge), change);
    }
    free(earlier);
    return true;
}

bool method_add_counts(const struct method *method, const uint64_t *before, const uint64_t *after)
{
    if (method->derivation_count > 0 && !add_derived(method, before, after))
        return false;
    em_checkpoint *checkpoint = method->checkpoints;
    for (uint32_t i = 0; i < method->probe_count; i++) {
        if (i > 0 && method->keys[i] == CF_NONE)
            checkpoint++->reached = after[i] > 0;
        else if (after[i] != before[i])
            move_counter(i == 0 ? em_profile_entries(method->profile)
                                : em_profile_counter(method->profile, method->keys[i]),
                         (int64_t)(after[i] - before[i]));
    }
    return true;
}
