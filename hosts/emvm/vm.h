/* What there is one of in the process. A compiler plug-in gets `&vm` as its host context, and may
 * call any function of these headers that takes no thread from the EM's threads. */
#ifndef EMVM_VM_H
#define EMVM_VM_H

#include "hosts/emvm/class.h"

#include <em/base.h>
#include <stdatomic.h>

enum {
    FIRST_ARRAY_TYPE = 4, /* newarray's operand */
    LAST_ARRAY_TYPE = 11
};

/* The package of the classes in emvm.jar. */
#define OWN_PACKAGE "jdk/internal/emvm"

/* The collector scans this, and no other static variable. */
struct vm {
    em_manager *em;
    const char *java_home;
    struct loader *boot_loader;
    struct loader *app_loader;
    struct class *object_class;
    struct class *class_class;
    struct class *string_class;
    struct class *primitive_arrays[LAST_ARRAY_TYPE + 1];
    struct class *primitives[LAST_ARRAY_TYPE + 2]; /* likewise, and then void */
    struct class *array_interfaces[2];
    struct object *base_module;
    struct object *boot_unnamed_module;
    struct object *early_mirrors; /* made before java.base was defined */
    struct object *main_group;
    /* Made in advance, for when no exception can be made. */
    struct object *out_of_memory;
    struct object *stack_overflow;
    atomic_bool has_threads; /* the program has had a second one */
};

extern struct vm vm;

/* Stops the EM, and ends the process only if that fails. */
void vm_stop(void);

/* Stops the EM and ends the process. */
__attribute__((noreturn)) void vm_exit(int status);

/* For what the VM cannot go on from. It prints the message and exits with 1. */
__attribute__((noreturn, format(printf, 1, 2))) void fatal(const char *format, ...);

#endif
