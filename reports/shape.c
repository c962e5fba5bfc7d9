#include "reports/shape.h"

#include "port/number.h"

#include <string.h>

static const char *const state_names[] = {
    "cold", "hot", "queued", "compiling", "recompiled", "gave-up", "skipped", "filtered", NULL};
static const char *const counts_names[] = {"complete", "stopped", "sampled",
                                           "decayed",  "none",    NULL};
static const char *const event_names[] = {"promoted", "queued",      "compiled", "failed",
                                          "dropped",  "invalidated", "purged",   NULL};
static const char *const call_names[] = {"direct", "virtual", "interface", "closure", NULL};
static const char *const note_names[] = {"scope", "gap", "running", NULL};
static const char *const ending_names[] = {"unknown", "ended", "never-started", NULL};

#define NAME_IN(names, index) ((size_t)(index) < LENGTH_OF(names) - 1 ? (names)[index] : "unknown")

const char *em_state_name(em_state state)
{
    return NAME_IN(state_names, state);
}

const char *em_counts_name(em_counts counts)
{
    return NAME_IN(counts_names, counts);
}

const char *em_event_name(em_event_kind kind)
{
    return NAME_IN(event_names, kind);
}

/* clang-format off */
#define AT(key, kind, record, member) \
    {.name = (key), .type = FIELD_##kind, .offset = offsetof(record, member)}
#define WORD(key, record, member, names) \
    {.name = (key), .type = FIELD_WORD, .offset = offsetof(record, member), .words = (names)}
#define LIST(key, kind, record, member, length, shape) \
    {(key), FIELD_##kind, offsetof(record, member), offsetof(record, length), &(shape), NULL}
#define SHAPE(record, ...) \
    {sizeof(record), sizeof((struct field[]){__VA_ARGS__}) / sizeof(struct field), \
     (const struct field[]){__VA_ARGS__}}

static const struct shape block_shape = SHAPE(em_block,
    AT("offset", U32, em_block, offset),
    AT("length", U32, em_block, length),
    AT("instructions", U32, em_block, instructions));

static const struct shape edge_shape = SHAPE(em_edge,
    AT("key", U32, em_edge, key),
    AT("from", U32, em_edge, from),
    AT("to", U32, em_edge, to));

static const struct shape line_shape = SHAPE(em_line,
    AT("offset", U32, em_line, offset),
    AT("line", U32, em_line, line));

const struct shape emi_count_shape = SHAPE(em_key_count,
    AT("key", U32, em_key_count, key),
    AT("backedge", BOOL, em_key_count, backedge),
    AT("count", U64, em_key_count, count));

static const struct shape block_count_shape = SHAPE(em_key_count,
    AT("key", U32, em_key_count, key),
    AT("count", U64, em_key_count, count));

const struct shape emi_named_shape = SHAPE(em_named_count,
    AT("name", NAME, em_named_count, name),
    AT("count", U64, em_named_count, count));

const struct shape emi_site_shape = SHAPE(em_site_record,
    AT("key", U32, em_site_record, key),
    LIST("values", OBJECTS, em_site_record, values, value_count, emi_named_shape),
    AT("other", U64, em_site_record, other));

const struct shape emi_trace_shape = SHAPE(em_trace_record,
    AT("step", NAME, em_trace_record, step),
    AT("offset", U32, em_trace_record, offset),
    AT("length", U32, em_trace_record, length),
    AT("line", U32, em_trace_record, line),
    WORD("counts", em_trace_record, counts, counts_names),
    AT("count", U64, em_trace_record, count));

const struct shape emi_call_shape = SHAPE(em_call,
    AT("offset", U32, em_call, offset),
    WORD("kind", em_call, kind, call_names),
    AT("callee", NAME, em_call, callee),
    AT("through", TEXT, em_call, through));

const struct shape emi_checkpoint_shape = SHAPE(em_checkpoint,
    AT("offset", U32, em_checkpoint, offset),
    AT("reached", BOOL, em_checkpoint, reached));

const struct shape emi_note_shape = SHAPE(em_note,
    WORD("kind", em_note, kind, note_names),
    AT("text", NAME, em_note, text));

const struct shape emi_process_shape = SHAPE(em_process,
    AT("pid", U32, em_process, id),
    AT("program", TEXT, em_process, program),
    AT("vm", TEXT, em_process, vm_name),
    AT("started", U64, em_process, started),
    AT("counted", U64, em_process, counted),
    WORD("ending", em_process, ending, ending_names),
    AT("exit_status", U32, em_process, exit_status));

const struct shape emi_method_shape = SHAPE(em_method_record,
    AT("method", NAME, em_method_record, name),
    AT("checksum", U32, em_method_record, checksum),
    AT("size", U32, em_method_record, bytecode_size),
    AT("source", TEXT, em_method_record, source_file),
    AT("verbatim", BOOL, em_method_record, verbatim),
    WORD("state", em_method_record, state, state_names),
    AT("step", TEXT, em_method_record, step),
    AT("why", NAME, em_method_record, why),
    WORD("counts", em_method_record, counts, counts_names),
    AT("derived", BOOL, em_method_record, derived),
    AT("unloaded", BOOL, em_method_record, unloaded),
    AT("copies", U64, em_method_record, copies),
    AT("calls", U64, em_method_record, calls),
    AT("opcodes", U64, em_method_record, opcodes),
    AT("charged", U64, em_method_record, charged),
    AT("has_bytes", BOOL, em_method_record, has_bytes),
    AT("allocated", U64, em_method_record, allocated),
    AT("copied", U64, em_method_record, copied),
    AT("top_backedge", U64, em_method_record, top_backedge),
    LIST("blocks", ROWS, em_method_record, graph.blocks, graph.block_count, block_shape),
    LIST("edges", ROWS, em_method_record, graph.edges, graph.edge_count, edge_shape),
    LIST("lines", ROWS, em_method_record, graph.lines, graph.line_count, line_shape),
    LIST("block_counts", ROWS, em_method_record, blocks, block_count, block_count_shape),
    LIST("edge_counts", ROWS, em_method_record, edges, edge_count, emi_count_shape),
    LIST("sites", OBJECTS, em_method_record, sites, site_count, emi_site_shape),
    LIST("traces", OBJECTS, em_method_record, traces, trace_count, emi_trace_shape),
    LIST("call_sites", OBJECTS, em_method_record, call_sites, call_site_count, emi_call_shape),
    LIST("checkpoints", ROWS, em_method_record, checkpoints, checkpoint_count,
         emi_checkpoint_shape),
    LIST("exit_counts", ROWS, em_method_record, exits, exit_count, block_count_shape),
    LIST("times", OBJECTS, em_method_record, times, time_count, emi_named_shape),
    AT("supertypes", TEXT, em_method_record, supertypes),
    AT("schedule", TEXT, em_method_record, schedule),
    AT("code", TEXT, em_method_record, code));

static const struct shape callee_shape = SHAPE(em_callee_record,
    AT("name", NAME, em_callee_record, name),
    AT("refusal", TEXT, em_callee_record, refusal),
    AT("depth", U32, em_callee_record, depth),
    AT("line", U32, em_callee_record, line));

const struct shape emi_event_shape = SHAPE(em_event,
    WORD("event", em_event, kind, event_names),
    AT("time", U64, em_event, time),
    AT("name", TEXT, em_event, method),
    AT("step", TEXT, em_event, step),
    AT("detail", TEXT, em_event, detail),
    AT("loader", U64, em_event, loader),
    AT("entries", U64, em_event, entries),
    AT("top_backedge", U64, em_event, top_backedge),
    AT("profiles", U64, em_event, profiles),
    AT("waited", U64, em_event, waited),
    AT("duration", U64, em_event, duration),
    AT("thread", U32, em_event, thread),
    AT("size", U32, em_event, bytecode_size),
    LIST("phases", OBJECTS, em_event, phases, phase_count, emi_named_shape),
    AT("inline_calls", U32, em_event, inlines[EM_INLINE_CALL]),
    AT("inline_candidates", U32, em_event, inlines[EM_INLINE_CANDIDATE]),
    AT("inline_always", U32, em_event, inlines[EM_INLINE_ALWAYS]),
    AT("inline_forced", U32, em_event, inlines[EM_INLINE_FORCED]),
    AT("inline_discretionary", U32, em_event, inlines[EM_INLINE_DISCRETIONARY]),
    AT("inline_unprofitable", U32, em_event, inlines[EM_INLINE_UNPROFITABLE]),
    AT("inline_import", U32, em_event, inlines[EM_INLINE_IMPORT]),
    AT("inline_success", U32, em_event, inlines[EM_INLINE_SUCCESS]),
    LIST("callees", OBJECTS, em_event, callees, callee_count, callee_shape),
    AT("callees_lost", U32, em_event, callees_lost),
    AT("expected_cost", U64, em_event, expected_cost),
    AT("expected_saving", U64, em_event, expected_saving));
/* clang-format on */

_Static_assert(sizeof(em_state) == 4 && sizeof(em_counts) == 4 && sizeof(em_event_kind) == 4,
               "a word is kept as 32 bits");

static uint32_t read_u32(const void *record, size_t offset)
{
    uint32_t number = 0;
    memcpy(&number, (const char *)record + offset, sizeof number);
    return number;
}

uint64_t emi_field_number(const struct field *field, const void *record)
{
    const void *member = (const char *)record + field->offset;
    if (field->type == FIELD_U64)
        return *(const uint64_t *)member;
    return field->type == FIELD_BOOL ? *(const bool *)member : read_u32(record, field->offset);
}

void emi_field_set_number(const struct field *field, void *record, uint64_t number)
{
    void *member = (char *)record + field->offset;
    if (field->type == FIELD_U64)
        *(uint64_t *)member = number;
    else if (field->type == FIELD_BOOL)
        *(bool *)member = number != 0;
    else
        memcpy(member, &(uint32_t){(uint32_t)number}, sizeof(uint32_t));
}

const void *emi_field_pointer(const struct field *field, const void *record)
{
    const void *pointer = NULL;
    memcpy(&pointer, (const char *)record + field->offset, sizeof pointer);
    return pointer;
}

void emi_field_set_pointer(const struct field *field, void *record, const void *pointer)
{
    memcpy((char *)record + field->offset, &pointer, sizeof pointer);
}

uint32_t emi_field_length(const struct field *field, const void *record)
{
    return read_u32(record, field->count_offset);
}

void emi_field_set_length(const struct field *field, void *record, uint32_t length)
{
    memcpy((char *)record + field->count_offset, &length, sizeof length);
}

/* Replaces what a member points to with a copy. */
static bool own(struct arena *arena, const struct field *field, void *record)
{
    const void *pointer = emi_field_pointer(field, record);
    const uint32_t length = field_is_list(field) ? emi_field_length(field, record) : 1;
    const bool is_empty = !pointer || length == 0;
    const void *copy = is_empty               ? NULL
                       : field_is_list(field) ? emi_shape_copy(arena, field->items, pointer, length)
                                              : emi_arena_text(arena, pointer, strlen(pointer));
    emi_field_set_pointer(field, record, copy);
    return copy || is_empty;
}

void *emi_shape_copy(struct arena *arena, const struct shape *shape, const void *records,
                     size_t count)
{
    char *copy = emi_arena_take(arena, count * shape->size);
    if (!copy || count == 0)
        return copy;
    memcpy(copy, records, count * shape->size);
    for (const struct field *field = shape->fields; field < shape->fields + shape->field_count;
         field++) {
        for (size_t i = 0; (field_is_text(field) || field_is_list(field)) && i < count; i++) {
            if (!own(arena, field, copy + i * shape->size))
                return NULL;
        }
    }
    return copy;
}

bool emi_graph_copy(struct arena *arena, const em_graph *from, em_graph *to)
{
    em_graph copy = *from;
    copy.blocks = emi_shape_copy(arena, &block_shape, from->blocks, from->block_count);
    copy.edges = emi_shape_copy(arena, &edge_shape, from->edges, from->edge_count);
    copy.lines = emi_shape_copy(arena, &line_shape, from->lines, from->line_count);
    if (!copy.blocks || !copy.edges || !copy.lines)
        return false;
    *to = copy;
    return true;
}
