#include "reports/details.h"

#include "port/error.h"

#include <em/profile.h>
#include <string.h>

const char *emi_details_fault(const em_method_record *record)
{
    const em_call *calls = record->call_sites;
    if (record->call_site_count > EM_MAX_KEYS || record->checkpoint_count > EM_MAX_KEYS)
        return "a method may have 1,048,576 call sites and checkpoints";
    if ((record->call_site_count && !calls) || (record->checkpoint_count && !record->checkpoints))
        return "the call sites or the checkpoints are NULL";
    for (uint32_t i = 0; i < record->call_site_count; i++) {
        if (!calls[i].callee || (uint32_t)calls[i].kind > EM_CALL_CLOSURE ||
            (calls[i].kind == EM_CALL_CLOSURE && !calls[i].through))
            return "a call site lacks its callee, its kind or its interface method";
        if (i > 0 && calls[i].offset < calls[i - 1].offset)
            return "the call sites are not by rising offset";
    }
    for (uint32_t i = 1; i < record->checkpoint_count; i++) {
        if (record->checkpoints[i].offset <= record->checkpoints[i - 1].offset)
            return "the checkpoints are not by rising offset";
    }
    if (record->exit_count > EM_MAX_KEYS || (record->exit_count && !record->exits))
        return "the exits are NULL, or more than 1,048,576";
    for (uint32_t i = 1; i < record->exit_count; i++) {
        if (record->exits[i].key <= record->exits[i - 1].key)
            return "the exits are not by rising index";
    }
    return NULL;
}

static bool copy_calls(struct arena *arena, em_method_record *into, const em_method_record *from)
{
    if (from->supertypes && !into->supertypes)
        into->supertypes = emi_arena_text(arena, from->supertypes, strlen(from->supertypes));
    if (from->call_site_count > 0 && into->call_site_count == 0) {
        into->call_sites =
            emi_shape_copy(arena, &emi_call_shape, from->call_sites, from->call_site_count);
        into->call_site_count = into->call_sites ? from->call_site_count : 0;
    }
    return (into->supertypes || !from->supertypes) && (into->call_sites || !from->call_site_count);
}

static bool copy_checkpoints(struct arena *arena, em_method_record *into,
                             const em_method_record *from)
{
    into->checkpoints =
        emi_shape_copy(arena, &emi_checkpoint_shape, from->checkpoints, from->checkpoint_count);
    into->checkpoint_count = into->checkpoints ? from->checkpoint_count : 0;
    return into->checkpoints != NULL;
}

em_status emi_details_copy(struct arena *arena, const em_graph_details *details,
                           em_method_record *record, em_error *error)
{
    em_graph_details known;
    TRY(COPY_SIZED(&known, details, em_graph_details, supertypes, error));
    const em_method_record given = {.call_sites = known.calls,
                                    .checkpoints = known.checkpoints,
                                    .call_site_count = known.call_count,
                                    .checkpoint_count = known.checkpoint_count,
                                    .supertypes = known.supertypes,
                                    .exits = known.exits,
                                    .exit_count = known.exit_count};
    const char *fault = emi_details_fault(&given);
    if (fault)
        return FAIL(error, EM_ERROR_ARGUMENT, "%s", fault);
    record->has_bytes = known.has_bytes;
    record->allocated = known.has_bytes ? known.allocated : 0;
    record->copied = known.has_bytes ? known.copied : 0;
    record->exits = emi_shape_copy(arena, &emi_count_shape, given.exits, given.exit_count);
    record->exit_count = record->exits ? given.exit_count : 0;
    return record->exits && copy_calls(arena, record, &given) &&
                   copy_checkpoints(arena, record, &given)
               ? EM_OK
               : FAIL_MEMORY(error);
}

/* A place that only one of the two runs watched may have been reached in the other, so it goes. */
static void unite_checkpoints(em_method_record *into, const em_method_record *from)
{
    em_checkpoint *own = owned(into->checkpoints);
    uint32_t kept = 0;
    for (uint32_t i = 0, j = 0; i < into->checkpoint_count; i++) {
        while (j < from->checkpoint_count && from->checkpoints[j].offset < own[i].offset)
            j++;
        if (j < from->checkpoint_count && from->checkpoints[j].offset == own[i].offset)
            own[kept++] =
                (em_checkpoint){own[i].offset, own[i].reached || from->checkpoints[j].reached};
    }
    into->checkpoint_count = kept;
}

static bool ran_without_bytes(const em_method_record *record)
{
    return !record->has_bytes && (record->calls > 0 || record->opcodes > 0);
}

bool emi_details_merge(struct arena *arena, em_method_record *into, const em_method_record *from)
{
    into->has_bytes = (into->has_bytes || from->has_bytes) && !ran_without_bytes(into) &&
                      !ran_without_bytes(from);
    if (into->calls == 0 && into->checkpoint_count == 0 && from->checkpoint_count > 0 &&
        !copy_checkpoints(arena, into, from))
        return false;
    if (from->calls > 0)
        unite_checkpoints(into, from);
    return copy_calls(arena, into, from);
}
