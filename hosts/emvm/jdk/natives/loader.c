/* Finding and defining classes for the class library. */
#include "hosts/emvm/runtime/loader.h"

#include "hosts/emvm/classes/access.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/jdk/natives/natives.h"

#include <stdlib.h>

/* The flags of Lookup.defineClass. */
enum {
    NESTMATE = 1,
    HIDDEN = 2,
    STRONG = 4
};

JVM(struct object *, FindClassFromBootLoader, const char *name)
{
    return mirror_or_null(thread, loader_search(thread, vm.boot_loader, name));
}

JVM(struct object *, FindClassFromCaller, const char *name, bool initializes, struct object *loader)
{
    struct class *class = loader_search(thread, loader_of(loader), name);
    if (!class && !thread->exception)
        throw_new(thread, "java/lang/ClassNotFoundException", "%s", name);
    return class && (!initializes || class_initialize(thread, class)) ? class_mirror(thread, class)
                                                                      : NULL;
}

JVM(struct object *, FindLoadedClass, struct object *loader, struct object *name)
{
    char *class_name = string_to_class_name(name);
    struct class *class = loader_find_own(loader_of(loader), class_name);
    free(class_name);
    return mirror_or_null(thread, class);
}

static struct object *define(struct thread *thread, struct loader *loader, const char *name,
                             const uint8_t *bytes, int32_t size, struct object *domain)
{
    struct class *class = loader_read_class(thread, loader, name, bytes, (size_t)size, NULL);
    if (class)
        class->protection_domain = domain;
    return mirror_or_null(thread, class);
}

struct object *define_class_in(struct thread *thread, struct object *object, const char *name,
                               const uint8_t *bytes, int32_t size, struct object *domain)
{
    struct loader *loader = loader_of(object);
    struct object *mirror = define(thread, loader, name, bytes, size, domain);
    if (!mirror || loader_publish(loader, class_of(mirror)) == class_of(mirror))
        return mirror;
    char *dotted = dotted_name(class_of(mirror)->name);
    throw_new(thread, "java/lang/LinkageError", "attempted duplicate class definition for %s",
              dotted);
    free(dotted);
    return NULL;
}

JVM(struct object *, DefineClassWithSource, const char *name, struct object *loader,
    const uint8_t *bytes, int32_t size, struct object *domain)
{
    return define_class_in(thread, loader, name, bytes, size, domain);
}

static struct object *define_hidden(struct thread *thread, struct class *host, const uint8_t *bytes,
                                    int32_t size, struct object *domain, int32_t flags)
{
    struct loader *names = loader_of(host->loader->object);
    struct loader *loader = flags & STRONG ? names : loader_create_beside(names);
    struct object *mirror = define(thread, loader, NULL, bytes, size, domain);
    if (!mirror)
        return NULL;
    struct class *class = class_of(mirror);
    class->is_hidden = true;
    class->nest_host = flags & NESTMATE ? class_nest_host(thread, host) : class;
    loader_keep(loader, mirror);
    return thread->exception ? NULL : mirror;
}

JVM(struct object *, LookupDefineClass, struct object *lookup, const char *name,
    const uint8_t *bytes, int32_t size, struct object *domain, bool initializes, int32_t flags,
    struct object *data)
{
    struct class *host = class_of(lookup);
    struct object *mirror =
        flags & HIDDEN ? define_hidden(thread, host, bytes, size, domain, flags)
                       : define_class_in(thread, host->loader->object, name, bytes, size, domain);
    if (!mirror)
        return NULL;
    MEMBER(mirror, "classData", struct object *) = data;
    return !initializes || class_initialize(thread, class_of(mirror)) ? mirror : NULL;
}

NATIVE(struct object *, unsafe_define, UNUSED struct object *unsafe, struct object *name,
       struct object *bytes, int32_t start, int32_t count, struct object *loader,
       struct object *domain)
{
    if (!is_within(bytes, start, count)) {
        throw_index(thread, start, bytes->length);
        return NULL;
    }
    char *text = name ? string_to_class_name(name) : NULL;
    struct object *mirror =
        define_class_in(thread, loader, text, ELEMENTS(bytes, uint8_t) + start, count, domain);
    free(text);
    return mirror;
}

/* emvm has no archive of classes. */
JVM_IGNORED(DefineArchivedModules)
JVM_IGNORED(GetRandomSeedForDumping)
JVM_IGNORED(InitializeFromArchive)
JVM_IGNORED(IsCDSDumpingEnabled)
JVM_IGNORED(IsDumpingClassList)
JVM_IGNORED(IsSharingEnabled)
JVM_IGNORED(LogLambdaFormInvoker)
JVM_IGNORED(LookupLambdaProxyClassFromArchive)
JVM_IGNORED(RegisterLambdaProxyClassForArchiving)
JVM_UNSUPPORTED(DumpClassListToFile, "class-data sharing")
JVM_UNSUPPORTED(DumpDynamicArchive, "class-data sharing")

const struct native loader_natives[] = {
    IN("jdk/internal/misc/Unsafe"),
    BIND("defineClass0", unsafe_define),
    {0},
};
