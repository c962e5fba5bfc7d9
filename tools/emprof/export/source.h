/* A method's source file. A profile may come from anyone, so no name in it leads out of the root.
 */
#ifndef EMPROF_SOURCE_H
#define EMPROF_SOURCE_H

#include "tools/emprof/profile.h"

#include <jansson.h>

/* ROOT/pkg/File.java, or pkg/File.java for a NULL root; NULL if the method names no such file.
 * The caller frees it. */
char *source_path(const char *root, method_ref method);

/* A file's lines as an array of printable strings, or JSON's null if it cannot be read. */
json_t *source_lines(const char *path);

#endif
