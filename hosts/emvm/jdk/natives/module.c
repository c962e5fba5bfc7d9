/* What the class library tells and asks of modules and packages. */
#include "hosts/emvm/runtime/module.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/jdk/natives/natives.h"
#include "hosts/emvm/runtime/loader.h"

static void add_package(struct package *package, struct object *module, const char *module_name,
                        bool is_open)
{
    package->module_name = module_name;
    package->is_exported = is_open;
    package->module = module;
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
    if (vm.base_module)
        return;
    add_package(package_named(vm.boot_loader, OWN_PACKAGE), module, name, false);
    module_define_base(module);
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
