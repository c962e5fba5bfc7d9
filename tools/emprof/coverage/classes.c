#include "tools/emprof/coverage/classes.h"

#include "tools/emprof/files.h"
#include "tools/emprof/text.h"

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
    LARGEST_CLASS = 64 << 20
};

struct reader {
    class_visitor *visit;
    void *context;
    json_t *names; /* of the classes so far */
    size_t files;
};

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcasecmp(text + strlen(text) - strlen(end), end) == 0;
}

/* A jar's classes for later JDKs have the names of its others, and macOS leaves "._" files. */
static bool is_class_name(const char *path)
{
    return ends_with(path, ".class") && !strstr(path, "META-INF/versions/") &&
           !strstr(path, "/._") && strncmp(path, "._", 2) != 0;
}

static uint8_t *room_for(const char *path, uint64_t size)
{
    if (size > LARGEST_CLASS)
        fail("%s is too large; a class file may have 64 MiB", path);
    return allocate(size, 1);
}

/* Takes over `bytes`. */
static void take_class(struct reader *reader, const char *path, uint8_t *bytes, size_t size)
{
    struct cf_class cls;
    struct cf_error error;
    if (!cf_class_read(bytes, size, &cls, &error))
        fail("%s: %s", path, error.message);
    reader->files++;
    if (!json_object_get(reader->names, cls.name))
        reader->visit(&cls, reader->context);
    set_member(reader->names, cls.name, json_true());
    cf_class_free(&cls);
    free(bytes);
}

static void read_class_file(struct reader *reader, const char *path)
{
    struct stat status;
    FILE *file = fopen(path, "r");
    if (!file || fstat(fileno(file), &status) != 0)
        fail("cannot read %s: %s", path, strerror(errno));
    uint8_t *bytes = room_for(path, (uint64_t)status.st_size);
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

static void read_entry(struct reader *reader, zip_t *jar, const zip_stat_t *entry,
                       const char *jar_path)
{
    char *path = formatted("%s(%s)", jar_path, entry->name);
    uint8_t *bytes = room_for(path, entry->size);
    zip_file_t *file = ZIP(zip_fopen_index)(jar, entry->index, 0);
    if (!file || ZIP(zip_fread)(file, bytes, entry->size) != (zip_int64_t)entry->size)
        fail("cannot read %s: %s", path,
             file ? ZIP(zip_file_strerror)(file) : ZIP(zip_strerror)(jar));
    ZIP(zip_fclose)(file);
    take_class(reader, path, bytes, entry->size);
    free(path);
}

static void read_jar(struct reader *reader, const char *path)
{
    int code = 0;
    zip_t *jar = ZIP(zip_open)(path, ZIP_RDONLY, &code);
    if (!jar) {
        zip_error_t error;
        ZIP(zip_error_init_with_code)(&error, code);
        fail("cannot read %s as a jar: %s", path, ZIP(zip_error_strerror)(&error));
    }
    zip_stat_t entry;
    for (zip_uint64_t i = 0; ZIP(zip_stat_index)(jar, i, 0, &entry) == 0; i++) {
        if (is_class_name(entry.name))
            read_entry(reader, jar, &entry, path);
    }
    ZIP(zip_discard)(jar);
}
#else
static void read_jar(struct reader *reader, const char *path)
{
    (void)reader;
    fail("cannot read %s: this emprof was built without libzip; unpack the jar", path);
}
#endif

static void read_found(const char *path, void *reader)
{
    if (is_class_name(path))
        read_class_file(reader, path);
    else if (ends_with(path, ".jar"))
        read_jar(reader, path);
}

void read_classes(struct words paths, class_visitor *visit, void *context)
{
    struct reader reader = {visit, context, require_memory(json_object())};
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        reader.files = 0;
        if (access(path, R_OK) != 0)
            fail("--classes: cannot read %s: %s%s", path, strerror(errno),
                 strchr(path, ':') ? "; give --classes once for each path" : "");
        if (is_file(path) && !is_class_name(path))
            read_jar(&reader, path);
        else
            walk_files(path, read_found, &reader);
        if (reader.files == 0)
            fail("--classes: %s holds no class file", path);
    }
    json_decref(reader.names);
}
