#include "tools/emprof/calls/inclusive.h"

#include "tools/emprof/fail.h"

#include <stdlib.h>

struct node {
    method_ref method;
    struct arcs arcs;
    size_t next_arc;
    struct node *parent; /* in the search */
    bool is_seen;
    size_t finished;     /* its place in the order of finishing, from 1 */
    long double entries; /* its calls, but for those that close a cycle */
    long double opcodes; /* with those of its callees */
    long double calls;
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

struct cost *inclusive_costs(const em_snapshot *snapshot, const struct call_graph *graph)
{
    struct search search = {0};
    while (em_snapshot_method(snapshot, search.count))
        search.count++;
    search.nodes = allocate(search.count, sizeof *search.nodes);
    search.order = allocate(search.count, sizeof *search.order);
    for (size_t i = 0; i < search.count; i++) {
        method_ref method = em_snapshot_method(snapshot, i);
        search.nodes[i] = (struct node){.method = method,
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
