#include "port/file.h"

#include "port/error.h"
#include "port/number.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

em_status emi_file_open(const char *path, const char *mode, FILE **file, em_error *error)
{
    const char flags[] = {mode[0], 'e', '\0'};
    *file = fopen(path, flags);
    return *file ? EM_OK : FAIL_SYSTEM(error, errno, mode[0] == 'r' ? "read" : "write", path);
}

em_status emi_file_read(FILE *file, const char *path, char *buffer, size_t size, size_t *length,
                        em_error *error)
{
    *length = fread(buffer, 1, size, file);
    return ferror(file) ? FAIL_SYSTEM(error, errno, "read", path) : EM_OK;
}

em_status emi_file_flush(FILE *file, const char *path, em_error *error)
{
    if (fflush(file) != 0 || ferror(file))
        return FAIL_SYSTEM(error, errno ? errno : EIO, "write", path);
    return EM_OK;
}

em_status emi_file_rename(const char *path, const char *new_path, em_error *error)
{
    return rename(path, new_path) == 0 ? EM_OK : FAIL_SYSTEM(error, errno, "write", new_path);
}

bool emi_file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

void emi_file_absolute(const char *path, char absolute[PATH_MAX])
{
    const size_t length = *path != '/' && getcwd(absolute, PATH_MAX) ? strlen(absolute) : 0;
    if (length == 0 ||
        (size_t)snprintf(absolute + length, PATH_MAX - length, "/%s", path) >= PATH_MAX - length)
        snprintf(absolute, PATH_MAX, "%s", path);
}

bool emi_file_has_content(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size > 0;
}

uint64_t emi_file_date(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return 0;
    return (uint64_t)file.st_mtim.tv_sec * SECOND + (uint64_t)file.st_mtim.tv_nsec;
}

/* The folder that holds the file, or would, and its name there. Both point into `room`. */
static const char *split_path(const char *path, char room[PATH_MAX], const char **name)
{
    if (!realpath(path, room))
        snprintf(room, PATH_MAX, "%s", path);
    char *slash = strrchr(room, '/');
    *name = slash ? slash + 1 : room;
    if (slash)
        *slash = '\0';
    return !slash ? "." : slash == room ? "/" : room;
}

bool emi_file_is_same(const char *path, const char *other)
{
    char rooms[2][PATH_MAX];
    const char *names[2];
    struct stat folders[2];
    return stat(split_path(path, rooms[0], &names[0]), &folders[0]) == 0 &&
           stat(split_path(other, rooms[1], &names[1]), &folders[1]) == 0 &&
           folders[0].st_dev == folders[1].st_dev && folders[0].st_ino == folders[1].st_ino &&
           strcmp(names[0], names[1]) == 0;
}

em_status emi_file_name(const char *pattern, char path[PATH_MAX], em_error *error)
{
    size_t length = 0;
    for (const char *at = pattern; *at; at++) {
        if (length + sizeof "2147483647" > PATH_MAX)
            return FAIL_SYSTEM(error, ENAMETOOLONG, "write", pattern);
        if (at[0] == '%' && at[1] == 'p') {
            length += (size_t)sprintf(path + length, "%d", (int)getpid());
            at++;
        } else {
            path[length++] = *at;
        }
    }
    path[length] = '\0';
    return EM_OK;
}
