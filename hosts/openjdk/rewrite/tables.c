#include "hosts/openjdk/rewrite/tables.h"

#include "hosts/openjdk/rewrite/frames.h"

#include <string.h>

static void put_handlers(const struct layout *layout, struct buffer *out)
{
    const struct cf_graph *graph = &layout->plan->graph;
    put_number(out, 2, layout->code->handler_count + (layout->rescue ? 1U : 0));
    for (uint32_t i = 0; i < layout->code->handler_count; i++) {
        const struct cf_handler handler = cf_handler_at(layout->code, i);
        const struct cf_block *target = &graph->blocks[cf_block_at(graph, handler.target)];
        put_number(out, 2, layout->places[handler.start].start);
        put_number(out, 2, layout->places[handler.end].start);
        put_number(out, 2, layout_target(layout, target->handler_edge));
        put_number(out, 2, handler.catch_type);
    }
    if (layout->rescue) {
        const uint32_t end = layout->places[layout->code->length].start;
        put_number(out, 2, PROBE_SIZE);
        put_number(out, 2, end);
        put_number(out, 2, end);
        put_number(out, 2, 0);
    }
}

/* The first line, and the parameters, take in the entry's probe. */
static uint32_t scope_offset(const struct layout *layout, uint32_t offset)
{
    return offset == 0 ? 0 : layout->places[offset].start;
}

static bool lines_write(const struct layout *layout, struct cf_cursor *in, struct buffer *out)
{
    const uint16_t count = cf_take_u2(in);
    put_number(out, 2, count);
    for (uint32_t i = 0; i < count && !in->overrun; i++) {
        const uint32_t offset = cf_take_u2(in);
        if (offset >= layout->code->length)
            return false;
        put_number(out, 2, scope_offset(layout, offset));
        put_number(out, 2, cf_take_u2(in));
    }
    return true;
}

static bool variables_write(const struct layout *layout, struct cf_cursor *in, struct buffer *out)
{
    const uint16_t count = cf_take_u2(in);
    put_number(out, 2, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t start = cf_take_u2(in);
        const uint32_t end = start + cf_take_u2(in);
        const uint8_t *name_type_and_slot = cf_take(in, 6);
        if (!name_type_and_slot || end > layout->code->length)
            return false;
        put_number(out, 2, scope_offset(layout, start));
        put_number(out, 2, scope_offset(layout, end) - scope_offset(layout, start));
        put_bytes(out, name_type_and_slot, 6);
    }
    return true;
}

typedef bool table_writer(const struct layout *layout, struct cf_cursor *in, struct buffer *out);

static table_writer *writer_for(const char *name)
{
    if (strcmp(name, "StackMapTable") == 0)
        return frames_write;
    if (strcmp(name, "LineNumberTable") == 0)
        return lines_write;
    if (strcmp(name, "LocalVariableTable") == 0 || strcmp(name, "LocalVariableTypeTable") == 0)
        return variables_write;
    return NULL;
}

static bool put_table(const struct layout *layout, struct cf_attribute *table, table_writer *write,
                      struct buffer *out, struct cf_error *error)
{
    put_number(out, 2, table->name_index);
    put_number(out, 4, 0);
    const size_t body = out->size;
    if (!write(layout, &table->body, out) || table->body.overrun || table->body.left)
        return CF_FAIL(error, "its %s is malformed", table->name);
    set_number(out, body - 4, 4, out->size - body);
    return true;
}

bool tables_write(const struct cf_class *cls, const struct layout *layout, struct buffer *out,
                  struct cf_error *error)
{
    put_handlers(layout, out);
    const size_t count_at = out->size;
    size_t count = 0;
    put_number(out, 2, 0);
    bool needs_frames = layout->rescue != NULL;
    struct cf_attribute table;
    for (struct cf_attributes rest = layout->code->attributes;
         cf_next_attribute(cls, &rest, &table);) {
        table_writer *write = writer_for(table.name);
        if (write && !put_table(layout, &table, write, out, error))
            return false;
        needs_frames &= write != frames_write;
        count += write != NULL;
    }
    if (needs_frames) {
        static const uint8_t no_frames[2] = {0};
        table = (struct cf_attribute){
            "StackMapTable", (uint16_t)layout->rescue->frames_name, {no_frames, sizeof no_frames}};
        count += put_table(layout, &table, frames_write, out, error);
    }
    set_number(out, count_at, 2, count);
    return !out->failed || CF_FAIL(error, "out of memory");
}
