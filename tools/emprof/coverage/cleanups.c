/* Code that must run however a block is left stands once in an exception handler, and once more at
 * each of the block's exits. So each filter here starts from a handler. */
#include "tools/emprof/base/fail.h"
#include "tools/emprof/coverage/filters.h"

#include <stdlib.h>

/* Past this many steps for each instruction, the rest of a method stays unfiltered. Only a class
 * file that was made to be slow gets there. */
enum {
    PATIENCE = 4096
};

#define CLOSE "aload r, invokevirtual close"
#define CLOSE_UNLESS_NULL "aload r, ifnull, " CLOSE
#define RETHROW "aload t, athrow"
#define ECJ_SUPPRESS                                                                               \
    "astore s, aload t, ifnonnull, aload s, astore t, goto, aload t, aload s, if_acmpeq, "         \
    "aload t, aload s, invokevirtual addSuppressed"

struct cleanup {
    struct listing *listing;
    struct cf_handler handler; /* the first of its ranges */
    bool *is_exit;             /* by instruction */
    uint64_t steps;
};

/* An exit is where control arrives from the code that the handler guards. */
static void find_exits(struct cleanup *cleanup)
{
    const struct listing *listing = cleanup->listing;
    bool *is_guarded = allocate(listing->count + 1, sizeof *is_guarded);
    for (uint32_t i = 0; i < listing->code->handler_count; i++) {
        const struct cf_handler range = handler_at(listing, i);
        for (uint32_t at = range.start;
             range.target == cleanup->handler.target && at < range.end && !is_guarded[at]; at++)
            is_guarded[at] = true;
    }
    for (uint32_t at = 0; at < listing->count; at++) {
        for (uint32_t way = is_guarded[at] ? way_count(listing, at) : 0; way-- > 0;) {
            const uint32_t target = way_target(listing, at, way);
            cleanup->is_exit[target] = !is_guarded[target];
        }
    }
    /* javac does not guard an empty `catch`, which is one store. */
    for (uint32_t i = 0; i < listing->code->handler_count; i++) {
        const struct cf_handler other = handler_at(listing, i);
        if (is_guarded[other.start] && !is_guarded[other.target] &&
            other.target < cleanup->handler.target)
            cleanup->is_exit[other.target + 1] = true;
    }
    free(is_guarded);
}

/* The jump after a cleanup is the compiler's, unless it is a `break` from an earlier line. */
static void mark_jump(struct listing *listing, uint32_t first, uint32_t end)
{
    if (listing->items[end].opcode == OP_GOTO &&
        listing->items[end].line >= listing->items[first].line)
        mark_added(listing, end, end + 1);
}

/* `handler` has matched the whole handler, and knows the resource. */
static void mark_closes(struct cleanup *cleanup, const struct match *handler, const char *shape)
{
    struct listing *listing = cleanup->listing;
    mark_added(listing, cleanup->handler.target, handler->at);
    for (uint32_t at = 0; shape && at < listing->count; at++) {
        struct match close = *handler;
        close.at = at;
        if (cleanup->is_exit[at] && take(&close, shape)) {
            mark_added(listing, at, close.at);
            mark_jump(listing, at, close.at);
        }
    }
}

/* The handler stands on the line of the `try`, where one that was written would follow the body. */
static void filter_javac_resource(struct cleanup *cleanup)
{
    const struct listing *listing = cleanup->listing;
    const uint32_t first = cleanup->handler.target;
    const char *close = has_shape(listing, first + 1, CLOSE) ? CLOSE : CLOSE_UNLESS_NULL;
    struct match match = {listing, first};
    if (!take(&match, "astore t") || !take(&match, close) ||
        !take(&match, "goto, astore s, aload t, aload s, invokevirtual addSuppressed, " RETHROW) ||
        !is_one_line(listing, first, match.at) ||
        listing->items[first].line > listing->items[cleanup->handler.start].line)
        return;
    find_exits(cleanup);
    mark_closes(cleanup, &match, close);
}

static bool is_guarded_by_suppression(const struct listing *listing, struct match match)
{
    const uint32_t at = match.at;
    for (uint32_t i = 0; i < listing->code->handler_count; i++) {
        const struct cf_handler outer = handler_at(listing, i);
        match.at = outer.target;
        if (!outer.catch_type && outer.start <= at && at < outer.end && take(&match, ECJ_SUPPRESS))
            return true;
    }
    return false;
}

/* The handler of the last resource looks like a `finally`, but for the handler around it. */
static bool filter_ecj_resource(struct cleanup *cleanup)
{
    struct match match = {cleanup->listing, cleanup->handler.target};
    if (!take(&match, ECJ_SUPPRESS) &&
        !(take(&match, "astore t") && is_guarded_by_suppression(cleanup->listing, match)))
        return false;
    const bool closes = take(&match, CLOSE_UNLESS_NULL);
    if (!take(&match, RETHROW))
        return false;
    mark_closes(cleanup, &match, closes ? CLOSE_UNLESS_NULL : NULL);
    return true;
}

static bool filter_unlock(struct cleanup *cleanup)
{
    struct match match = {cleanup->listing, cleanup->handler.target};
    if (!take(&match, "astore t, aload, monitorexit, " RETHROW) &&
        !take(&match, "aload, monitorexit, athrow"))
        return false;
    mark_added(cleanup->listing, cleanup->handler.target, match.at);
    return true;
}

/* Copies differ in their locals and in where they jump. */
static bool is_copy(const struct listing *listing, uint32_t one, uint32_t other)
{
    const struct instruction *left = &listing->items[one];
    const struct instruction *right = &listing->items[other];
    const bool names_constant = (left->opcode >= OP_BIPUSH && left->opcode <= OP_LDC2_W) ||
                                (left->opcode >= OP_GETSTATIC && left->opcode <= OP_NEW &&
                                 left->opcode != OP_INVOKEDYNAMIC);
    return left->opcode == right->opcode && left->line == right->line &&
           (!names_constant || left->operand == right->operand) &&
           way_count(listing, one) == way_count(listing, other);
}

/* Returns the length of the copy at `copy` of the handler's body, which goes up to `end`. */
static uint32_t merge_copy(struct cleanup *cleanup, uint32_t copy, uint32_t end)
{
    struct listing *listing = cleanup->listing;
    const uint32_t body = cleanup->handler.target + 1U;
    uint32_t length = 0;
    for (; body + length < end && copy + length < listing->count &&
           is_copy(listing, copy + length, body + length);
         length++)
        listing->items[original_of(listing, copy + length)].original =
            original_of(listing, body + length);
    cleanup->steps += length;
    if (length > 0 && body + length == end && copy != body)
        mark_jump(listing, copy, copy + length);
    return length;
}

/* A body that always returns or throws has no rethrow. The search for one stops where the
 * exception's local is used again. */
static void filter_finally(struct cleanup *cleanup)
{
    struct listing *listing = cleanup->listing;
    const uint32_t first = cleanup->handler.target;
    struct match match = {listing, first};
    const bool is_kept = take(&match, "astore t");
    if (!is_kept && !take(&match, "pop"))
        return;
    uint32_t end = match.at;
    bool rethrows = false;
    for (; end < listing->count; match.at = ++end) {
        rethrows = is_kept && take(&match, RETHROW);
        if (rethrows || (is_kept && take(&match, "astore t")))
            break;
    }
    bool has_copies = false;
    for (uint32_t at = 0; at < listing->count; at++)
        has_copies |= cleanup->is_exit[at] && merge_copy(cleanup, at, end) > 0;
    if (has_copies)
        mark_added(listing, first, first + 1);
    if (has_copies && rethrows)
        mark_added(listing, end, match.at);
}

/* Java has no way to write a handler without a type. */
static void filter_handler(struct cleanup *cleanup)
{
    if (cleanup->handler.catch_type) {
        filter_javac_resource(cleanup);
    } else if (!filter_unlock(cleanup)) {
        find_exits(cleanup);
        if (!filter_ecj_resource(cleanup))
            filter_finally(cleanup);
    }
}

void filter_cleanups(struct listing *listing)
{
    const uint32_t handler_count = listing->code->handler_count;
    bool *is_done = allocate(listing->count, sizeof *is_done);
    struct cleanup cleanup = {listing};
    for (uint32_t i = 0; i < handler_count && cleanup.steps / listing->count < PATIENCE; i++) {
        cleanup.handler = handler_at(listing, i);
        if (is_done[cleanup.handler.target])
            continue;
        is_done[cleanup.handler.target] = true;
        cleanup.is_exit = allocate(listing->count + 1, sizeof *cleanup.is_exit);
        cleanup.steps += listing->count + handler_count;
        filter_handler(&cleanup);
        free(cleanup.is_exit);
    }
    free(is_done);
}
