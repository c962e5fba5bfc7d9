#include "tools/emprof/calls/graph.h"

#include "tools/emprof/base/text.h"
#include "tools/emprof/calls/types.h"
#include "tools/emprof/calls/unfinished.h"
#include "tools/emprof/profile/flow.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SETTLING_PASSES = 3,
    FITTING_ROUNDS = 30
};

/* The first guess for a doubtful target, against that for a sure one. */
static const double doubt = 0.01;

/* A method as a target. */
struct budget {
    method_ref method;
    double left;   /* its calls that no settled group explains */
    double wanted; /* by all other groups, in this round */
};

struct share {
    struct budget *budget;
    double calls;
};

/* All the sites that call one name in one way. They share their calls out alike. */
struct group {
    const em_call *call;
    double calls;
    struct share *shares;
    size_t share_count;
    bool is_open;
    bool is_settled; /* its targets' counts are no estimate */
};

struct builder {
    const em_snapshot *snapshot;
    struct types *types;
    struct budget *budgets; /* by the address of the method */
    size_t budget_count;
    json_t *numbers; /* of groups, by kind and callee */
    struct group *groups;
    size_t group_count;
    struct call_graph graph;
};

static int compare_budgets(const void *left, const void *right)
{
    return COMPARE((uintptr_t)((const struct budget *)left)->method,
                   (uintptr_t)((const struct budget *)right)->method);
}

static void make_budgets(struct builder *builder)
{
    while (em_snapshot_method(builder->snapshot, builder->budget_count))
        builder->budget_count++;
    builder->budgets = allocate(builder->budget_count, sizeof *builder->budgets);
    for (size_t i = 0; i < builder->budget_count; i++) {
        method_ref method = em_snapshot_method(builder->snapshot, i);
        builder->budgets[i] = (struct budget){method, (double)method->calls};
    }
    qsort(builder->budgets, builder->budget_count, sizeof *builder->budgets, compare_budgets);
}

/* Only complete counts bound what a method can have been given. */
static bool is_bounded(const struct budget *budget)
{
    return budget->method->counts == EM_COUNTS_COMPLETE;
}

static struct group make_group(const struct builder *builder, const em_call *call)
{
    const struct targets targets = types_targets(builder->types, call);
    struct group group = {call, 0, allocate(targets.count, sizeof *group.shares), targets.count,
                          targets.is_open};
    for (size_t i = 0; i < targets.count; i++) {
        const struct budget key = {targets.items[i].method};
        group.shares[i] = (struct share){
            bsearch(&key, builder->budgets, builder->budget_count, sizeof key, compare_budgets),
            targets.items[i].is_doubtful ? doubt : 1};
    }
    free(targets.items);
    return group;
}

static struct group *group_of(struct builder *builder, const em_call *call)
{
    char *key = formatted("%d%s", (int)call->kind, call->callee);
    const json_t *number = json_object_get(builder->numbers, key);
    const size_t index = number ? (size_t)json_integer_value(number) : builder->group_count;
    if (index == builder->group_count) {
        set_member(builder->numbers, key, json_count(index));
        builder->groups = make_room(builder->groups, index, sizeof *builder->groups);
        builder->groups[builder->group_count++] = make_group(builder, call);
    }
    free(key);
    return &builder->groups[index];
}

typedef void site_visitor(struct builder *builder, method_ref caller, const em_call *call,
                          uint64_t runs);

/* Visits the sites that ran, and with 0 runs those of methods that ran with no block counts. */
static void visit_sites(struct builder *builder, site_visitor *visit)
{
    method_ref method = NULL;
    for (size_t i = 0; (method = em_snapshot_method(builder->snapshot, i)); i++) {
        builder->graph.has_sites |= method->call_site_count > 0;
        for (uint32_t site = 0; site < method->call_site_count; site++) {
            const uint64_t runs = offset_runs(method, method->call_sites[site].offset);
            if (runs > 0 || (!has_block_counts(method) && method->calls > 0))
                visit(builder, method, &method->call_sites[site], runs);
        }
    }
}

static void count_site(struct builder *builder, method_ref caller, const em_call *call,
                       uint64_t runs)
{
    (void)caller;
    group_of(builder, call)->calls += (double)runs;
}

static void drop_spent_targets(struct group *group)
{
    size_t kept = 0;
    for (size_t i = 0; i < group->share_count; i++) {
        if (!is_bounded(group->shares[i].budget) || group->shares[i].budget->left >= 1)
            group->shares[kept++] = group->shares[i];
    }
    group->share_count = kept;
}

static void settle(struct group *group, size_t pass)
{
    const bool is_direct =
        group->call->kind == EM_CALL_DIRECT || group->call->kind == EM_CALL_CLOSURE;
    if (group->is_settled || is_direct != (pass == 0))
        return;
    if (pass > 1)
        drop_spent_targets(group);
    struct share *only = group->share_count == 1 ? group->shares : NULL;
    group->is_settled =
        group->share_count == 0 ||
        (only &&
         (is_direct || (!group->is_open && only->calls == 1 &&
                        (!is_bounded(only->budget) || group->calls <= only->budget->left))));
    if (!group->is_settled || !only)
        return;
    only->calls = group->calls;
    if (group->call->kind != EM_CALL_CLOSURE)
        only->budget->left = fmax(0, only->budget->left - group->calls);
}

static void fill_group(struct group *group)
{
    double sum = 0;
    for (size_t i = 0; i < group->share_count; i++)
        sum += group->shares[i].calls;
    for (size_t i = 0; sum > 0 && i < group->share_count; i++) {
        group->shares[i].calls *= group->calls / sum;
        if (group->call->kind != EM_CALL_CLOSURE)
            group->shares[i].budget->wanted += group->shares[i].calls;
    }
}

static void trim_group(struct group *group)
{
    for (struct share *share = group->shares; share < group->shares + group->share_count; share++) {
        if (is_bounded(share->budget) && share->budget->wanted > share->budget->left)
            share->calls *= share->budget->left / share->budget->wanted;
    }
}

static void guess_group(struct group *group)
{
    for (struct share *share = group->shares; share < group->shares + group->share_count; share++)
        share->calls *= is_bounded(share->budget) ? share->budget->left
                                                  : (double)share->budget->method->calls + 1;
}

static void each_unsettled(const struct builder *builder, void (*treat)(struct group *group))
{
    for (size_t i = 0; i < builder->group_count; i++) {
        if (!builder->groups[i].is_settled)
            treat(&builder->groups[i]);
    }
}

/* Iterative proportional fitting: by turns, each group places all its calls, and each target turns
 * away those beyond its own count. */
static void share_out(const struct builder *builder)
{
    for (size_t pass = 0; pass <= SETTLING_PASSES; pass++) {
        for (size_t i = 0; i < builder->group_count; i++)
            settle(&builder->groups[i], pass);
    }
    each_unsettled(builder, guess_group);
    for (size_t round = 0; round < FITTING_ROUNDS; round++) {
        for (size_t i = 0; i < builder->budget_count; i++)
            builder->budgets[i].wanted = 0;
        each_unsettled(builder, fill_group);
        each_unsettled(builder, trim_group);
    }
}

static void add_arc(struct call_graph *graph, struct arc arc)
{
    graph->by_caller = make_room(graph->by_caller, graph->count, sizeof arc);
    graph->by_caller[graph->count++] = arc;
}

/* Running sums are rounded, so that a site's arcs add up to its count. */
static void add_arcs(struct builder *builder, method_ref caller, const em_call *call, uint64_t runs)
{
    const struct group *group = group_of(builder, call);
    const enum arc_kind kind = runs == 0                       ? ARC_UNKNOWN
                               : call->kind == EM_CALL_CLOSURE ? ARC_CLOSURE
                               : group->is_settled             ? ARC_EXACT
                                                               : ARC_ESTIMATE;
    if (group->is_settled || runs == 0) {
        method_ref callee = group->share_count == 1 ? group->shares->budget->method : NULL;
        add_arc(&builder->graph, (struct arc){caller, callee, call, runs, kind});
        return;
    }
    long double part = 0;
    uint64_t given = 0;
    for (const struct share *share = group->shares; share < group->shares + group->share_count;
         share++) {
        part += share->calls / group->calls;
        const uint64_t due = (uint64_t)roundl(fminl(part, 1) * (long double)runs);
        if (due > given)
            add_arc(&builder->graph,
                    (struct arc){caller, share->budget->method, call, due - given, kind});
        given = due;
    }
    if (given < runs)
        add_arc(&builder->graph, (struct arc){caller, NULL, call, runs - given, kind});
}

static int compare_frequency(const struct arc *left, const struct arc *right)
{
    int order = COMPARE(left->kind == ARC_CLOSURE, right->kind == ARC_CLOSURE);
    order = order ? order : COMPARE(right->count, left->count);
    order = order ? order : strcmp(left->caller->name, right->caller->name);
    order = order ? order : COMPARE(left->site->offset, right->site->offset);
    return order ? order : strcmp(arc_callee_name(left), arc_callee_name(right));
}

static uintptr_t end_of(const struct arc *arc, bool is_caller)
{
    return (uintptr_t)(is_caller ? arc->caller : arc->callee);
}

static int compare_callers(const void *left, const void *right)
{
    const int order = COMPARE(end_of(left, true), end_of(right, true));
    return order ? order : compare_frequency(left, right);
}

static int compare_callees(const void *left, const void *right)
{
    const int order = COMPARE(end_of(left, false), end_of(right, false));
    return order ? order : compare_frequency(left, right);
}

/* The arcs come in the order of their callers. */
static void note_unfinished(struct call_graph *graph)
{
    uint64_t *runs = NULL;
    for (struct arc *arc = graph->by_caller; arc < graph->by_caller + graph->count; arc++) {
        if (arc == graph->by_caller || arc->caller != arc[-1].caller) {
            free(runs);
            runs = unfinished_runs(arc->caller);
        }
        const uint32_t block = block_at(&arc->caller->graph, arc->site->offset);
        arc->unfinished = block == EM_NO_BLOCK ? RUNS_UNKNOWN : runs[block];
    }
    free(runs);
}

static void correct_arcs(struct call_graph *graph)
{
    struct arc *arcs = graph->by_caller;
    note_unfinished(graph);
    qsort(arcs, graph->count, sizeof *arcs, compare_callees);
    for (size_t first = 0, end = 0; first < graph->count; first = end) {
        while (end < graph->count && arcs[end].callee == arcs[first].callee)
            end++;
        correct_for_unfinished(arcs + first, end - first);
    }
}

struct call_graph call_graph_build(const em_snapshot *snapshot)
{
    struct builder builder = {.snapshot = snapshot,
                              .types = types_create(snapshot),
                              .numbers = require_memory(json_object())};
    make_budgets(&builder);
    visit_sites(&builder, count_site);
    share_out(&builder);
    visit_sites(&builder, add_arcs);
    for (size_t i = 0; i < builder.group_count; i++)
        free(builder.groups[i].shares);
    free(builder.groups);
    free(builder.budgets);
    json_decref(builder.numbers);
    types_free(builder.types);

    struct call_graph graph = builder.graph;
    graph.by_caller = graph.by_caller ? graph.by_caller : allocate(0, sizeof(struct arc));
    correct_arcs(&graph);
    graph.by_callee = allocate(graph.count, sizeof(struct arc));
    memcpy(graph.by_callee, graph.by_caller, graph.count * sizeof(struct arc));
    qsort(graph.by_caller, graph.count, sizeof(struct arc), compare_callers);
    qsort(graph.by_callee, graph.count, sizeof(struct arc), compare_callees);
    return graph;
}

void call_graph_free(struct call_graph *graph)
{
    free(graph->by_caller);
    free(graph->by_callee);
}

static struct arcs arcs_of(const struct arc *all, size_t count, method_ref method, bool is_caller)
{
    size_t first = 0;
    for (size_t high = count; first < high;) {
        const size_t middle = first + (high - first) / 2;
        if (end_of(&all[middle], is_caller) < (uintptr_t)method)
            first = middle + 1;
        else
            high = middle;
    }
    size_t end = first;
    while (end < count && end_of(&all[end], is_caller) == (uintptr_t)method)
        end++;
    return (struct arcs){all + first, end - first};
}

struct arcs arcs_from(const struct call_graph *graph, method_ref caller)
{
    return arcs_of(graph->by_caller, graph->count, caller, true);
}

struct arcs arcs_into(const struct call_graph *graph, method_ref callee)
{
    return arcs_of(graph->by_callee, graph->count, callee, false);
}

uint64_t unexplained_calls(const struct call_graph *graph, method_ref method)
{
    const struct arcs arcs = arcs_into(graph, method);
    uint64_t explained = 0;
    for (size_t i = 0; i < arcs.count; i++)
        explained = add_counts(explained, arc_is_counted(&arcs.items[i]) ? arcs.items[i].count : 0);
    return method->calls > explained ? method->calls - explained : 0;
}

const char *arc_kind_name(enum arc_kind kind)
{
    static const char *const names[] = {[ARC_EXACT] = "exact",
                                        [ARC_ESTIMATE] = "estimate",
                                        [ARC_UNKNOWN] = "unknown",
                                        [ARC_CLOSURE] = "lambda"};
    return names[kind];
}

uint32_t arc_line(const struct arc *arc)
{
    return line_at(&arc->caller->graph, arc->site->offset);
}
