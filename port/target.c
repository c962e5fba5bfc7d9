#include "port/target.h"

#include "port/error.h"
#include "port/file.h"
#include "port/number.h"
#include "port/thread.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#define DRAFT ".emtmp"

enum {
    MOST_LINKS = 40, /* as in Linux */
    PATIENCE_SECONDS = 15,
    RETRY_MICROSECONDS = 2000,
    START_SIZE = 512
};

struct target_path emi_target_path(const struct target *target, const char *suffix)
{
    struct target_path path;
    snprintf(path.text, sizeof path.text, "%s%s", target->path, suffix);
    return path;
}

static struct target_path folder_of(const struct target *target)
{
    struct target_path path = emi_target_path(target, "");
    dirname(path.text);
    return path;
}

static bool is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_open_as(const char *path, int descriptor)
{
    struct stat named;
    struct stat opened;
    return stat(path, &named) == 0 && fstat(descriptor, &opened) == 0 && is_same(&named, &opened);
}

/* Links are followed by hand: the last may lead to no file yet, or stand for a descriptor. */
static em_status follow(struct target *target, em_error *error)
{
    char next[2 * PATH_MAX];
    char folder[PATH_MAX];
    char link[PATH_MAX];
    snprintf(next, sizeof next, "%s%s", *target->name == '/' ? "" : "./", target->name);
    for (uint32_t links = 0; links < MOST_LINKS; links++) {
        char *name = strrchr(next, '/');
        *name++ = '\0';
        if (!realpath(*next ? next : "/", folder))
            return FAIL_SYSTEM(error, errno, "write", target->name);
        if (snprintf(target->path, PATH_MAX, "%s/%s", folder[1] ? folder : "", name) >= PATH_MAX)
            return FAIL_SYSTEM(error, ENAMETOOLONG, "write", target->name);
        const ssize_t length = readlink(target->path, link, sizeof link - 1);
        if (length < 0)
            return EM_OK;
        struct statfs system;
        if (statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC) {
            const int number = (int)strtol(name, NULL, 10);
            target->is_stream = true;
            target->descriptor = is_open_as(target->path, number) ? number : -1;
            return EM_OK;
        }
        link[length] = '\0';
        snprintf(next, sizeof next, "%s/%s", *link == '/' ? "" : folder, link);
    }
    return FAIL_SYSTEM(error, ELOOP, "write", target->name);
}

/* A rename asks only for a folder that can be written. */
static bool is_protected(const struct target *target, const struct stat *file)
{
    struct stat folder;
    const uid_t user = geteuid();
    return !(file->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) ||
           faccessat(AT_FDCWD, target->path, R_OK | W_OK, AT_EACCESS) != 0 ||
           (stat(folder_of(target).text, &folder) == 0 && folder.st_mode & S_ISVTX && user != 0 &&
            user != file->st_uid && user != folder.st_uid);
}

em_status emi_target_find(const char *name, struct target *target, em_error *error)
{
    *target = (struct target){.name = name, .descriptor = -1, .draft = -1};
    TRY(follow(target, error));
    struct stat file;
    const bool exists = stat(target->path, &file) == 0;
    if (exists && (S_ISDIR(file.st_mode) || S_ISBLK(file.st_mode)))
        return FAIL(error, EM_ERROR_SYSTEM, "cannot write %s: it is not a regular file", name);
    target->is_stream |= exists && !S_ISREG(file.st_mode);
    if (target->is_stream)
        return EM_OK;
    if (faccessat(AT_FDCWD, folder_of(target).text, W_OK | X_OK, AT_EACCESS) != 0)
        return FAIL_SYSTEM(error, errno, "write", name);
    if (exists && is_protected(target, &file))
        return FAIL(error, EM_ERROR_EXISTS,
                    "%s is read-only or another user's, so it is not replaced", name);
    return EM_OK;
}

em_status emi_target_require_start(const struct target *target, const char *const *patterns,
                                   em_error *error)
{
    if (target->is_stream || !emi_file_has_content(target->path))
        return EM_OK;
    FILE *file = NULL;
    TRY(emi_file_open(target->path, "r", &file, error));
    char start[START_SIZE];
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    fclose(file);
    for (; *patterns; patterns++) {
        if (fnmatch(*patterns, start, 0) == 0)
            return EM_OK;
    }
    return FAIL(
        error, EM_ERROR_EXISTS,
        "%s holds something else, so it is left as it is; remove it, or choose another name",
        target->name);
}

/* Returns false if it cannot tell: for another user's draft, or on a file system without locks. */
static bool remove_if_left(const char *draft)
{
    const int file = open(draft, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT;
    const int cause = flock(file, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    if (cause == 0 && is_open_as(draft, file))
        unlink(draft);
    flock(file, LOCK_UN);
    close(file);
    return cause == 0 || cause == EWOULDBLOCK;
}

void emi_target_visit_folder(const struct target *target,
                             void (*visit)(void *context, const char *path), void *context)
{
    const int length = (int)(strrchr(target->path, '/') - target->path);
    DIR *entries = opendir(folder_of(target).text);
    if (!entries)
        return;
    for (const struct dirent *entry = NULL; (entry = readdir(entries));) {
        char path[PATH_MAX + NAME_MAX + 1];
        snprintf(path, sizeof path, "%.*s/%s", length, target->path, entry->d_name);
        visit(context, path);
    }
    closedir(entries);
}

/* A name with a process's id in it does not come again, so any draft in the folder is meant. */
static void remove_if_left_draft(void *unused, const char *path)
{
    (void)unused;
    if (fnmatch("*" DRAFT, path, 0) == 0)
        remove_if_left(path);
}

/* Returns 0, EEXIST if another process has the draft, or the cause of a failure. On a file system
 * that has no locks, being the one to make the draft is enough. */
static int try_to_lock(struct target *target, const char *draft)
{
    struct stat old;
    const mode_t mode = stat(target->path, &old) == 0 ? S_IRUSR | S_IWUSR : DEFFILEMODE;
    const int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0)
        return errno;
    /* Until it is locked, another process may take it for one that was left. */
    if ((flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) || !is_open_as(draft, file)) {
        close(file);
        return EEXIST;
    }
    target->draft = file;
    return 0;
}

/* If the group cannot stay, the one that the file gets is given no rights. */
static void keep_access(const struct target *target)
{
    struct stat old;
    if (stat(target->path, &old) != 0)
        return;
    const bool keeps_group = fchown(target->draft, old.st_uid, old.st_gid) == 0 ||
                             fchown(target->draft, (uid_t)-1, old.st_gid) == 0;
    fchmod(target->draft, old.st_mode & (keeps_group ? ACCESSPERMS : S_IRWXU | S_IRWXO));
}

em_status emi_target_lock(struct target *target, em_error *error)
{
    const struct target_path draft = emi_target_path(target, DRAFT);
    struct stat seen = {0};
    uint64_t deadline = emi_clock() + PATIENCE_SECONDS * SECOND;
    for (int cause = 0; !target->is_stream && (cause = try_to_lock(target, draft.text));) {
        if (cause != EEXIST)
            return FAIL_SYSTEM(error, cause, "write", target->name);
        struct stat held = {0};
        lstat(draft.text, &held);
        const bool can_tell = remove_if_left(draft.text);
        if (memcmp(&held.st_ctim, &seen.st_ctim, sizeof held.st_ctim) != 0)
            deadline = emi_clock() + PATIENCE_SECONDS * SECOND;
        else if (emi_clock() >= deadline && (can_tell || unlink(draft.text) != 0))
            return FAIL(error, EM_ERROR_TIMEOUT,
                        "cannot write %s: another process has held %s" DRAFT " for %d s",
                        target->name, target->path, PATIENCE_SECONDS);
        seen = held;
        usleep(RETRY_MICROSECONDS);
    }
    if (!target->is_stream)
        keep_access(target);
    return EM_OK;
}

/* Closing alone would leave the lock with a child that was forked meanwhile. */
static void close_draft(struct target *target)
{
    flock(target->draft, LOCK_UN);
    close(target->draft);
    target->draft = -1;
}

void emi_target_unlock(struct target *target)
{
    if (target->draft < 0)
        return;
    unlink(emi_target_path(target, DRAFT).text);
    close_draft(target);
}

/* A copy of a descriptor shares its place in the file, so neither writes over the other. */
em_status emi_target_fill(const struct target *target, write_function *write, const void *context,
                          em_error *error)
{
    const int given = target->is_stream ? target->descriptor : target->draft;
    const int copy = given >= 0 ? fcntl(given, F_DUPFD_CLOEXEC, 0)
                                : open(target->path, O_WRONLY | O_APPEND | O_CLOEXEC);
    FILE *file = copy >= 0 ? fdopen(copy, "w") : NULL;
    if (!file) {
        const int cause = errno;
        if (copy >= 0)
            close(copy);
        return FAIL_SYSTEM(error, cause, "write", target->name);
    }
    em_status status = write(context, file, error);
    if (status == EM_OK)
        status = emi_file_flush(file, target->name, error);
    if (status == EM_OK && !target->is_stream && fsync(copy) != 0)
        status = FAIL_SYSTEM(error, errno, "write", target->name);
    if (fclose(file) != 0 && status == EM_OK)
        status = FAIL_SYSTEM(error, errno, "write", target->name);
    return status;
}

/* Makes a rename last. Not every file system can, and the file is whole either way. */
static void sync_folder(const char *path)
{
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

em_status emi_target_commit(struct target *target, const char *suffix, em_error *error)
{
    if (target->is_stream)
        return EM_OK;
    if (rename(emi_target_path(target, DRAFT).text, emi_target_path(target, suffix).text) != 0)
        return FAIL_SYSTEM(error, errno, "write", target->name);
    close_draft(target);
    sync_folder(folder_of(target).text);
    emi_target_visit_folder(target, remove_if_left_draft, NULL);
    return EM_OK;
}

em_status emi_target_replace(const char *name, const char *const *patterns, write_function *write,
                             const void *context, em_error *error)
{
    struct target target;
    TRY(emi_target_find(name, &target, error));
    TRY(emi_target_require_start(&target, patterns, error));
    TRY(emi_target_lock(&target, error));
    em_status status = emi_target_fill(&target, write, context, error);
    if (status == EM_OK)
        status = emi_target_commit(&target, "", error);
    emi_target_unlock(&target);
    return status;
}
