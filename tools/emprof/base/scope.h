/* The classes that a report is about, as --include and --exclude name them. */
#ifndef EMPROF_SCOPE_H
#define EMPROF_SCOPE_H

#include <jansson.h>
#include <stdbool.h>

/* Sets of patterns, as the keys of objects; NULL for none. A zeroed scope has every class. */
struct scope {
    json_t *included;
    json_t *excluded;
};

/* Adds an option's value, which may be a list with commas. */
void scope_add(struct scope *scope, const char *patterns, bool includes);
void scope_free(struct scope *scope);

static inline bool scope_is_whole(const struct scope *scope)
{
    return !scope->included && !scope->excluded;
}

/* For a class, such as "demo/Sieve$Row", which is the first `length` bytes of `name`. */
bool scope_has(const struct scope *scope, const char *name, size_t length);
bool pattern_fits(const char *pattern, const char *name, size_t length);

/* A profile keeps its scope as a note, which is the same for the same patterns in any order. The
 * caller frees both results; any other note gives a whole scope. */
char *scope_as_note(const struct scope *scope);
struct scope scope_of_note(const char *text);

#endif
