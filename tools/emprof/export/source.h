/* Source files. A profile may come from anyone, so no name in it leads out of the user's folders.
 */
#ifndef EMPROF_SOURCE_H
#define EMPROF_SOURCE_H

#include "tools/emprof/base/options.h"
#include "tools/emprof/profile/profile.h"

#include <jansson.h>

struct sources {
    struct words roots;
    json_t *files; /* by a file's own name: the paths of all such files, once the roots are read */
    json_t *found; /* by pkg/File.java: its path, or null */
};

struct sources sources_open(struct words roots);
void sources_close(struct sources *sources);

/* pkg/File.java, for a class or method and its file's name; NULL if that names no file. The caller
 * frees it. A verbatim method gives its path as it is. */
char *source_name(const char *owner, size_t package_length, const char *file);
char *method_source_name(method_ref method);

/* The path of pkg/File.java, or NULL: it stands at ROOT/pkg/File.java, or has that name, lies
 * anywhere below a root, and declares that package. A path that is absolute, or has "..", must
 * end up below a root. `name` may be NULL. */
const char *sources_find(struct sources *sources, const char *name);

/* A file's lines as an array of printable strings, or JSON's null if it cannot be read. */
json_t *source_lines(const char *path);

#endif
