#include "port/file.h"

#include "port/error.h"
#include "port/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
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
