/* Run-time packages, and the modules that they belong to. The class library keeps the rest of what
 * there is to know about modules. */
#ifndef EMVM_MODULE_H
#define EMVM_MODULE_H

#include "hosts/emvm/runtime/class.h"

/* It is in the collected heap. Two classes are in one run-time package if they share this. */
struct package {
    const char *name;
    _Atomic(struct object *) module; /* NULL for its loader's unnamed module */
    const char *module_name;         /* set before `module` */
    struct object *module_version;   /* likewise */
    const char *location;            /* of the boot loader's classes, once it has loaded one */
    _Atomic bool is_exported;        /* to all modules */
};

/* Finds or makes the package of this name, or that of this class. */
struct package *package_named(struct loader *loader, const char *name);
struct package *package_of(struct loader *loader, const char *class_name);

/* The class's java.lang.Module. NULL until java.base has been defined. */
struct object *class_module(const struct class *class);

/* Tells a new mirror of its module, at once or when java.base is defined. */
void module_enter(struct object *mirror);
void module_define_base(struct object *module);

#endif
