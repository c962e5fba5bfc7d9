#include "hosts/openjdk/count/method.h"

#include "hosts/classfile/describe.h"
#include "hosts/openjdk/count/steps.h"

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

static void free_plan(struct method *method)
{
    free(method->derivations);
    free(method->keys);
    free(method->checkpoints);
    free(method->exits);
    free(method->aligned_edges);
}

void method_free(struct method *method)
{
    free_plan(method);
    free(method->calls);
    free(method->graph);
    free(method);
}

/* `graph` is the one that the EM is shown. */
static uint32_t copy_site(struct method *method, const struct cf_graph *graph,
                          const struct site *site)
{
    const struct alignment *alignment = method->draft->alignment;
    const uint32_t offset = alignment ? alignment->offsets[site->offset] : site->offset;
    if (site->kind == SITE_CHECKPOINT) {
        method->checkpoints[method->checkpoint_count++].offset = offset;
        return KEY_CHECKPOINT;
    }
    if (site->kind == SITE_EXIT) {
        method->exits[method->exit_count++].key = cf_block_at(graph, offset);
        return KEY_EXIT;
    }
    return site->kind == SITE_ENTRY ? KEY_ENTRY : site->edge;
}

static bool copy_plan(struct method *method, const struct cf_graph *graph, const struct plan *plan,
                      enum plan_kind kind)
{
    const struct alignment *alignment = method->draft->alignment;
    const uint32_t aligned = alignment ? plan->graph.edge_count : 0;
    /* An earlier step may have tried, and failed. */
    free_plan(method);
    method->probe_count = plan_counters(plan);
    method->has_bytes = plan->meters.items != NULL;
    method->derivation_count = kind == PLAN_SPARSE ? 0 : plan->derivation_count;
    method->checkpoint_count = method->exit_count = 0;
    method->block_count = plan->graph.block_count;
    method->keys = calloc(method->probe_count, sizeof *method->keys);
    method->derivations = calloc(method->derivation_count + 1, sizeof *method->derivations);
    method->checkpoints = calloc(plan->checkpoint_count + 1, sizeof *method->checkpoints);
    method->exits = calloc(plan->exit_count + 1, sizeof *method->exits);
    method->aligned_edges = aligned ? calloc(aligned, sizeof *method->aligned_edges) : NULL;
    if (!method->keys || !method->derivations || !method->checkpoints || !method->exits ||
        (aligned && !method->aligned_edges))
        return false;
    for (uint32_t i = 0; i < method->probe_count; i++)
        method->keys[i] = i < plan->site_count ? copy_site(method, graph, &plan->sites[i])
                                               : KEY_ALLOCATED + (i - plan->site_count);
    for (uint32_t i = 0; i < aligned; i++)
        method->aligned_edges[i] = (em_edge){aligned_edge(alignment, &plan->graph, i),
                                             plan->graph.edges[i].from, plan->graph.edges[i].to};
    method->edges = aligned ? method->aligned_edges : ((em_graph *)method->graph)->edges;
    memcpy(method->derivations, plan->derivations,
           method->derivation_count * sizeof *method->derivations);
    return true;
}

em_status method_create_profile(struct method *method, em_collector *collector,
                                const struct plan *plan, enum plan_kind kind, em_error *error)
{
    const struct draft *draft = method->draft;
    const struct alignment *alignment = draft->alignment;
    const struct cf_class *cls = alignment ? alignment->cls : draft->rewriter.cls;
    const struct cf_code *code = alignment ? alignment->code : &cls->methods[draft->method].code;
    const struct cf_graph *graph = alignment ? &alignment->graph : &plan->graph;
    if (!method->calls)
        method->calls = cf_calls(cls, code);
    if (!method->graph)
        method->graph = cf_describe(cls, code, graph);
    uint32_t *keys = calloc(graph->edge_count + 1, sizeof *keys);
    uint8_t *backedges = calloc(graph->edge_count + 1, sizeof *backedges);
    em_status status = EM_ERROR_MEMORY;
    if (method->graph && method->calls && keys && backedges &&
        copy_plan(method, graph, plan, kind)) {
        const uint32_t count = kind == PLAN_SPARSE ? plan->site_count - 1 : graph->edge_count;
        for (uint32_t i = 0; i < count; i++) {
            keys[i] = kind == PLAN_SPARSE ? method->keys[1 + i] : i;
            backedges[i] = graph->edges[keys[i]].backedge;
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
    const em_graph_details counted = {.checkpoints = method->checkpoints,
                                      .checkpoint_count = method->checkpoint_count,
                                      .exits = method->exits,
                                      .exit_count = method->exit_count,
                                      .allocated = method->allocated,
                                      .copied = method->copied,
                                      .has_bytes = method->has_bytes};
    if (method->graph && em_graph_put(sink, method->graph, NULL) == EM_OK)
        cf_put_details(method->calls, counted, sink);
}

/* A derived count can fall: probes are read one by one, while the program runs. */
static void move_counter(em_counter *counter, int64_t change)
{
    const int64_t count = (int64_t)__atomic_load_n(counter, __ATOMIC_RELAXED) + change;
    __atomic_store_n(counter, count > 0 ? (uint64_t)count : 0, __ATOMIC_RELAXED);
}

static void move_edge(const struct method *method, const em_edge *edge, int64_t change)
{
    if (change && edge->key != CF_NONE)
        move_counter(em_profile_counter(method->profile, edge->key), change);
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
    surplus[0] = (int64_t)probes[0];
    for (uint32_t i = 1; i < method->probe_count; i++) {
        if (method->keys[i] < KEY_ENTRY)
            pass_along(surplus, &method->edges[method->keys[i]], (int64_t)probes[i]);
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
    int64_t *earlier = calloc(2 * (size_t)method->block_count, sizeof *earlier);
    if (!earlier)
        return false;
    int64_t *later = earlier + method->block_count;
    start_surplus(method, before, earlier);
    start_surplus(method, after, later);
    for (uint32_t i = 0; i < method->derivation_count; i++) {
        const struct derivation *step = &method->derivations[i];
        const em_edge *edge = &method->edges[step->edge];
        move_edge(method, edge,
                  derive(edge, step->block, later) - derive(edge, step->block, earlier));
    }
    free(earlier);
    return true;
}

bool method_add_counts(struct method *method, const uint64_t *before, const uint64_t *after)
{
    if (method->derivation_count > 0 && !add_derived(method, before, after))
        return false;
    em_checkpoint *checkpoint = method->checkpoints;
    em_key_count *exit = method->exits;
    for (uint32_t i = 0; i < method->probe_count; i++) {
        const int64_t change = (int64_t)(after[i] - before[i]);
        if (method->keys[i] == KEY_CHECKPOINT)
            checkpoint++->reached = after[i] > 0;
        else if (method->keys[i] == KEY_EXIT)
            exit++->count = after[i];
        else if (method->keys[i] == KEY_ALLOCATED)
            method->allocated = after[i];
        else if (method->keys[i] == KEY_COPIED)
            method->copied = after[i];
        else if (method->keys[i] == KEY_ENTRY)
            move_counter(em_profile_entries(method->profile), change);
        else
            move_edge(method, &method->edges[method->keys[i]], change);
    }
    return true;
}
