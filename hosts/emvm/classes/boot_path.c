#include "hosts/emvm/classes/boot_path.h"

#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/base/options.h"
#include "hosts/emvm/runtime/loader.h"
#include "hosts/emvm/runtime/module.h"
#include "hosts/emvm/runtime/vm.h"

#include <dlfcn.h>
#include <stdio.h>
#include <sys/stat.h>

struct entry {
    const char *module; /* that it patches, or NULL */
    const char *file;
};

static struct entry *entries;
static uint32_t entry_count;
static void *image;
static int64_t (*image_find)(void *image, const char *module, const char *version, const char *name,
                             int64_t *size);
static int64_t (*image_read)(void *image, int64_t location, uint8_t *bytes, int64_t size);

void *jdk_function(const char *library, const char *name)
{
    char *path = format_text("%s/lib/%s", vm.java_home, library);
    void *handle = dlopen(path, RTLD_LAZY);
    free(path);
    if (!handle)
        fatal("cannot load the JDK's libraries: %s", dlerror());
    return dlsym(handle, name);
}

static void add_entries(const char *setting)
{
    static uint32_t capacity;
    char *rest = or_die(strdup(setting));
    const char *module = strsep(&rest, "=");
    while (rest) {
        entries = grow(entries, entry_count, &capacity, sizeof *entries);
        entries[entry_count++] = (struct entry){*module ? module : NULL, strsep(&rest, ":")};
    }
} /* NOLINT(clang-analyzer-unix.Malloc): the entries last as long as the process. */

void boot_path_open(void)
{
    for (uint32_t i = 0; i < options.boot_path.count; i++)
        add_entries(options.boot_path.items[i]);
    void *(*const open_image)(const char *, int32_t *) =
        jdk_function("libjimage.so", "JIMAGE_Open");
    image_find = jdk_function("libjimage.so", "JIMAGE_FindResource");
    image_read = jdk_function("libjimage.so", "JIMAGE_GetResource");
    char *path = format_text("%s/lib/modules", vm.java_home);
    int32_t error = 0;
    image = open_image(path, &error);
    if (!image)
        fatal("cannot read the class library, %s", path);
    free(path);
}

/* The library keeps a jar open, and finds it again by its name. */
static uint8_t *read_from_jar(const char *file, const char *name, size_t *size)
{
    void *(*const open_jar)(const char *, char **) = jdk_function("libzip.so", "ZIP_Open");
    void *(*const find)(void *, const char *, int32_t *, int32_t *) =
        jdk_function("libzip.so", "ZIP_FindEntry");
    bool (*const read_member)(void *, void *, uint8_t *, char *) =
        jdk_function("libzip.so", "ZIP_ReadEntry");
    int32_t length = 0;
    int32_t name_length = 0;
    char *fault = NULL;
    void *jar = open_jar(file, &fault);
    void *member = jar ? find(jar, name, &length, &name_length) : NULL;
    if (!member || length < 0)
        return NULL;
    uint8_t *bytes = allocate((size_t)length);
    char found_name[name_length + 1];
    *size = read_member(jar, member, bytes, found_name) ? (size_t)length : 0;
    return bytes;
}

static uint8_t *read_from_entry(const char *place, const char *name, size_t *size)
{
    struct stat status;
    if (stat(place, &status) == 0 && !S_ISDIR(status.st_mode))
        return read_from_jar(place, name, size);
    char *path = format_text("%s/%s", place, name);
    FILE *file = stat(path, &status) == 0 ? fopen(path, "rbe") : NULL;
    free(path);
    if (!file)
        return NULL;
    uint8_t *bytes = allocate((size_t)status.st_size);
    *size = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    return bytes;
}

static uint8_t *read_from_image(const char *module, const char *name, size_t *size)
{
    int64_t length = 0;
    const int64_t location = image_find(image, module, "17", name, &length);
    if (!location)
        return NULL;
    uint8_t *bytes = or_die(malloc((size_t)length));
    *size = (size_t)image_read(image, location, bytes, length);
    return bytes;
}

uint8_t *boot_path_read(const char *class_name, size_t *size)
{
    struct package *package = package_of(vm.boot_loader, class_name);
    const char *module = package->module  ? package->module_name
                         : vm.base_module ? NULL
                                          : "java.base";
    char *name = format_text("%s.class", class_name);
    uint8_t *bytes = NULL;
    const char *place = NULL;
    if (strcmp(package->name, OWN_PACKAGE) == 0)
        bytes = read_from_jar(PKGDATADIR "/emvm.jar", name, size);
    for (const struct entry *entry = entries; !bytes && entry < entries + entry_count; entry++) {
        place = entry->file;
        if (module && entry->module ? strcmp(module, entry->module) == 0 : module == entry->module)
            bytes = read_from_entry(place, name, size);
    }
    if (!bytes && module)
        bytes = read_from_image(module, name, size);
    if (bytes && !package->location)
        package->location = module ? format_text("jrt:/%s", module) : place;
    free(name);
    return bytes;
}
