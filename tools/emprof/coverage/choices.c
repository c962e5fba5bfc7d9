/* The branches that compilers add to `assert`, to switches and to patterns. */
#include "tools/emprof/base/text.h"
#include "tools/emprof/coverage/filters.h"

#define HASH_SWITCH "invokevirtual hashCode, lookupswitch"
#define COMPARE_CASE "aload s, ldc, invokevirtual equals"

/* For code that no test is expected to reach. */
static void mark_unreached(struct listing *listing, uint32_t first, uint32_t end)
{
    mark_added(listing, first, end);
    listing->items[first].is_no_choice = true;
}

/* A class asks once whether assertions are on; an interface has a helper class ask. */
static void filter_assertion_status(struct listing *listing)
{
    struct match match = {listing, 0};
    if (!take(&match, "ldc, invokevirtual desiredAssertionStatus, ifne, iconst_1, goto, iconst_0, "
                      "putstatic $assertionsDisabled") &&
        !take(&match, "getstatic $assertionsDisabled, ifeq"))
        return;
    if (is_one_line(listing, 0, match.at + 1))
        take(&match, "return");
    mark_added(listing, 0, match.at);
}

/* The condition counts, and the failure does not. A switch expression within the statement could
 * hold a `throw` of the programmer's, so the search gives up at one. */
static void filter_assert(struct listing *listing, uint32_t at)
{
    struct match match = {listing, at};
    if (!take(&match, "getstatic $assertionsDisabled, ifne"))
        return;
    listing->items[at + 1].fork = CF_NONE;
    for (uint32_t failure = 0; match.at < listing->count; match.at++) {
        if (has_shape(listing, match.at, "lookupswitch") ||
            has_shape(listing, match.at, "getstatic $assertionsDisabled"))
            return;
        if (!failure && has_shape(listing, match.at, "new java/lang/AssertionError"))
            failure = match.at;
        if (failure && take(&match, "invokespecial java/lang/AssertionError, athrow")) {
            mark_unreached(listing, failure, match.at);
            return;
        }
    }
}

/* javac turns the string into the number of its case, and then switches on that. */
static void filter_javac_strings(struct listing *listing, uint32_t at)
{
    struct match match = {listing, at};
    if (!take(&match, "astore s, iconst_m1, istore n, aload s, " HASH_SWITCH))
        return;
    const uint32_t hashing = match.at - 1;
    while (take(&match, COMPARE_CASE ", ifeq, *, istore n"))
        take(&match, "goto");
    const uint32_t end = match.at;
    if (take(&match, "iload n, lookupswitch") && is_one_line(listing, hashing, match.at))
        mark_added(listing, hashing, end);
}

/* ecj jumps from each comparison straight to its case, so all those jumps make one fork. */
static void filter_ecj_strings(struct listing *listing, uint32_t at)
{
    struct match match = {listing, at};
    if (!take(&match, "dup, astore s, " HASH_SWITCH))
        return;
    const uint32_t hashing = match.at - 1;
    while (take(&match, COMPARE_CASE ", ifne"))
        take(&match, "goto");
    if (!is_one_line(listing, hashing, match.at))
        return;
    for (uint32_t i = hashing + 1; i < match.at; i++) {
        mark_unreached(listing, i, i + 1);
        listing->items[i].fork = hashing;
    }
}

/* ecj gives a class one of these methods for each enum that it switches on. */
static bool is_from_ecj(const struct cf_class *cls)
{
    for (uint32_t i = 0; i < cls->method_count; i++) {
        if (starts_with(cls->methods[i].name, "$SWITCH_TABLE$"))
            return true;
    }
    return false;
}

/* The default of an exhaustive switch comes first from javac, and last from ecj. */
static void filter_exhaustive(struct listing *listing, uint32_t at)
{
    const uint32_t first = way_target(listing, at, 0);
    struct match match = {listing, first};
    const bool throws =
        take(&match, "new java/lang/IncompatibleClassChangeError, dup, invokespecial, athrow") ||
        take(&match,
             "new java/lang/MatchException, dup, aconst_null, aconst_null, invokespecial, athrow");
    if (throws && first > at && is_one_line(listing, first - 1, match.at) &&
        (first == at + 1 || is_from_ecj(listing->cls)))
        mark_unreached(listing, first, match.at);
}

/* When a guard or a nested pattern fails, a pattern switch starts again from a later case. */
static bool is_restart(const struct listing *listing, uint32_t at)
{
    struct match match = {listing, at};
    if (!take(&match, "*, istore n, goto"))
        return false;
    match.at = listing->items[at + 2].operand;
    return take(&match, "*, iload n, invokedynamic, lookupswitch");
}

/* Cases that start with the same record share a switch on its component. Only its cases count. */
static void filter_nested_switch(struct listing *listing, uint32_t at)
{
    for (uint32_t way = 0; way < way_count(listing, at); way++) {
        const uint32_t target = way_target(listing, at, way);
        listing->items[target].is_no_choice |= is_restart(listing, target);
    }
}

/* A record pattern guards each call of an accessor, and nothing else, with such a handler. */
static void filter_component(struct listing *listing, struct cf_handler handler)
{
    struct match match = {listing, handler.target};
    if (handler.end != handler.start + 1 || !has_shape(listing, handler.start, "invokevirtual") ||
        !take(&match, "astore t, new java/lang/MatchException, dup, aload t, "
                      "invokevirtual toString, aload t, invokespecial, athrow"))
        return;
    mark_added(listing, handler.target, match.at);
    match.at = handler.end;
    if (take(&match, "astore c, aload c, instanceof, ifeq") &&
        is_restart(listing, listing->items[match.at - 1].operand))
        listing->items[match.at - 1].fork = CF_NONE;
}

/* For javac, a pattern that fits every value of a primitive component becomes a test of `true`.
 * ecj compares a pattern's variable with the value that it has just been given. */
static void filter_constant_test(struct listing *listing, uint32_t at)
{
    struct match match = {listing, at};
    if (take(&match, "aload v, checkcast c, dup, astore, aload v, checkcast c") &&
        (take(&match, "if_acmpne") || take(&match, "if_acmpeq")))
        listing->items[match.at - 1].fork = CF_NONE;
    const struct cf_graph *graph = &listing->graph;
    if (has_shape(listing, at, "iconst_1, ifeq") &&
        cf_block_at(graph, listing->items[at].offset) ==
            cf_block_at(graph, listing->items[at + 1].offset))
        listing->items[at + 1].fork = CF_NONE;
}

void filter_choices(struct listing *listing)
{
    filter_assertion_status(listing);
    for (uint32_t at = 0; at < listing->count; at++) {
        filter_assert(listing, at);
        filter_javac_strings(listing, at);
        filter_ecj_strings(listing, at);
        filter_constant_test(listing, at);
        if (is_restart(listing, at))
            mark_added(listing, at, at + 3);
        if (listing->items[at].opcode == OP_LOOKUPSWITCH) {
            filter_exhaustive(listing, at);
            filter_nested_switch(listing, at);
        }
    }
    for (uint32_t i = 0; i < listing->code->handler_count; i++)
        filter_component(listing, handler_at(listing, i));
}
