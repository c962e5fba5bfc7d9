/* libFuzzer target: the class-file reader, and what it promises of a graph. */
#include "hosts/classfile/calls.h"
#include "hosts/classfile/smap.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void expect(bool holds)
{
    if (!holds)
        abort();
}

static void check_graph(const struct cf_code *code, const struct cf_graph *graph)
{
    uint32_t offset = 0;
    for (uint32_t i = 0; i < graph->block_count; i++) {
        const struct cf_block *block = &graph->blocks[i];
        expect(block->offset == offset && block->instructions > 0);
        expect(cf_block_at(graph, block->last) == i);
        offset += block->length;
    }
    expect(offset == code->length);
    for (uint32_t key = 0; key < graph->edge_count; key++) {
        const struct cf_edge *edge = &graph->edges[key];
        expect(edge->to < graph->block_count);
        const struct cf_block *to = &graph->blocks[edge->to];
        expect(key == (edge->from == CF_NONE ? to->handler_edge
                                             : cf_edge_to(graph, edge->from, to->offset)));
    }
}

static void check_method(const struct cf_class *cls, const struct cf_code *code)
{
    uint32_t count = 0;
    struct cf_line *lines = cf_lines(cls, code, &count);
    for (uint32_t i = 1; lines && i < count; i++)
        expect(lines[i - 1].offset < lines[i].offset);
    if (lines && count > 0)
        expect(cf_line_at(cls, code, lines[count / 2].offset) == lines[count / 2].line);
    if (lines)
        cf_lines_bring_home(cls, lines, count);
    free(lines);
    free(cf_calls(cls, code));
    cf_checksum(cls, code);
    struct cf_graph graph;
    struct cf_error error;
    if (cf_graph_build(code, &graph, &error))
        check_graph(code, &graph);
    cf_graph_free(&graph);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct cf_class cls;
    struct cf_error error;
    if (!cf_class_read(data, size, &cls, &error))
        return 0;
    for (uint32_t i = 0; i < cls.constant_count; i++) {
        struct cf_reference reference;
        struct cf_bootstrap bootstrap;
        if (!cf_reference_at(&cls, i, &reference))
            continue;
        expect(reference.name && reference.descriptor);
        if (!reference.class_name)
            cf_bootstrap_at(&cls, cls.constants[i].first, &bootstrap);
    }
    for (uint32_t i = 0; i < cls.method_count; i++)
        check_method(&cls, &cls.methods[i].code);
    cf_class_free(&cls);
    return 0;
}
