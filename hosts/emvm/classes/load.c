/* Finds a class by name, and reads it. No lock is held meanwhile, so two threads may both link a
 * class of the boot loader; the first to publish it wins. */
#include "hosts/emvm/classes/load.h"

#include "hosts/emvm/base/descriptor.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/classes/boot_path.h"
#include "hosts/emvm/classes/call_site.h"
#include "hosts/emvm/runtime/java.h"
#include "hosts/emvm/runtime/monitor.h"
#include "hosts/emvm/runtime/text.h"

#include <stdio.h>

enum {
    JAVA_17 = 61,
    VERSION_TO_RELEASE = 44,
    MAX_DIMENSIONS = 255
};

/* The classes whose supertypes this thread is loading. */
static _Thread_local const struct linking {
    const struct loader *loader;
    const char *name;
    const struct linking *outer;
} * linking;

static struct class *link_once(struct thread *thread, struct loader *loader,
                               const struct cf_class *file, struct class *written_for)
{
    for (const struct linking *other = linking; other; other = other->outer) {
        if (other->loader == loader && strcmp(other->name, file->name) == 0) {
            throw_new(thread, "java/lang/ClassCircularityError", "%s", file->name);
            return NULL;
        }
    }
    if ((uintptr_t)__builtin_frame_address(0) < thread->stack_limit - thread->stack_reserve / 4) {
        throw_stack_overflow(thread);
        return NULL;
    }
    const struct linking self = {loader, file->name, linking};
    linking = &self;
    struct class *class = class_link(thread, loader, file, written_for);
    linking = self.outer;
    return class;
}

struct class *loader_read_class(struct thread *thread, struct loader *loader, const char *name,
                                const uint8_t *bytes, size_t size, struct class *written_for)
{
    struct class_file *file = loader_allocate(loader, sizeof *file + size);
    const struct cf_class *parsed = &file->parsed;
    struct cf_error error;
    if (!cf_class_read(memcpy(file->bytes, bytes, size), size, &file->parsed, &error)) {
        throw_new(thread, "java/lang/ClassFormatError", "%s: %s", name ? name : "a class",
                  error.message);
        return NULL;
    }
    loader_keep_file(loader, file);
    call_sites_separate(&file->parsed);
    if (parsed->major_version > JAVA_17)
        throw_new(thread, "java/lang/UnsupportedClassVersionError",
                  "%s was compiled for Java %d, and emvm runs Java 17; use javac --release 17",
                  parsed->name, parsed->major_version - VERSION_TO_RELEASE);
    else if (name && strcmp(name, parsed->name) != 0)
        throw_new(thread, "java/lang/NoClassDefFoundError", "%s (wrong name: %s)", name,
                  parsed->name);
    else
        return link_once(thread, loader, parsed, written_for);
    return NULL;
}

static struct class *search_boot_path(struct thread *thread, const char *name)
{
    size_t size = 0;
    uint8_t *bytes = boot_path_read(name, &size);
    struct class *class =
        bytes ? loader_read_class(thread, vm.boot_loader, name, bytes, size, NULL) : NULL;
    free(bytes);
    return class;
}

static struct class *ask_class_loader(struct thread *thread, struct loader *loader,
                                      const char *name)
{
    struct object *dotted = string_from_class_name(thread, name);
    /* A loader that is not parallel capable may count on being locked. */
    const bool locks = !MEMBER(loader->object, "parallelLockMap", struct object *);
    if (!dotted || (locks && !monitor_enter(thread, loader->object)))
        return NULL;
    struct object *mirror =
        call_virtual(thread, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;",
                     (value[]){{.ref = loader->object}, {.ref = dotted}})
            .ref;
    if (locks)
        monitor_exit(thread, loader->object);
    if (thread->exception || !mirror || strcmp(class_of(mirror)->name, name) != 0)
        return NULL;
    return class_of(mirror);
}

/* An array class, whose element class is found by the one search or the other. */
static struct class *find_array(struct thread *thread, struct loader *loader, const char *name)
{
    const char *end = type_end(name);
    size_t dimensions = strspn(name, "[");
    if (!end || *end || dimensions > MAX_DIMENSIONS)
        return NULL;
    const char *element = name + dimensions;
    struct class *class = class_primitive(*element);
    if (!class) {
        char *inner = or_die(strndup(element + 1, (size_t)(end - element) - 2));
        if (*inner != '[')
            class = thread ? loader_search(thread, loader, inner) : loader_find(loader, inner);
        free(inner);
    }
    for (; class && dimensions > 0; dimensions--)
        class = class_array_of(class);
    return class;
}

struct class *loader_find(struct loader *loader, const char *name)
{
    if (*name == '[')
        return find_array(NULL, loader, name);
    struct class *class = NULL;
    for (; loader && !class; loader = loader->parent)
        class = loader_find_own(loader, name);
    return class;
}

struct class *loader_search(struct thread *thread, struct loader *loader, const char *name)
{
    if (*name == '[')
        return find_array(thread, loader, name);
    loader = loader->names;
    struct class *class = loader_find_own(loader, name);
    if (class || strlen(name) > UINT16_MAX)
        return class;
    class =
        loader->object ? ask_class_loader(thread, loader, name) : search_boot_path(thread, name);
    return class ? loader_publish(loader, class) : NULL;
}

struct class *loader_load(struct thread *thread, struct loader *loader, const char *name)
{
    struct class *class = loader_search(thread, loader, name);
    if (class)
        return class;
    if (!vm.out_of_memory && !thread->exception)
        fatal("the class library has no %s", name);
    if (!thread->exception)
        throw_class_not_found(thread, name);
    if (throw_is_pending(thread, "java/lang/ClassNotFoundException"))
        throw_wrapped(thread, "java/lang/NoClassDefFoundError", name);
    return NULL;
}

struct class *loader_load_type(struct thread *thread, struct loader *loader, const char *type)
{
    struct class *class = class_primitive(*type);
    if (class)
        return class;
    const size_t length = (size_t)(type_end(type) - type);
    char *name = or_die(*type == 'L' ? strndup(type + 1, length - 2) : strndup(type, length));
    class = loader_load(thread, loader, name);
    free(name);
    return class;
}

struct class *load_boot_class(struct thread *thread, const char *name)
{
    struct class *class = loader_load(thread, vm.boot_loader, name);
    return class && class_initialize(thread, class) ? class : NULL;
}

struct object *type_mirror(struct thread *thread, struct loader *loader, const char *type)
{
    return thread->exception ? NULL
                             : mirror_or_null(thread, loader_load_type(thread, loader, type));
}

struct object *parameter_mirrors(struct thread *thread, struct loader *loader,
                                 const char *descriptor, struct object **result)
{
    struct signature signature;
    signature_read(descriptor, false, &signature);
    struct object *array = boot_array(thread, vm.class_class->name, signature.count);
    const char *type = descriptor + 1;
    for (uint32_t i = 0; array && i < signature.count; i++, type = type_end(type))
        ELEMENTS(array, struct object *)[i] = type_mirror(thread, loader, type);
    *result = type_mirror(thread, loader, type + 1);
    return array;
}
