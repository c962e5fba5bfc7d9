#include "hosts/openjdk/rewrite/plan.h"

#include "hosts/classfile/opcodes.h"
#include "hosts/openjdk/rewrite/checkpoints.h"
#include "hosts/openjdk/rewrite/throws.h"

#include <stdlib.h>
#include <string.h>

struct node {
    uint32_t parent; /* towards the block that stands for its tree */
    int32_t loop_depth;
    uint32_t spared_count;
    uint32_t spared; /* the XOR of its spared edges' keys: the edge, when one is left */
    bool is_balanced;
};

struct candidate {
    uint32_t edge;
    int32_t cost; /* of a probe on it, as a rank */
};

struct planner {
    const struct cf_code *code;
    enum plan_kind kind;
    struct plan *plan;
    struct node *nodes; /* by block, and one more that stands for all unbalanced blocks */
    struct candidate *candidates;
    struct site *sites; /* by key */
};

static void describe_blocks(struct planner *planner, const struct cf_class *cls,
                            const struct cf_member *method)
{
    const struct cf_graph *graph = &planner->plan->graph;
    struct node *nodes = planner->nodes;
    const bool keeps_this = planner->kind != PLAN_SPARSE && method_keeps_this(method);
    for (uint32_t key = 0; key < graph->edge_count; key++) {
        if (graph->edges[key].backedge) {
            nodes[graph->edges[key].to].loop_depth++;
            nodes[graph->edges[key].from + 1].loop_depth--;
        }
    }
    for (uint32_t i = 0; i < graph->block_count; i++) {
        const struct cf_block *block = &graph->blocks[i];
        nodes[i + 1].loop_depth += nodes[i].loop_depth;
        nodes[i].is_balanced =
            block->edge_count > 0 &&
            (planner->kind == PLAN_SPARSE ||
             !range_may_throw(cls, &method->code, block->offset, block->last + 1, keeps_this));
        nodes[i].parent = nodes[i].is_balanced ? i : graph->block_count;
    }
    nodes[graph->block_count].parent = graph->block_count;
}

/* Deeper loops run more often and throws hardly ever. Of equals, a trampoline costs the most. */
static int32_t probe_cost(const struct planner *planner, uint32_t key)
{
    const struct cf_graph *graph = &planner->plan->graph;
    const struct cf_edge *edge = &graph->edges[key];
    if (planner->sites[key].is_exposed)
        return INT32_MAX;
    if (planner->code->bytes[graph->blocks[edge->to].last] == OP_ATHROW)
        return -1;
    const int32_t from = planner->nodes[edge->from].loop_depth;
    const int32_t to = planner->nodes[edge->to].loop_depth;
    return 2 * (from < to ? from : to) + (planner->sites[key].kind == SITE_TRAMPOLINE);
}

static int dearest_first(const void *left, const void *right)
{
    const struct candidate *first = left;
    const struct candidate *second = right;
    if (first->cost != second->cost)
        return first->cost > second->cost ? -1 : 1;
    return first->edge < second->edge ? -1 : 1;
}

static uint32_t tree_of(struct node *nodes, uint32_t block)
{
    while (nodes[block].parent != block)
        block = nodes[block].parent = nodes[nodes[block].parent].parent;
    return block;
}

static void note_spared(struct node *node, uint32_t key, bool is_added)
{
    node->spared_count = is_added ? node->spared_count + 1 : node->spared_count - 1;
    node->spared ^= key;
}

/* Kruskal's algorithm. The site of a spared edge loses its key. */
static void spare_edges(struct planner *planner)
{
    const struct cf_graph *graph = &planner->plan->graph;
    uint32_t count = 0;
    for (uint32_t key = 0; key < graph->edge_count && graph->edges[key].from != CF_NONE; key++) {
        if (planner->kind != PLAN_SPARSE || !graph->edges[key].backedge)
            planner->candidates[count++] = (struct candidate){key, probe_cost(planner, key)};
    }
    qsort(planner->candidates, count, sizeof *planner->candidates, dearest_first);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t key = planner->candidates[i].edge;
        const struct cf_edge *edge = &graph->edges[key];
        const uint32_t from = tree_of(planner->nodes, edge->from);
        const uint32_t to = tree_of(planner->nodes, edge->to);
        if (from == to)
            continue;
        planner->nodes[from].parent = to;
        planner->sites[key].edge = CF_NONE;
        note_spared(&planner->nodes[edge->from], key, true);
        note_spared(&planner->nodes[edge->to], key, true);
    }
}

/* Takes the forest apart from its leaves. */
static void order_derivations(struct planner *planner)
{
    struct plan *plan = planner->plan;
    struct node *nodes = planner->nodes;
    for (uint32_t leaf = 0; leaf < plan->graph.block_count; leaf++) {
        for (uint32_t at = leaf; nodes[at].is_balanced && nodes[at].spared_count == 1;) {
            const uint32_t key = nodes[at].spared;
            const struct cf_edge *edge = &plan->graph.edges[key];
            plan->derivations[plan->derivation_count++] = (struct derivation){key, at};
            note_spared(&nodes[edge->from], key, false);
            note_spared(&nodes[edge->to], key, false);
            at = edge->to == at ? edge->from : edge->to;
        }
    }
}

static int in_code_order(const void *left, const void *right)
{
    const struct site *first = left;
    const struct site *second = right;
    if (first->offset != second->offset)
        return first->offset < second->offset ? -1 : 1;
    if (first->kind != second->kind)
        return first->kind < second->kind ? -1 : 1;
    return first->edge < second->edge ? -1 : 1;
}

static bool list_sites(struct planner *planner, struct cf_error *error)
{
    struct plan *plan = planner->plan;
    plan->sites[plan->site_count++] = (struct site){.edge = CF_NONE, .kind = SITE_ENTRY};
    for (uint32_t key = 0; key < plan->graph.edge_count; key++) {
        const struct site *site = &planner->sites[key];
        if (site->edge == CF_NONE)
            continue;
        if (site->is_exposed)
            return CF_FAIL(error,
                           "a probe at offset %u, where a monitor is held outside any handler, "
                           "would stop HotSpot from compiling it",
                           site->offset);
        plan->sites[plan->site_count++] = *site;
    }
    return true;
}

static bool choose_sites(struct planner *planner, const struct cf_class *cls,
                         const struct cf_member *method, struct cf_error *error)
{
    struct plan *plan = planner->plan;
    if (!plan->sites || !plan->derivations || !planner->nodes || !planner->candidates ||
        !planner->sites || !sites_find(&method->code, &plan->graph, planner->sites))
        return CF_FAIL(error, "out of memory");
    describe_blocks(planner, cls, method);
    spare_edges(planner);
    order_derivations(planner);
    if (!list_sites(planner, error))
        return false;
    if (planner->kind == PLAN_CHECKED &&
        !(checkpoints_add(cls, method, plan) && exits_add(&method->code, plan)))
        return CF_FAIL(error, "out of memory");
    qsort(plan->sites, plan->site_count, sizeof *plan->sites, in_code_order);
    return true;
}

static bool list_returns(const struct cf_code *code, struct plan *plan, struct cf_error *error)
{
    plan->sites = calloc((size_t)plan->graph.block_count + 1, sizeof *plan->sites);
    if (!plan->sites)
        return CF_FAIL(error, "out of memory");
    plan->sites[plan->site_count++] = (struct site){0, CF_NONE, SITE_ENTRY};
    for (uint32_t i = 0; i < plan->graph.block_count; i++) {
        const uint32_t last = plan->graph.blocks[i].last;
        if (code->bytes[last] >= OP_IRETURN && code->bytes[last] <= OP_RETURN)
            plan->sites[plan->site_count++] = (struct site){last, CF_NONE, SITE_DIRECT};
    }
    return true;
}

bool plan_make(const struct cf_class *cls, const struct cf_member *method, enum plan_kind kind,
               struct plan *plan, struct cf_error *error)
{
    *plan = (struct plan){0};
    if (!cf_graph_build(&method->code, &plan->graph, error))
        return false;
    if (plan->graph.has_subroutines)
        return CF_FAIL(error, "it uses jsr or ret");
    if (method->code.length == 1 && strcmp(method->name, "finalize") == 0 &&
        strcmp(method->descriptor, "()V") == 0)
        return CF_FAIL(error, "a probe in an empty finalize() would make its objects finalizable");
    if (kind == PLAN_MUTED)
        return list_returns(&method->code, plan, error);
    const size_t blocks = (size_t)plan->graph.block_count + 1;
    const size_t edges = (size_t)plan->graph.edge_count + 1;
    plan->sites = calloc(edges, sizeof *plan->sites);
    plan->derivations = calloc(blocks, sizeof *plan->derivations);
    struct planner planner = {.code = &method->code,
                              .kind = kind,
                              .plan = plan,
                              .nodes = calloc(blocks, sizeof *planner.nodes),
                              .candidates = calloc(edges, sizeof *planner.candidates),
                              .sites = calloc(edges, sizeof *planner.sites)};
    const bool is_made = choose_sites(&planner, cls, method, error);
    free(planner.sites);
    free(planner.candidates);
    free(planner.nodes);
    return is_made;
}

void plan_free(struct plan *plan)
{
    free(plan->meters.items);
    free(plan->derivations);
    free(plan->sites);
    cf_graph_free(&plan->graph);
}
