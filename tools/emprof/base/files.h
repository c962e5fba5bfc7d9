/* Questions about files and folders. Links are followed. */
#ifndef EMPROF_FILES_H
#define EMPROF_FILES_H

#include <stdbool.h>

/* Whether it is a regular file. */
bool is_file(const char *path);
bool is_same_file(const char *path, const char *other);
bool is_below(const char *path, const char *folder);

/* Whatever the case of its letters. */
bool ends_with(const char *path, const char *end);

/* Visits `root` if it is a file, or else each file below it by name, but for hidden folders. It
 * warns of a folder that it cannot read, and then returns false. */
bool walk_files(const char *root, void (*visit)(const char *path, void *context), void *context);

#endif
