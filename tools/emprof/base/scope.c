#include "tools/emprof/base/scope.h"

#include "tools/emprof/base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define NOTE_END                                                                                   \
    ", only some classes are listed. Work that they led to in other code is added to theirs, as "  \
    "an estimate (~)."
#define INCLUDE " --include "
#define EXCLUDE " --exclude "

/* People write packages and nested classes with dots, and the JVM with '/' and '$'. */
static char *dotted(const char *name, size_t length)
{
    char *copy = require_memory(strndup(name, length));
    for (char *at = copy; (at = strpbrk(at, "/$"));)
        *at = '.';
    return copy;
}

static void add_pattern(json_t **set, const char *text, size_t length)
{
    char *pattern = dotted(text, length);
    /* A package stands for all that is below it, with or without ".*". */
    size_t end = strlen(pattern);
    while (end > 0 && pattern[end - 1] == '*')
        end--;
    if (end > 1 && pattern[end - 1] == '.')
        pattern[end - 1] = '\0';
    *set = *set ? *set : require_memory(json_object());
    set_member(*set, pattern, json_true());
    free(pattern);
}

void scope_add(struct scope *scope, const char *patterns, bool includes)
{
    static const char gaps[] = ", \t\r\n";
    const char *at = patterns + strspn(patterns, gaps);
    if (!*at)
        fail_usage("--%s takes a package or a class, such as com.example",
                   includes ? "include" : "exclude");
    for (size_t length = 0; (length = strcspn(at, gaps)); at += length + strspn(at + length, gaps))
        add_pattern(includes ? &scope->included : &scope->excluded, at, length);
}

void scope_free(struct scope *scope)
{
    json_decref(scope->included);
    json_decref(scope->excluded);
}

bool pattern_fits(const char *pattern, const char *name, size_t length)
{
    char *own = dotted(name, length);
    bool fits = fnmatch(pattern, own, FNM_NOESCAPE) == 0;
    for (char *dot = NULL; !fits && (dot = strrchr(own, '.'));) {
        *dot = '\0';
        fits = fnmatch(pattern, own, FNM_NOESCAPE) == 0;
    }
    free(own);
    return fits;
}

static bool any_fits(json_t *set, const char *name, size_t length)
{
    void *each = json_object_iter(set);
    while (each && !pattern_fits(json_object_iter_key(each), name, length))
        each = json_object_iter_next(set, each);
    return each != NULL;
}

bool scope_has(const struct scope *scope, const char *name, size_t length)
{
    return (!scope->included || any_fits(scope->included, name, length)) &&
           !any_fits(scope->excluded, name, length);
}

static int compare_patterns(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void put_patterns(const char *option, json_t *set, FILE *out)
{
    const char **patterns = allocate(json_object_size(set), sizeof *patterns);
    size_t count = 0;
    for (void *each = json_object_iter(set); each; each = json_object_iter_next(set, each))
        patterns[count++] = json_object_iter_key(each);
    qsort((void *)patterns, count, sizeof *patterns, compare_patterns);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s%s", i ? "," : option, patterns[i]);
    free((void *)patterns);
}

char *scope_as_note(const struct scope *scope)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = require_memory(open_memstream(&text, &size));
    fputs("With", out);
    put_patterns(INCLUDE, scope->included, out);
    put_patterns(EXCLUDE, scope->excluded, out);
    fputs(NOTE_END, out);
    return require_memory(fclose(out) == 0 ? text : NULL);
}

static void take_patterns(json_t **set, const char *text, const char *option)
{
    const char *at = strstr(text, option);
    if (!at)
        return;
    at += strlen(option) - 1;
    do {
        const size_t length = strcspn(++at, ", ");
        add_pattern(set, at, length);
        at += length;
    } while (at[0] == ',' && at[1] != ' ');
}

struct scope scope_of_note(const char *text)
{
    struct scope scope = {0};
    if (strstr(text, NOTE_END)) {
        take_patterns(&scope.included, text, INCLUDE);
        take_patterns(&scope.excluded, text, EXCLUDE);
    }
    return scope;
}
