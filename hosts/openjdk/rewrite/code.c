#include "hosts/openjdk/rewrite/code.h"

#include "hosts/classfile/opcodes.h"

struct writer {
    struct layout *layout;
    const struct probe *probes;
    struct buffer *out;
    uint32_t next_site;
    uint32_t next_meter;
    bool is_too_far; /* a branch does not fit in 16 bits */
};

static void set_branch(struct writer *writer, size_t branch, size_t target)
{
    const int64_t distance = (int64_t)target - (int64_t)branch;
    writer->is_too_far |= distance < INT16_MIN || distance > INT16_MAX;
    set_number(writer->out, branch + 1, 2, target - branch);
}

static void put_goto(struct writer *writer, size_t target)
{
    const size_t branch = writer->out->size;
    put_number(writer->out, 3, (size_t)OP_GOTO << 16);
    set_branch(writer, branch, target);
}

static uint32_t sites_ahead(const struct writer *writer, uint32_t offset, enum site_kind kind)
{
    const struct plan *plan = writer->layout->plan;
    uint32_t end = writer->next_site;
    while (end < plan->site_count && plan->sites[end].offset == offset &&
           plan->sites[end].kind == kind)
        end++;
    return end - writer->next_site;
}

static void put_probes(struct writer *writer, uint32_t count)
{
    put_bytes(writer->out, writer->probes + writer->next_site, count * sizeof(struct probe));
    writer->next_site += count;
}

static void put_trampolines(struct writer *writer, uint32_t count, bool is_fallen_into)
{
    const size_t label =
        writer->out->size + (size_t)count * TRAMPOLINE_SIZE - (is_fallen_into ? 0 : 3);
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 || is_fallen_into)
            put_goto(writer, label);
        const uint32_t key = writer->layout->plan->sites[writer->next_site].edge;
        writer->layout->landings[key] = (uint32_t)writer->out->size;
        put_probes(writer, 1);
    }
}

static void put_meter(struct writer *writer, uint32_t offset, bool is_before)
{
    const struct plan *plan = writer->layout->plan;
    if (writer->next_meter == plan->meters.count)
        return;
    const struct meter *meter = &plan->meters.items[writer->next_meter];
    if (meter->offset != offset || meter->is_before != is_before)
        return;
    put_bytes(writer->out, meter->lead, meter->lead_size);
    put_bytes(writer->out, &writer->probes[plan->site_count + writer->next_meter++], PROBE_SIZE);
}

static struct place put_sites(struct writer *writer, uint32_t offset, bool is_fallen_into)
{
    struct place place = {.start = (uint32_t)writer->out->size, .is_instruction = true};
    put_probes(writer, sites_ahead(writer, offset, SITE_FALL));
    place.trampolines = (uint16_t)sites_ahead(writer, offset, SITE_TRAMPOLINE);
    put_trampolines(writer, place.trampolines, is_fallen_into);
    place.label = (uint32_t)writer->out->size;
    put_probes(writer, sites_ahead(writer, offset, SITE_DIRECT));
    put_probes(writer, sites_ahead(writer, offset, SITE_CHECKPOINT));
    put_probes(writer, sites_ahead(writer, offset, SITE_EXIT));
    put_meter(writer, offset, true);
    place.instruction = (uint32_t)writer->out->size;
    return place;
}

static uint32_t switch_padding(size_t offset)
{
    return 3 - (uint32_t)(offset % 4);
}

static void put_switch(struct buffer *out, const uint8_t *code, uint32_t offset, uint32_t size)
{
    const uint32_t old_head = 1 + switch_padding(offset);
    const uint32_t padding = switch_padding(out->size);
    put_number(out, 1, code[offset]);
    put_number(out, padding, 0);
    put_bytes(out, code + offset + old_head, size - old_head);
}

/* Branches keep their old distances for now. */
static void put_instructions(struct writer *writer)
{
    const struct cf_code *code = writer->layout->code;
    struct place *places = writer->layout->places;
    enum cf_flow flow = CF_FLOW_NEXT;
    put_probes(writer, 1);
    for (uint32_t offset = 0, size = 0; offset < code->length; offset += size) {
        size = cf_instruction_length(code->bytes, code->length, offset);
        places[offset] = put_sites(writer, offset, flow == CF_FLOW_NEXT || flow == CF_FLOW_BRANCH);
        flow = cf_flow_at(code->bytes, offset);
        if (flow == CF_FLOW_SWITCH)
            put_switch(writer->out, code->bytes, offset, size);
        else
            put_bytes(writer->out, code->bytes + offset, size);
        for (uint32_t i = 1; i < size; i++)
            places[offset + i].start = (uint32_t)writer->out->size - 1;
        put_meter(writer, offset, false);
    }
    places[code->length].start = (uint32_t)writer->out->size;
}

uint32_t layout_target(const struct layout *layout, uint32_t key)
{
    const struct cf_graph *graph = &layout->plan->graph;
    return layout->landings[key] ? layout->landings[key]
                                 : layout->places[graph->blocks[graph->edges[key].to].offset].label;
}

static size_t new_target(const struct layout *layout, uint32_t block, uint32_t old_target)
{
    return layout_target(layout, cf_edge_to(&layout->plan->graph, block, old_target));
}

static void aim_switch(struct writer *writer, uint32_t block, uint32_t old_offset)
{
    const struct layout *layout = writer->layout;
    const struct cf_switch table = cf_switch_at(layout->code->bytes, old_offset);
    const size_t offset = layout->places[old_offset].instruction;
    const size_t operands = offset + 1 + switch_padding(offset);
    set_number(writer->out, operands, 4, new_target(layout, block, table.default_target) - offset);
    for (uint32_t i = 0; i < table.count; i++)
        set_number(writer->out, operands + 12 + (size_t)i * (table.is_table ? 4 : 8), 4,
                   new_target(layout, block, cf_switch_target(&table, i)) - offset);
}

static void aim_branch(struct writer *writer, uint32_t block)
{
    const struct layout *layout = writer->layout;
    const uint8_t *code = layout->code->bytes;
    const uint32_t last = layout->plan->graph.blocks[block].last;
    const enum cf_flow flow = cf_flow_at(code, last);
    if (flow == CF_FLOW_SWITCH)
        aim_switch(writer, block, last);
    if (flow != CF_FLOW_BRANCH && flow != CF_FLOW_JUMP)
        return;
    const size_t branch = layout->places[last].instruction;
    const size_t target = new_target(layout, block, cf_branch_target(code, last));
    if (code[last] == OP_GOTO_W)
        set_number(writer->out, branch + 1, 4, target - branch);
    else
        set_branch(writer, branch, target);
}

bool code_write(struct layout *layout, const struct probe *probes, struct buffer *out,
                struct cf_error *error)
{
    struct writer writer = {.layout = layout, .probes = probes, .out = out};
    put_instructions(&writer);
    if (layout->rescue) {
        put_bytes(out, &layout->rescue->probe, PROBE_SIZE);
        put_number(out, 1, OP_ATHROW);
    }
    for (uint32_t block = 0; block < layout->plan->graph.block_count; block++)
        aim_branch(&writer, block);
    if (out->failed)
        return CF_FAIL(error, "out of memory");
    if (out->size > UINT16_MAX)
        return CF_FAIL(error, "with probes it would pass the limit of 65,535 bytes");
    if (writer.is_too_far)
        return CF_FAIL(error, "with probes a branch would reach further than 32,767 bytes");
    return true;
}
