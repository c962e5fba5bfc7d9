/* Which calls are inlined. Sizes are bytes of bytecode, less what the profile never saw run. */
#include "hosts/emvm/tiers/optimizer/translate.h"

#include <string.h>

enum {
    TINY = 16,        /* no larger than the call itself */
    WARM_LIMIT = 40,  /* for a site that has run */
    BLIND_LIMIT = 80, /* for any site of a function that has no profile */
    HOT_LIMIT = 250,
    BUDGET = 1200, /* for one function; tiny methods may take as much again */
    MAX_DEPTH = 12
};

/* A site is hot if it runs this often for each run of the function's hottest block. */
static const double HOT_SHARE = 0.04;

static double weight_here(const struct scope *scope)
{
    const struct outline *outline = scope->outline;
    return scope->scale * (outline->has_profile ? (double)outline->block_counts[scope->block] : 1);
}

static bool is_hot(const struct scope *scope, double weight)
{
    return weight >= HOT_SHARE * scope->unit->function.top_weight;
}

void note_ignorance(const struct scope *scope)
{
    scope->unit->is_early |= is_hot(scope, weight_here(scope));
}

static uint32_t depth_of(const struct scope *scope)
{
    uint32_t depth = 0;
    for (; scope->caller; scope = scope->caller)
        depth++;
    return depth;
}

void name_callee(const struct scope *scope, struct method *callee, const char *refusal)
{
    const struct method *caller = scope->method;
    em_job_inline_callee(scope->unit->job, callee, depth_of(scope),
                         cf_line_at(caller->class->file, caller->code, scope->pc), refusal);
}

/* A method that calls itself is unrolled once. Longer cycles would multiply the code. */
static const char *why_no_candidate(const struct scope *scope, const struct method *target)
{
    for (const struct scope *outer = scope->caller; outer; outer = outer->caller) {
        if (outer->method == target)
            return "it is recursive";
    }
    if (!target->code)
        return "it has no bytecode";
    if (!target->is_started)
        return "it has never run";
    if (depth_of(scope) >= MAX_DEPTH)
        return "the call is nested too deeply";
    return strcmp(target->name, "reachabilityFence") == 0 ? "only a call keeps its argument alive"
                                                          : NULL;
}

static uint32_t size_limit(const struct scope *scope, double weight)
{
    const struct scope *root = scope;
    while (root->caller)
        root = root->caller;
    if (weight == 0)
        return 0;
    if (!root->outline->has_profile)
        return BLIND_LIMIT;
    return is_hot(scope, weight) ? HOT_LIMIT : WARM_LIMIT;
}

static const char *why_it_does_not_pay(const struct scope *scope, const struct outline *callee,
                                       double weight)
{
    struct unit *unit = scope->unit;
    const uint32_t size = size_to_compile(unit, callee);
    const uint32_t total = unit->function.inlined_bytes + size;
    if (callee->code->length <= TINY && total <= 2 * BUDGET) {
        em_job_inline(unit->job, EM_INLINE_ALWAYS);
        return NULL;
    }
    /* emvm's own glue, such as a lambda's class, only passes the call on. */
    if (callee->method->class->is_hidden && size <= WARM_LIMIT && total <= 2 * BUDGET) {
        em_job_inline(unit->job, EM_INLINE_FORCED);
        return NULL;
    }
    em_job_inline(unit->job, EM_INLINE_DISCRETIONARY);
    const uint32_t limit = size_limit(scope, weight);
    if (size <= limit && total <= BUDGET)
        return NULL;
    em_job_inline(unit->job, EM_INLINE_UNPROFITABLE);
    if (size <= limit)
        return "this compile has inlined all that it may";
    if (limit == 0)
        return "the call has never run";
    return limit == WARM_LIMIT ? "it is too large for a call that is not hot" : "it is too large";
}

bool try_inlining(struct scope *scope, struct method *target, const struct operand *arguments,
                  double share, struct operand *result)
{
    struct unit *unit = scope->unit;
    const char *refusal = why_no_candidate(scope, target);
    const struct outline *outline = refusal ? NULL : outline_of(unit, target);
    if (!outline || outline->graph.has_subroutines) {
        name_callee(scope, target, refusal ? refusal : "the optimiser cannot take its bytecode");
        return false;
    }
    const double weight = weight_here(scope) * share;
    em_job_inline(unit->job, EM_INLINE_CANDIDATE);
    refusal = why_it_does_not_pay(scope, outline, weight);
    name_callee(scope, target, refusal);
    if (refusal)
        return false;
    em_job_inline(unit->job, EM_INLINE_IMPORT);
    unit->function.inlined_bytes += size_to_compile(unit, outline);
    struct scope *callee = scope_create(unit, scope, outline);
    callee->scale = outline->entries > 0 ? weight / (double)outline->entries : weight;
    translate_method(callee, arguments);
    scope->has_ended = !callee->returned.block;
    *result = callee->result;
    result->value = callee->returned.block ? ir_join(unit, &callee->returned) : NULL;
    em_job_inline(unit->job, EM_INLINE_SUCCESS);
    return true;
}
