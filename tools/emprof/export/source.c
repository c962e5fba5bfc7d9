#include "tools/emprof/export/source.h"

#include "tools/emprof/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *source_path(const char *root, method_ref method)
{
    if (!method->source_file || !*method->source_file)
        return NULL;
    char *path = formatted("%.*s%s", (int)split_name(method->name).package, method->name,
                           method->source_file);
    if (path[0] == '/' || strncmp(path, "../", 3) == 0 || strstr(path, "/../")) {
        free(path);
        return NULL;
    }
    if (!root)
        return path;
    char *rooted = formatted("%s%s%s", root, root[strlen(root) - 1] == '/' ? "" : "/", path);
    free(path);
    return rooted;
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
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "r") : NULL;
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
