/* Source lines. A method may have several tables, each in any order; an entry that is cut short or
 * lies outside the code is left out. Of two entries for one offset, the higher line counts. */
#include "hosts/classfile/graph.h"

#include <stdlib.h>
#include <string.h>

struct line_walk {
    const struct cf_class *cls;
    const struct cf_code *code;
    struct cf_attributes rest;
    struct cf_cursor table;
};

static bool next_line(struct line_walk *walk, struct cf_line *line)
{
    for (;;) {
        while (walk->table.left >= 4) {
            line->offset = cf_take_u2(&walk->table);
            line->line = cf_take_u2(&walk->table);
            if (line->offset < walk->code->length)
                return true;
        }
        struct cf_attribute attribute;
        if (!cf_next_attribute(walk->cls, &walk->rest, &attribute))
            return false;
        if (strcmp(attribute.name, "LineNumberTable") == 0) {
            walk->table = attribute.body;
            cf_take_u2(&walk->table);
        }
    }
}

static int compare_lines(const void *left, const void *right)
{
    const struct cf_line *first = left;
    const struct cf_line *second = right;
    return first->offset != second->offset ? (int)first->offset - (int)second->offset
                                           : (int)first->line - (int)second->line;
}

struct cf_line *cf_lines(const struct cf_class *cls, const struct cf_code *code, uint32_t *count)
{
    struct line_walk walk = {cls, code, code->attributes, {0}};
    struct cf_line *lines = calloc(code->attributes.size / 4 + 1, sizeof *lines);
    *count = 0;
    if (!lines)
        return NULL;
    size_t found = 0;
    while (next_line(&walk, &lines[found]))
        found++;
    qsort(lines, found, sizeof *lines, compare_lines);
    for (size_t i = 0; i < found; i++) {
        if (i + 1 == found || lines[i + 1].offset != lines[i].offset)
            lines[(*count)++] = lines[i];
    }
    return lines;
}

uint32_t cf_line_at(const struct cf_class *cls, const struct cf_code *code, uint32_t offset)
{
    struct line_walk walk = {cls, code, code->attributes, {0}};
    struct cf_line best = {0};
    for (struct cf_line line; next_line(&walk, &line);) {
        if (line.offset <= offset && compare_lines(&line, &best) > 0)
            best = line;
    }
    return best.line;
}
