/* Kotlin numbers the lines of a function that it inlines past the end of the caller's file, and
 * says where they came from in the class's SourceDebugExtension, as a source map of JSR 45. */
#ifndef HOSTS_CLASSFILE_SMAP_H
#define HOSTS_CLASSFILE_SMAP_H

#include "hosts/classfile/graph.h"

/* The class's lines from `first` on are those of a file, from `source_line` on. */
struct cf_line_range {
    uint32_t first;
    uint32_t count;
    uint32_t source_line;
    const char *file;  /* NULL for the class's own */
    const char *owner; /* a class of that file */
};

struct cf_smap {
    struct cf_line_range *ranges;
    uint32_t count; /* 0 for a class that is not Kotlin's, or if memory runs out */
    char *text;
};

struct cf_smap cf_smap_read(const struct cf_class *cls);
void cf_smap_free(struct cf_smap *map);

/* The range that holds a line, or NULL. */
const struct cf_line_range *cf_smap_find(const struct cf_smap *map, uint32_t line);

/* Makes each line one of the class's own file: code from another stands on the line before it. */
void cf_lines_bring_home(const struct cf_class *cls, struct cf_line *lines, uint32_t count);

#endif
