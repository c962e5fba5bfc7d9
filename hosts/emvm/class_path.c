#include "hosts/emvm/class_path.h"

#include "hosts/emvm/memory.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <zip.h>

/* A jmod is a zip archive after four bytes of its own, with the classes in a folder. */
enum {
    JMOD_HEADER = 4
};

struct entry {
    char *file;
    zip_t *archive; /* NULL for a folder */
    const char *prefix;
};

struct class_path {
    pthread_mutex_t lock; /* an archive is not for two threads at once */
    struct entry *entries;
    uint32_t count;
    uint32_t capacity;
};

struct class_path *class_path_create(void)
{
    struct class_path *path = allocate(sizeof *path);
    pthread_mutex_init(&path->lock, NULL);
    return path;
}

static bool open_archive(struct entry *entry, const char *file, struct cf_error *error)
{
    const char *extension = strrchr(file, '.');
    const bool is_jmod = extension && strcmp(extension, ".jmod") == 0;
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = zip_source_file_create(file, is_jmod ? JMOD_HEADER : 0, -1, &cause);
    entry->archive = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    entry->prefix = is_jmod ? "classes/" : "";
    if (!entry->archive) {
        cf_explain(error, "%s: %s", file, zip_error_strerror(&cause));
        zip_source_free(source);
    }
    zip_error_fini(&cause);
    return entry->archive != NULL;
}

bool class_path_add(struct class_path *path, const char *file, struct cf_error *error)
{
    struct entry entry = {0};
    struct stat status;
    if (stat(file, &status) != 0)
        return CF_FAIL(error, "%s: %s", file, strerror(errno));
    if (!S_ISDIR(status.st_mode) && !open_archive(&entry, file, error))
        return false;
    entry.file = or_die(strdup(file));
    pthread_mutex_lock(&path->lock);
    path->entries = grow(path->entries, path->count, &path->capacity, sizeof entry);
    path->entries[path->count++] = entry;
    pthread_mutex_unlock(&path->lock);
    return true;
}

/* The two readers return the cause of a failure, or NULL. */

static const char too_large[] = "it is larger than 2 GB";

static const char *read_file(const char *name, struct resource *resource)
{
    struct stat status;
    if (stat(name, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    if (status.st_size > INT32_MAX)
        return too_large;
    FILE *file = fopen(name, "rbe");
    if (!file)
        return strerror(errno);
    resource->bytes = allocate((size_t)status.st_size);
    resource->size = fread(resource->bytes, 1, (size_t)status.st_size, file);
    const char *cause = ferror(file) ? strerror(errno) : NULL;
    fclose(file);
    return cause;
}

static const char *read_member(zip_t *archive, const char *name, struct resource *resource)
{
    zip_stat_t status;
    if (zip_stat(archive, name, 0, &status) != 0)
        return NULL;
    if (status.size > INT32_MAX)
        return too_large;
    zip_file_t *file = zip_fopen_index(archive, status.index, 0);
    if (!file)
        return zip_strerror(archive);
    resource->bytes = allocate(status.size);
    resource->size = status.size;
    /* libzip checks the CRC when a read finds the end. */
    const bool is_whole = zip_fread(file, resource->bytes, status.size) == (int64_t)status.size &&
                          zip_fread(file, &(char){0}, 1) == 0;
    return zip_fclose(file) == 0 && is_whole ? NULL : "the archive is damaged";
}

static bool read_entry(const struct entry *entry, const char *name, struct resource *resource,
                       struct cf_error *error)
{
    char full[PATH_MAX];
    const int length = entry->archive ? snprintf(full, sizeof full, "%s%s", entry->prefix, name)
                                      : snprintf(full, sizeof full, "%s/%s", entry->file, name);
    if (length >= PATH_MAX)
        return true;
    const char *cause =
        entry->archive ? read_member(entry->archive, full, resource) : read_file(full, resource);
    if (!cause)
        return true;
    free(resource->bytes);
    resource->bytes = NULL;
    return CF_FAIL(error, "cannot read %s in %s: %s", name, entry->file, cause);
}

bool class_path_read(struct class_path *path, const char *name, struct resource *resource,
                     struct cf_error *error)
{
    *resource = (struct resource){0};
    if (strncmp(name, "../", 3) == 0 || strstr(name, "/../"))
        return true;
    bool is_fine = true;
    pthread_mutex_lock(&path->lock);
    for (uint32_t i = 0; i < path->count && is_fine && !resource->bytes; i++)
        is_fine = read_entry(&path->entries[i], name, resource, error);
    pthread_mutex_unlock(&path->lock);
    return is_fine;
}
