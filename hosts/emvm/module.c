#include "hosts/emvm/module.h"

#include "hosts/emvm/heap.h"
#include "hosts/emvm/loader.h"
#include "hosts/emvm/memory.h"
#include "hosts/emvm/natives/natives.h"

/* Guards vm.early_mirrors, which are linked through their `classData`. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

#define NEXT_EARLY(mirror) MEMBER(mirror, "classData", struct object *)

struct package *package_named(struct loader *loader, const char *name)
{
    struct package *package = table_find(&loader->packages, name);
    if (package)
        return package;
    package = heap_allocate_internal(sizeof *package);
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

static void add_package(struct package *package, struct object *module, const char *module_name,
                        bool is_open)
{
    package->module_name = module_name;
    package->is_exported = is_open;
    package->module = module;
}

static void define_base(struct object *module)
{
    add_package(package_named(vm.boot_loader, OWN_PACKAGE), module, "java.base", false);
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

static struct package *package_in(struct object *module, struct object *dotted)
{
    char *name = string_to_class_name(dotted);
    struct package *package =
        package_named(loader_of(MEMBER(module, "loader", struct object *)), name);
    free(name);
    return package;
}

JVM(void, DefineModule, struct object *module, bool is_open, struct object *version,
    UNUSED struct object *location, struct object *packages)
{
    char *text = string_text(MEMBER(module, "name", struct object *));
    const char *name = loader_copy_text(loader_of(MEMBER(module, "loader", struct object *)), text);
    free(text);
    for (int32_t i = 0; packages && i < packages->length; i++) {
        struct package *package = package_in(module, ELEMENTS(packages, struct object *)[i]);
        if (package->module) {
            throw_new(thread, "java/lang/IllegalStateException",
                      "Package %s for module %s is already in another module, %s, defined to the "
                      "class loader",
                      package->name, name, package->module_name);
            return;
        }
        package->module_version = version;
        add_package(package, module, name, is_open);
    }
    if (!vm.base_module)
        define_base(module);
}

JVM(void, SetBootLoaderUnnamedModule, struct object *module)
{
    vm.boot_unnamed_module = module;
}

JVM(void, AddModuleExportsToAll, struct object *module, struct object *package)
{
    if (MEMBER(module, "name", struct object *))
        package_in(module, package)->is_exported = true;
}

/* access.c asks the class library about these. */
JVM_IGNORED(AddModuleExports)
JVM_IGNORED(AddModuleExportsToAllUnnamed)
JVM_IGNORED(AddReadsModule)

JVM(struct object *, GetSystemPackage, struct object *string)
{
    char *name = string_text(string);
    const struct package *package = table_find(&vm.boot_loader->packages, name);
    free(name);
    return package && package->location ? string_new(thread, package->location) : NULL;
}

JVM(struct object *, GetSystemPackages)
{
    void **items = table_items(&vm.boot_loader->packages);
    const char **names = (const char **)items;
    size_t count = 0;
    for (; *items; items++) {
        const struct package *package = *items;
        if (package->location)
            names[count++] = package->name;
    }
    return string_array(thread, names, count);
}
