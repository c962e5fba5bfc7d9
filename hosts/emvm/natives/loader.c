/* Class loaders, Class.forName, and the class path. */
#include "hosts/emvm/loader.h"

#include "hosts/emvm/class_path.h"
#include "hosts/emvm/heap.h"
#include "hosts/emvm/natives/natives.h"

#include <stdlib.h>
#include <string.h>

/* It stands in for NativeLibraries.jniNativeLibraries, which each ClassLoader's constructor calls.
 * The first two are the platform loader, which has no classes, and the application's. */
NATIVE(struct object *, add_loader, struct object *object)
{
    struct loader *loader = loader_create(object, vm.app_loader ? NULL : class_path_create());
    loader->parent = vm.boot_loader;
    return NULL;
}

NATIVE(void, set_app_loader, struct object *object)
{
    vm.app_loader = loader_of(object);
}

static struct object *mirror_or_null(struct thread *thread, struct class *class)
{
    return class ? class_mirror(thread, class) : NULL;
}

static struct class *search(struct thread *thread, struct loader *loader, struct object *name)
{
    char *text = string_text(name);
    char *class_name = string_to_class_name(name);
    struct class *class = strchr(text, '/') ? NULL : loader_search(thread, loader, class_name);
    free(class_name);
    free(text);
    return class;
}

NATIVE(struct object *, for_name, struct object *name, int32_t initialize, struct object *loader)
{
    if (!check_not_null(thread, name))
        return NULL;
    struct class *class = search(thread, loader_of(loader), name);
    if (!class && !thread->exception) {
        char *text = string_text(name);
        throw_new(thread, "java/lang/ClassNotFoundException", "%s", text);
        free(text);
    }
    return class && (!initialize || class_initialize(thread, class)) ? class_mirror(thread, class)
                                                                     : NULL;
}

NATIVE(struct object *, find_on_path, struct object *loader, struct object *name)
{
    return mirror_or_null(thread, search(thread, loader_of(loader), name));
}

NATIVE(struct object *, find_boot_class, struct object *name)
{
    return find_on_path(thread, method, NULL, name);
}

NATIVE(struct object *, find_loaded_class, struct object *loader, struct object *name)
{
    char *class_name = name ? string_to_class_name(name) : NULL;
    struct class *class = name ? loader_find_own(loader_of(loader), class_name) : NULL;
    free(class_name);
    return mirror_or_null(thread, class);
}

NATIVE(struct object *, define_class, struct object *object, struct object *name,
       struct object *bytes, int32_t start, int32_t count)
{
    if (!check_not_null(thread, bytes))
        return NULL;
    if (!is_within(bytes, start, count)) {
        throw_index(thread, start < 0 ? start : count, bytes->length);
        return NULL;
    }
    struct loader *loader = loader_of(object);
    char *class_name = name ? string_to_class_name(name) : NULL;
    if (loader->can_unload)
        loader->parent = loader_of(MEMBER(object, "parent", struct object *));
    struct class *class = loader_read_class(thread, loader, class_name,
                                            ELEMENTS(bytes, uint8_t) + start, (size_t)count);
    free(class_name);
    if (!class || loader_publish(loader, class) == class)
        return mirror_or_null(thread, class);
    throw_new(thread, "java/lang/LinkageError", "attempted duplicate class definition for %s",
              class->name);
    return NULL;
}

NATIVE(struct object *, read_resource, struct object *loader, struct object *name)
{
    char *text = string_text(name);
    struct resource resource;
    struct cf_error error;
    if (!class_path_read(loader_of(loader)->path, text, &resource, &error))
        throw_new(thread, "java/lang/InternalError", "%s", error.message);
    struct object *bytes = resource.bytes ? new_bytes(thread, resource.bytes, resource.size) : NULL;
    free(resource.bytes);
    free(text);
    return bytes;
}

const struct native loader_natives[] = {
    IN("java/lang/Class"),
    BIND("forName0", for_name),
    IN("java/lang/ClassLoader"),
    BIND("findBootstrapClass", find_boot_class),
    BIND("findLoadedClass0", find_loaded_class),
    BIND("defineClass1", define_class),
    IN("jdk/internal/loader/NativeLibraries"),
    BIND("jniNativeLibraries", add_loader),
    IGNORE("<clinit>"),
    IN("jdk/internal/emvm/PathLoader"),
    BIND("setAppLoader", set_app_loader),
    BIND("findOnPath", find_on_path),
    BIND("read", read_resource),
    {0},
};
