/* Finds the plan node whose progress an expression keeps pace with, and whether that will be read
 * to its end. */
#include "hosts/postgres/emtier.h"

#include <nodes/nodeFuncs.h>
#include <tcop/pquery.h>

/* A node does not know its parent, so the query keeps a table of these. */
struct family {
    PlanState *node;
    PlanState *parent;
};

struct walk {
    HTAB *families;
    PlanState *parent;
};

static bool add_family(PlanState *node, void *context)
{
    const struct walk *walk = context;
    bool is_known = false;
    struct family *family = hash_search(walk->families, &node, HASH_ENTER, &is_known);
    if (!is_known || !family->parent)
        family->parent = walk->parent;
    struct walk below = {walk->families, node};
    return !is_known && planstate_tree_walker(node, add_family, &below);
}

/* Nor does a query know its top, so the walk starts from each node that has an expression. */
static PlanState *parent_of(struct query *query, PlanState *node)
{
    if (!query->families) {
        const HASHCTL shape = {.keysize = sizeof(void *),
                               .entrysize = sizeof(struct family),
                               .hcxt = query->estate->es_query_cxt};
        query->families = hash_create("emtier", 16, &shape, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
        for (const struct seed *at = query->seeds; at; at = at->next)
            add_family(at->node, &(struct walk){query->families, NULL});
    }
    const struct family *family = hash_search(query->families, &node, HASH_FIND, NULL);
    return family ? family->parent : NULL;
}

static bool reads_all(const PlanState *node)
{
    if (!IsA(node, AggState))
        return IsA(node, SortState) || IsA(node, HashState) || IsA(node, ModifyTableState);
    const AggStrategy strategy = ((const Agg *)node->plan)->aggstrategy;
    return strategy == AGG_PLAIN || strategy == AGG_HASHED;
}

static const SubPlan *subplan_of(const List *subplans, const PlanState *child)
{
    for (int i = 0; i < list_length(subplans); i++) {
        const SubPlanState *subplan = list_nth(subplans, i);
        if (subplan->planstate == child)
            return subplan->subplan;
    }
    return NULL;
}

/* A cursor, a function or a parallel leader may stop asking for rows. */
static bool client_reads_all(const EState *estate)
{
    return estate->es_instrument ||
           (ActivePortal && ActivePortal->queryDesc && ActivePortal->queryDesc->estate == estate &&
            !(ActivePortal->cursorOptions & CURSOR_OPT_FAST_PLAN));
}

/* A hash join's own keys are those of its outer rows, whatever batch they are for. */
static PlanState *first_driver(const struct expression *expression)
{
    PlanState *node = expression->seed->node;
    return IsA(node, HashJoinState) && strcmp(describe_role(expression->state), "keys") == 0
               ? outerPlanState(node)
               : node;
}

void driver_find(struct expression *expression)
{
    struct progress found = {first_driver(expression)};
    PlanState *child = expression->seed->node;
    /* Whether a node above the driver has decided that it is read to its end, or may not be. */
    bool is_settled = reads_all(child);
    for (PlanState *parent = NULL; (parent = parent_of(expression->query, child)); child = parent) {
        const SubPlan *subplan = subplan_of(parent->subPlan, child);
        const bool loops = IsA(parent, NestLoopState) || IsA(parent, RecursiveUnionState);
        if (subplan ? !subplan->useHashTable : loops && child == innerPlanState(parent)) {
            found = (struct progress){parent, .is_repeated = true};
            is_settled = false;
        } else if (!is_settled) {
            found.may_end_early = IsA(parent, LimitState) || IsA(parent, MergeJoinState) ||
                                  subplan_of(parent->initPlan, child);
            is_settled = found.may_end_early || subplan;
        }
        is_settled |= reads_all(parent);
    }
    found.may_end_early |= !is_settled && !client_reads_all(expression->query->estate);
    expression->progress = found;
}
