/* Usage: dump graph|checksum|code|cuts FILE...
 * Prints what the reader finds in class files, or why it refuses them. */
#include "hosts/classfile/graph.h"
#include "hosts/classfile/opcodes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_graph(const struct cf_class *cls, const struct cf_code *code)
{
    struct cf_graph graph;
    struct cf_error error;
    if (!cf_graph_build(code, &graph, &error)) {
        printf(" %s", error.message);
        return;
    }
    for (uint32_t i = 0; i < graph.block_count; i++)
        printf(" @%u*%u:%u", graph.blocks[i].offset, graph.blocks[i].instructions,
               cf_line_at(cls, code, graph.blocks[i].offset));
    for (uint32_t key = 0; key < graph.edge_count; key++) {
        const struct cf_edge *edge = &graph.edges[key];
        if (edge->from == CF_NONE)
            printf(" catch>%u", edge->to);
        else
            printf(" %u%s%u", edge->from, edge->backedge ? "^" : ">", edge->to);
    }
    cf_graph_free(&graph);
}

static void print_code(const struct cf_code *code)
{
    for (uint32_t offset = 0, size = 1; offset < code->length && size; offset += size) {
        size = cf_instruction_length(code->bytes, code->length, offset);
        if (code->bytes[offset] == OP_WIDE)
            printf("%u: %s_W\n", offset, cf_opcode_name(code->bytes[offset + 1]));
        else
            printf("%u: %s\n", offset, cf_opcode_name(code->bytes[offset]));
    }
}

static void print_methods(const char *mode, const struct cf_class *cls)
{
    for (uint32_t i = 0; i < cls->method_count; i++) {
        const struct cf_member *method = &cls->methods[i];
        if (strcmp(mode, "code") == 0) {
            print_code(&method->code);
            continue;
        }
        printf("%s", method->name);
        if (strcmp(mode, "graph") == 0)
            print_graph(cls, &method->code);
        else
            printf(" %u", cf_checksum(cls, &method->code));
        printf("\n");
    }
}

/* The copy ends where the file does, so that a sanitizer sees any read past it. */
static void dump(const char *mode, const uint8_t *bytes, size_t size)
{
    uint8_t *copy = malloc(size);
    struct cf_class cls;
    struct cf_error error;
    if (copy && cf_class_read(memcpy(copy, bytes, size), size, &cls, &error)) {
        print_methods(mode, &cls);
        cf_class_free(&cls);
    } else if (copy) {
        puts(error.message);
    }
    free(copy);
}

int main(int count, char **arguments)
{
    static uint8_t bytes[1 << 20];
    for (int i = 2; i < count; i++) {
        FILE *file = fopen(arguments[i], "rb");
        if (!file)
            return 1;
        const size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        if (strcmp(arguments[1], "cuts") != 0)
            dump(arguments[1], bytes, size);
        for (size_t cut = 1; strcmp(arguments[1], "cuts") == 0 && cut < size; cut++)
            dump("graph", bytes, cut);
    }
    return 0;
}
