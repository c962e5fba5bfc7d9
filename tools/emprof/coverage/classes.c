#include "tools/emprof/coverage/classes.h"

#include "tools/emprof/base/files.h"
#include "tools/emprof/base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef LIBZIP
#include <dlfcn.h>
#include <zip.h>
#endif

enum {
    LARGEST_CLASS_MIB = 64,
    LARGEST_INNER_JAR_MIB = 512,
    MOST_MIB = 2048, /* of all classes and inner jars */
    DEEPEST_JAR = 4
};

struct reader {
    const struct profile *profile;
    bool opens_jars; /* those in a folder */
    struct classes classes;
    const char *root;
    size_t origin;
    size_t origins; /* so far */
    size_t files;   /* of this root */
    uint64_t bytes;
};

/* macOS leaves "._" files beside the real ones. */
static bool is_named(const char *path, const char *end)
{
    return ends_with(path, end) && !strstr(path, "/._") && strncmp(path, "._", 2) != 0;
}

static bool is_jar_name(const char *path)
{
    return is_named(path, ".jar") || is_named(path, ".war");
}

static uint8_t *room_for(struct reader *reader, const char *path, uint64_t size, bool is_jar)
{
    const uint32_t most = is_jar ? LARGEST_INNER_JAR_MIB : LARGEST_CLASS_MIB;
    if (size > (uint64_t)most << 20)
        fail("%s is too large; %s may have %u MiB", path,
             is_jar ? "a jar within a jar" : "a class file", most);
    reader->bytes += size;
    if (reader->bytes > (uint64_t)MOST_MIB << 20)
        fail("with %s, the classes and inner jars pass the limit of %d MiB", path, MOST_MIB);
    return allocate(size, 1);
}

/* Takes over `bytes`. */
static void take_class(struct reader *reader, const char *path, uint8_t *bytes, size_t size)
{
    struct classes *classes = &reader->classes;
    struct cf_class cls;
    struct cf_error error;
    if (!cf_class_read(bytes, size, &cls, &error))
        fail("%s: %s", path, error.message);
    reader->files++;
    if (!profile_wants_class(reader->profile, cls.name, strlen(cls.name)) ||
        strcmp(cls.name, "module-info") == 0) {
        cf_class_free(&cls);
        free(bytes);
        return;
    }
    classes->items = make_room(classes->items, classes->count, sizeof *classes->items);
    classes->items[classes->count++] = (struct class_file){
        cls,          bytes,          formatted("%s", path),
        reader->root, reader->origin, strstr(path, "META-INF/versions/") != NULL};
}

static void read_class_file(struct reader *reader, const char *path)
{
    struct stat status;
    FILE *file = fopen(path, "r");
    if (!file || fstat(fileno(file), &status) != 0)
        fail("cannot read %s: %s", path, strerror(errno));
    uint8_t *bytes = room_for(reader, path, (uint64_t)status.st_size, false);
    const size_t size = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    take_class(reader, path, bytes, size);
}

#ifdef LIBZIP
/* libzip is loaded on first use: with its libcrypto, it would double the time `run` takes. */
#define ZIP(function) (__extension__(__typeof__(&(function))) zip_function(#function))

static void *zip_function(const char *name)
{
    static void *library;
    if (!library)
        library = dlopen(LIBZIP, RTLD_LAZY);
    void *function = library ? dlsym(library, name) : NULL;
    if (!function)
        fail("cannot read jars: %s", dlerror());
    return function;
}

static void read_archive(struct reader *reader, const char *path, zip_source_t *source,
                         uint32_t depth);

static void read_entry(struct reader *reader, zip_t *jar, const zip_stat_t *entry,
                       const char *jar_path, uint32_t depth)
{
    char *path = formatted("%s(%s)", jar_path, entry->name);
    const bool is_jar = is_jar_name(entry->name);
    if (is_jar && depth == DEEPEST_JAR)
        fail("%s lies too deep; jars may nest %d deep", path, DEEPEST_JAR);
    uint8_t *bytes = room_for(reader, path, entry->size, is_jar);
    zip_file_t *file = ZIP(zip_fopen_index)(jar, entry->index, 0);
    if (!file || ZIP(zip_fread)(file, bytes, entry->size) != (zip_int64_t)entry->size)
        fail("cannot read %s: %s", path,
             file ? ZIP(zip_file_strerror)(file) : ZIP(zip_strerror)(jar));
    ZIP(zip_fclose)(file);
    if (is_jar)
        read_archive(reader, path, ZIP(zip_source_buffer_create)(bytes, entry->size, true, NULL),
                     depth + 1);
    else
        take_class(reader, path, bytes, entry->size);
    free(path);
}

/* Takes over `source`. */
static void read_archive(struct reader *reader, const char *path, zip_source_t *source,
                         uint32_t depth)
{
    zip_error_t error;
    ZIP(zip_error_init_with_code)(&error, ZIP_ER_READ);
    zip_t *jar = source ? ZIP(zip_open_from_source)(source, ZIP_RDONLY, &error) : NULL;
    if (!jar)
        fail("cannot read %s as a jar: %s", path, ZIP(zip_error_strerror)(&error));
    const size_t outer = reader->origin;
    reader->origin = ++reader->origins;
    zip_stat_t entry;
    for (zip_uint64_t i = 0; ZIP(zip_stat_index)(jar, i, 0, &entry) == 0; i++) {
        if (is_named(entry.name, ".class") || is_jar_name(entry.name))
            read_entry(reader, jar, &entry, path, depth);
    }
    reader->origin = outer;
    ZIP(zip_discard)(jar);
}

static void read_jar(struct reader *reader, const char *path)
{
    read_archive(reader, path, ZIP(zip_source_file_create)(path, 0, -1, NULL), 1);
}
#else
static void read_jar(struct reader *reader, const char *path)
{
    (void)reader;
    fail("cannot read %s: this emprof was built without libzip; unpack the jar", path);
}
#endif

static void read_found(const char *path, void *context)
{
    struct reader *reader = context;
    if (is_named(path, ".class"))
        read_class_file(reader, path);
    else if (reader->opens_jars && is_named(path, ".jar"))
        read_jar(reader, path);
}

struct classes classes_read(struct words paths, const struct profile *profile, bool opens_jars)
{
    struct reader reader = {profile, opens_jars, {.is_whole = true}};
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = reader.root = paths.items[i];
        reader.files = 0;
        reader.origin = ++reader.origins;
        if (access(path, R_OK) != 0)
            fail("--classes: cannot read %s: %s%s", path, strerror(errno),
                 strchr(path, ':') ? "; give --classes once for each path" : "");
        if (is_file(path) && !is_named(path, ".class"))
            read_jar(&reader, path);
        else
            reader.classes.is_whole &= walk_files(path, read_found, &reader);
        if (reader.files == 0)
            fail("--classes: %s holds no class file", path);
    }
    return reader.classes;
}

void classes_free(struct classes *classes)
{
    for (size_t i = 0; i < classes->count; i++) {
        free(classes->items[i].bytes);
        cf_class_free(&classes->items[i].cls);
        free(classes->items[i].path);
    }
    free(classes->items);
}
