#include "hosts/classfile/smap.h"

#include <stdlib.h>
#include <string.h>

#define FILES_HEAD "\n*S Kotlin\n*F\n"

struct file {
    const char *name;
    const char *owner;
};

struct parser {
    char *rest;
    struct file *files; /* by id */
    size_t file_capacity;
    uint32_t file_id; /* a range that names none has that of the last */
};

static char *take_line(struct parser *parser)
{
    char *line = parser->rest;
    parser->rest += strcspn(line, "\n");
    if (*parser->rest)
        *parser->rest++ = '\0';
    return line;
}

/* The number after `mark`, if that comes next. */
static uint32_t take_number(char **text, char mark, uint32_t otherwise)
{
    if (mark && **text != mark)
        return otherwise;
    const unsigned long number = strtoul(*text + (mark != '\0'), text, 10);
    return number < UINT16_MAX ? (uint32_t)number : UINT16_MAX;
}

/* "+ ID NAME", and then a line with the class. */
static void read_files(struct parser *parser)
{
    while (*parser->rest == '+') {
        char *line = take_line(parser);
        const uint32_t id = take_number(&line, '+', 0);
        const struct file file = {line + (*line == ' '), take_line(parser)};
        if (id < parser->file_capacity)
            parser->files[id] = file;
    }
}

/* "SOURCE#ID,COUNT:FIRST" */
static void read_range(struct parser *parser, struct cf_smap *map)
{
    char *line = take_line(parser);
    struct cf_line_range range = {.source_line = take_number(&line, '\0', 0)};
    parser->file_id = take_number(&line, '#', parser->file_id);
    range.count = take_number(&line, ',', 1);
    range.first = take_number(&line, ':', 0);
    if (parser->file_id >= parser->file_capacity || !parser->files[parser->file_id].name)
        return;
    if (parser->file_id != 1) {
        range.file = parser->files[parser->file_id].name;
        range.owner = parser->files[parser->file_id].owner;
    }
    map->ranges[map->count++] = range;
}

struct cf_smap cf_smap_read(const struct cf_class *cls)
{
    struct cf_smap map = {0};
    struct cf_cursor body;
    if (!cf_find_attribute(cls, cls->attributes, "SourceDebugExtension", &body))
        return map;
    const size_t size = body.left;
    map.text = strndup((const char *)cf_take(&body, size), size);
    char *start = map.text ? strstr(map.text, FILES_HEAD) : NULL;
    if (!start)
        return map;
    size_t lines = 1;
    for (const char *at = start; (at = strchr(at, '\n')); at++)
        lines++;
    struct parser parser = {start + strlen(FILES_HEAD), calloc(lines, sizeof *parser.files), lines,
                            1};
    map.ranges = calloc(lines, sizeof *map.ranges);
    if (map.ranges && parser.files) {
        read_files(&parser);
        take_line(&parser);
        while (*parser.rest && *parser.rest != '*')
            read_range(&parser, &map);
    }
    free(parser.files);
    return map;
}

void cf_smap_free(struct cf_smap *map)
{
    free(map->ranges);
    free(map->text);
}

const struct cf_line_range *cf_smap_find(const struct cf_smap *map, uint32_t line)
{
    for (uint32_t i = 0; i < map->count; i++) {
        if (line >= map->ranges[i].first && line - map->ranges[i].first < map->ranges[i].count)
            return &map->ranges[i];
    }
    return NULL;
}

void cf_lines_bring_home(const struct cf_class *cls, struct cf_line *lines, uint32_t count)
{
    struct cf_smap map = cf_smap_read(cls);
    for (uint32_t i = 0; map.count > 0 && i < count; i++) {
        const struct cf_line_range *range = cf_smap_find(&map, lines[i].line);
        if (range && !range->file)
            lines[i].line += range->source_line - range->first;
        else
            lines[i].line = i > 0 ? lines[i - 1].line : 0;
    }
    cf_smap_free(&map);
}
