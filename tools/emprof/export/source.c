#include "tools/emprof/export/source.h"

#include "tools/emprof/base/files.h"
#include "tools/emprof/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A package is declared within this many bytes of a file's start. */
enum {
    HEAD_SIZE = 64 * 1024
};

struct sources sources_open(struct words roots)
{
    return (struct sources){roots, NULL, require_memory(json_object())};
}

void sources_close(struct sources *sources)
{
    json_decref(sources->files);
    json_decref(sources->found);
}

static bool leads_out(const char *path)
{
    return path[0] == '/' || strncmp(path, "../", 3) == 0 || strstr(path, "/../");
}

char *source_name(const char *owner, size_t package_length, const char *file)
{
    if (!file || !*file)
        return NULL;
    char *path = formatted("%.*s%s", (int)package_length, owner, file);
    if (leads_out(path)) {
        free(path);
        return NULL;
    }
    return path;
}

char *method_source_name(method_ref method)
{
    if (method->verbatim && method->source_file && *method->source_file)
        return formatted("%s", method->source_file);
    return source_name(method->name, split_name(method->name).package, method->source_file);
}

static const char *own_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void list_file(const char *path, void *files)
{
    if (!json_object_get(files, own_name(path)))
        set_member(files, own_name(path), json_array());
    append(json_object_get(files, own_name(path)), json_string_nocheck(path));
}

static const char *skip_past(const char *text, const char *end)
{
    const char *found = strstr(text, end);
    return found ? found + strlen(end) : text + strlen(text);
}

/* Adds the dotted name that starts at `text`, with a slash after each part. */
static const char *take_package(const char *text, char *package)
{
    package += strlen(package);
    for (text += strspn(text, " \t\r\n"); *text && !strchr(";{ \t\r\n/", *text); text++) {
        if (*text != '`')
            *package++ = (char)(*text == '.' ? '/' : *text);
    }
    *package = '/';
    return text;
}

/* Such as "org/demo/", from the words before the first import or brace. Scala may have several. */
static char *declared_package(const char *path)
{
    char *head = allocate(HEAD_SIZE + 1, 1);
    char *package = allocate(HEAD_SIZE + 1, 1);
    FILE *file = fopen(path, "r");
    if (file) {
        head[fread(head, 1, HEAD_SIZE, file)] = '\0';
        fclose(file);
    }
    for (const char *at = head; *at && *at != '{' && strncmp(at, "import ", 7) != 0;) {
        if (strncmp(at, "//", 2) == 0)
            at = skip_past(at, "\n");
        else if (strncmp(at, "/*", 2) == 0)
            at = skip_past(at + 2, "*/");
        else if (*at == '"')
            at = skip_past(at + 1, "\"");
        else if (strncmp(at, "package", 7) == 0 && isspace((unsigned char)at[7]))
            at = take_package(at + 7, package);
        else
            at++;
    }
    free(head);
    return package;
}

static json_t *search(struct sources *sources, const char *name)
{
    if (!sources->files) {
        sources->files = require_memory(json_object());
        for (size_t i = 0; i < sources->roots.count; i++)
            walk_files(sources->roots.items[i], list_file, sources->files);
    }
    const json_t *paths = json_object_get(sources->files, own_name(name));
    const size_t length = (size_t)(own_name(name) - name);
    json_t *first = NULL;
    for (size_t i = 0; i < json_array_size(paths); i++) {
        json_t *path = json_array_get(paths, i);
        char *package = declared_package(json_string_value(path));
        const bool fits = strlen(package) == length && strncmp(package, name, length) == 0;
        free(package);
        if (fits && first && !is_same_file(json_string_value(first), json_string_value(path))) {
            note("warning: %s is taken for %s, but %s would fit too; name fewer folders with "
                 "--source",
                 json_string_value(first), name, json_string_value(path));
            break;
        }
        first = fits && !first ? path : first;
    }
    return first ? json_incref(first) : json_null();
}

static bool is_in_a_root(const struct sources *sources, const char *path)
{
    bool is_inside = false;
    for (size_t i = 0; !is_inside && i < sources->roots.count; i++)
        is_inside = is_below(path, sources->roots.items[i]);
    return is_inside;
}

static json_t *locate(struct sources *sources, const char *name)
{
    for (size_t i = 0; i < sources->roots.count; i++) {
        const char *root = sources->roots.items[i];
        char *path = name[0] == '/' ? formatted("%s", name)
                                    : formatted("%s%s%s", root,
                                                root[strlen(root) - 1] == '/' ? "" : "/", name);
        const bool fits = is_file(path) && (!leads_out(name) || is_in_a_root(sources, path));
        json_t *found = fits ? require_memory(json_string_nocheck(path)) : NULL;
        free(path);
        if (found)
            return found;
    }
    return search(sources, name);
}

const char *sources_find(struct sources *sources, const char *name)
{
    if (!name)
        return NULL;
    if (!json_object_get(sources->found, name))
        set_member(sources->found, name, locate(sources, name));
    return json_string_value(json_object_get(sources->found, name));
}

/* Tabs become spaces, since a printable text has no control characters. */
static json_t *line_as_json(const char *line)
{
    char *spaced = allocate(strlen(line) + 1, 4);
    for (size_t length = 0; *line && *line != '\r' && *line != '\n'; line++) {
        if (*line != '\t')
            spaced[length++] = *line;
        else
            do
                spaced[length++] = ' ';
            while (length % 4);
    }
    json_t *text = json_name(spaced);
    free(spaced);
    return text;
}

json_t *source_lines(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return json_null();
    json_t *lines = require_memory(json_array());
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) >= 0) {
        const bool has_byte_order_mark = strncmp(line, "\xEF\xBB\xBF", 3) == 0;
        append(lines, line_as_json(line + (has_byte_order_mark ? 3 : 0)));
    }
    free(line);
    fclose(file);
    return lines;
}
