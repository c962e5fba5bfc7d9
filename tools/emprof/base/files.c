#include "tools/emprof/base/files.h"

#include "tools/emprof/base/text.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool is_same_file(const char *path, const char *other)
{
    struct stat first;
    struct stat second;
    return strcmp(path, other) == 0 ||
           (stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
            first.st_ino == second.st_ino);
}

bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_below(const char *path, const char *folder)
{
    char *inner = realpath(path, NULL);
    char *outer = realpath(folder, NULL);
    const size_t length = outer && strcmp(outer, "/") != 0 ? strlen(outer) : 0;
    const bool is_inside =
        inner && outer && strncmp(inner, outer, length) == 0 && inner[length] == '/';
    free(inner);
    free(outer);
    return is_inside;
}

bool ends_with(const char *path, const char *end)
{
    return strlen(path) >= strlen(end) && strcasecmp(path + strlen(path) - strlen(end), end) == 0;
}

static int compare_entries(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

bool walk_files(const char *root, void (*visit)(const char *path, void *context), void *context)
{
    char *roots[] = {formatted("%s", root), NULL};
    FTS *walk = require_memory(fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_entries));
    bool is_whole = true;
    for (FTSENT *entry = NULL; (entry = fts_read(walk));) {
        const bool is_closed =
            entry->fts_info == FTS_DNR || (entry->fts_info == FTS_NS && entry->fts_errno == EACCES);
        is_whole &= !is_closed;
        if (entry->fts_info == FTS_D && entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F)
            visit(entry->fts_path, context);
        else if (is_closed)
            note("warning: cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
    }
    fts_close(walk);
    free(roots[0]);
    return is_whole;
}
