#include "hosts/emvm/runtime/module.h"

#include "hosts/emvm/base/gc.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/runtime/java.h"
#include "hosts/emvm/runtime/loader.h"

/* Guards vm.early_mirrors, which are linked through their `classData`. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

#define NEXT_EARLY(mirror) MEMBER(mirror, "classData", struct object *)

struct package *package_named(struct loader *loader, const char *name)
{
    struct package *package = table_find(&loader->packages, name);
    if (package)
        return package;
    package = gc_allocate(sizeof *package);
    package->name = loader_copy_text(loader, name);
    return table_add(&loader->packages, package->name, package);
}

struct package *package_of(struct loader *loader, const char *class_name)
{
    const char *slash = strrchr(class_name, '/');
    char *name = or_die(strndup(class_name, slash ? (size_t)(slash - class_name) : 0));
    struct package *package = package_named(loader, name);
    free(name);
    return package;
}

struct object *class_module(const struct class *class)
{
    struct object *loader = class->loader->object;
    if (class->package->module)
        return class->package->module;
    if (loader)
        return MEMBER(loader, "unnamedModule", struct object *);
    return vm.base_module ? vm.boot_unnamed_module : NULL;
}

void module_enter(struct object *mirror)
{
    pthread_mutex_lock(&lock);
    MEMBER(mirror, "module", struct object *) = class_module(class_of(mirror));
    if (!vm.base_module) {
        NEXT_EARLY(mirror) = vm.early_mirrors;
        vm.early_mirrors = mirror;
    }
    pthread_mutex_unlock(&lock);
}

void module_define_base(struct object *module)
{
    pthread_mutex_lock(&lock);
    vm.base_module = module;
    while (vm.early_mirrors) {
        struct object *mirror = vm.early_mirrors;
        vm.early_mirrors = NEXT_EARLY(mirror);
        NEXT_EARLY(mirror) = NULL;
        MEMBER(mirror, "module", struct object *) = module;
    }
    pthread_mutex_unlock(&lock);
}
