#include "tools/emprof/calls/inclusive.h"

#include "tools/emprof/base/fail.h"

#include <stdlib.h>

enum {
    CHARGING_ROUNDS = 50
};

struct node {
    method_ref method;
    size_t index; /* in the snapshot */
    struct arcs arcs;
    size_t next_arc;
    struct node *parent; /* in the search */
    bool is_seen;
    size_t finished;     /* its place in the order of finishing, from 1 */
    long double entries; /* its calls, but for those that close a cycle */
    long double opcodes; /* with those of its callees */
    long double calls;
    bool pays;
    double unexplained;    /* of its calls */
    double owed[MEASURES]; /* work that it has yet to pass to its callers */
    double kept[MEASURES];
};

struct search {
    struct node *nodes; /* by the address of the method */
    size_t count;
    size_t *order; /* callees before their callers */
    size_t finished;
};

static int compare_nodes(const void *left, const void *right)
{
    return COMPARE((uintptr_t)((const struct node *)left)->method,
                   (uintptr_t)((const struct node *)right)->method);
}

static struct node *node_of(const struct search *search, method_ref method)
{
    return bsearch(&(struct node){.method = method}, search->nodes, search->count,
                   sizeof(struct node), compare_nodes);
}

static struct node *callee_of(const struct search *search, const struct arc *arc)
{
    return arc->callee && arc_is_counted(arc) ? node_of(search, arc->callee) : NULL;
}

/* Depth first, with no recursion: a chain of calls may be as long as the profile. */
static void search_from(struct search *search, struct node *node)
{
    if (!node || node->is_seen)
        return;
    node->is_seen = true;
    while (node) {
        if (node->next_arc == node->arcs.count) {
            search->order[search->finished] = (size_t)(node - search->nodes);
            node->finished = ++search->finished;
            node = node->parent;
            continue;
        }
        struct node *callee = callee_of(search, &node->arcs.items[node->next_arc++]);
        if (callee && !callee->is_seen) {
            callee->is_seen = true;
            callee->parent = node;
            node = callee;
        }
    }
}

static void count_entries(const struct search *search, const struct call_graph *graph)
{
    for (const struct arc *arc = graph->by_caller; arc < graph->by_caller + graph->count; arc++) {
        struct node *callee = callee_of(search, arc);
        if (callee && callee->finished < node_of(search, arc->caller)->finished)
            callee->entries += (long double)arc->count;
    }
}

static uint64_t as_count(long double amount)
{
    return amount + 0.5L < (long double)UINT64_MAX ? (uint64_t)(amount + 0.5L) : UINT64_MAX;
}

static void add_callees(const struct search *search, struct node *node, struct cost *costs)
{
    for (size_t i = 0; i < node->arcs.count; i++) {
        const struct node *callee = callee_of(search, &node->arcs.items[i]);
        if (!callee || callee->finished >= node->finished)
            continue;
        const long double part = (long double)node->arcs.items[i].count / callee->entries;
        node->opcodes += part * callee->opcodes;
        node->calls += part * callee->calls;
        costs[i] = (struct cost){as_count(part * callee->opcodes), as_count(part * callee->calls)};
    }
}

static struct search search_all(const em_snapshot *snapshot, const struct call_graph *graph)
{
    struct search search = {0};
    while (em_snapshot_method(snapshot, search.count))
        search.count++;
    search.nodes = allocate(search.count, sizeof *search.nodes);
    search.order = allocate(search.count, sizeof *search.order);
    for (size_t i = 0; i < search.count; i++) {
        method_ref method = em_snapshot_method(snapshot, i);
        search.nodes[i] = (struct node){.method = method,
                                        .index = i,
                                        .arcs = arcs_from(graph, method),
                                        .entries = (long double)unexplained_calls(graph, method),
                                        .opcodes = (long double)method->opcodes,
                                        .calls = (long double)method->calls};
    }
    qsort(search.nodes, search.count, sizeof *search.nodes, compare_nodes);
    /* A cycle is best cut where it returns to its way in, so methods with no callers start. */
    for (size_t i = 0; i < 2 * search.count; i++) {
        method_ref method = em_snapshot_method(snapshot, i % search.count);
        if (i >= search.count || arcs_into(graph, method).count == 0)
            search_from(&search, node_of(&search, method));
    }
    return search;
}

struct cost *inclusive_costs(const em_snapshot *snapshot, const struct call_graph *graph)
{
    const struct search search = search_all(snapshot, graph);
    count_entries(&search, graph);
    struct cost *costs = allocate(graph->count, sizeof *costs);
    for (size_t i = 0; i < search.count; i++) {
        struct node *node = &search.nodes[search.order[i]];
        add_callees(&search, node, costs + (node->arcs.items - graph->by_caller));
    }
    free(search.order);
    free(search.nodes);
    return costs;
}

/* `callers` is by the arcs of `by_callee`, and has NULL for one that is not counted. Unless
 * `follows_cycles`, an arc that closes one gets nothing. */
static void pass_to_callers(struct node *node, struct arcs arcs, struct node *const *callers,
                            bool follows_cycles)
{
    double *calls = allocate(arcs.count, sizeof *calls);
    double sum = node->unexplained;
    for (size_t i = 0; i < arcs.count; i++) {
        const struct node *caller = callers[i];
        if (caller && caller != node &&
            (follows_cycles || caller->pays || caller->finished > node->finished))
            sum += calls[i] = (double)arcs.items[i].count;
    }
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        const double owed = node->owed[measure];
        node->owed[measure] = 0;
        node->kept[measure] += sum > 0 ? owed * node->unexplained / sum : owed;
        for (size_t i = 0; i < arcs.count; i++) {
            if (calls[i] > 0)
                (callers[i]->pays ? callers[i]->kept : callers[i]->owed)[measure] +=
                    owed * calls[i] / sum;
        }
    }
    free(calls);
}

/* Virtual calls join much of the JDK into one cycle, and to cut that at once would send work far
 * astray. So work goes round, and only what deep recursion still holds at the end takes the cut. */
static void pass_all_on(const struct search *search, const struct call_graph *graph)
{
    struct node **callers = (struct node **)allocate(graph->count, sizeof(void *));
    for (size_t i = 0; i < graph->count; i++)
        callers[i] = arc_is_counted(&graph->by_callee[i])
                         ? node_of(search, graph->by_callee[i].caller)
                         : NULL;
    for (size_t round = 0; round <= CHARGING_ROUNDS; round++) {
        for (size_t i = 0; i < search->count; i++) {
            struct node *node = &search->nodes[search->order[i]];
            if (node->owed[OPCODES] + node->owed[ALLOCATED] + node->owed[COPIED] <= 0)
                continue;
            const struct arcs arcs = arcs_into(graph, node->method);
            pass_to_callers(node, arcs, callers + (arcs.items - graph->by_callee),
                            round < CHARGING_ROUNDS);
        }
    }
    free((void *)callers);
}

struct charge *charge_payers(const em_snapshot *snapshot, const struct call_graph *graph,
                             const bool *pays)
{
    const struct search search = search_all(snapshot, graph);
    struct node *end = search.nodes + search.count;
    for (struct node *node = search.nodes; node < end; node++) {
        node->pays = pays[node->index];
        node->unexplained = (double)node->entries;
        for (enum measure measure = 0; !node->pays && measure < MEASURES; measure++)
            node->owed[measure] = (double)method_work(node->method, measure);
    }
    pass_all_on(&search, graph);
    struct charge *charges = allocate(search.count, sizeof *charges);
    for (const struct node *node = search.nodes; node < end; node++) {
        for (enum measure measure = 0; measure < MEASURES; measure++)
            charges[node->index].work[measure] = as_count(node->kept[measure]);
    }
    free(search.order);
    free(search.nodes);
    return charges;
}
