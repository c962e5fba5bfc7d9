#include "port/file.h"

#include "port/error.h"
#include "port/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef em_status write_function(const void *context, FILE *file, em_error *error);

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

bool emi_file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool emi_file_has_content(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size > 0;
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

em_status emi_file_lock(const char *path, int *lock, em_error *error)
{
    char room[PATH_MAX];
    const char *name = NULL;
    *lock = open(split_path(path, room, &name), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*lock < 0)
        return FAIL_SYSTEM(error, errno, "write", path);
    while (flock(*lock, LOCK_EX) != 0) {
        const int cause = errno;
        if (cause != EINTR) {
            close(*lock);
            return FAIL_SYSTEM(error, cause, "lock the folder of", path);
        }
    }
    return EM_OK;
}

/* Closing alone would leave the lock with a child that was forked meanwhile. */
void emi_file_unlock(int lock)
{
    flock(lock, LOCK_UN);
    close(lock);
}

static em_status write_and_close(FILE *file, const char *path, bool sync, write_function *write,
                                 const void *context, em_error *error)
{
    em_status status = write(context, file, error);
    if (status == EM_OK)
        status = emi_file_flush(file, path, error);
    if (status == EM_OK && sync && fsync(fileno(file)) != 0)
        status = FAIL_SYSTEM(error, errno, "write", path);
    if (fclose(file) != 0 && status == EM_OK)
        status = FAIL_SYSTEM(error, errno, "write", path);
    return status;
}

/* Makes a rename last. Not every file system can, and the file is whole either way. */
static void sync_directory(char *path)
{
    const int directory = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory >= 0) {
        fsync(directory);
        close(directory);
    }
}

em_status emi_file_replace(const char *path, write_function *write, const void *context,
                           em_error *error)
{
    FILE *file = NULL;
    struct stat old;
    /* A rename would put a file in the place of /dev/null, or of a pipe. */
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode)) {
        TRY(emi_file_open(path, "w", &file, error));
        return write_and_close(file, path, false, write, context, error);
    }
    char resolved[PATH_MAX];
    const char *target = realpath(path, resolved) ? resolved : path;
    char temporary[PATH_MAX + 64];
    snprintf(temporary, sizeof temporary, "%s.%d.%" PRIx64 ".tmp", target, (int)getpid(),
             emi_clock());
    file = fopen(temporary, "wxe");
    if (!file)
        return FAIL_SYSTEM(error, errno, "write", path);
    em_status status = write_and_close(file, path, true, write, context, error);
    if (status == EM_OK && rename(temporary, target) != 0)
        status = FAIL_SYSTEM(error, errno, "write", path);
    if (status == EM_OK)
        sync_directory(temporary);
    else
        unlink(temporary);
    return status;
}
