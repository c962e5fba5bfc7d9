/* What there is one of in the process. A compiler plug-in gets `&vm` as its host context, and may
 * call any function of these headers that takes no thread from the EM's threads. */
#ifndef EMVM_VM_H
#define EMVM_VM_H

#include "hosts/emvm/runtime/class.h"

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
    const void *jni_functions; /* what a JNIEnv points to */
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
    atomic_bool has_program_started;
    atomic_bool has_threads; /* the program has had a second one */
};

extern struct vm vm;

/* Every call from a folder to one above it. main/start.c names the functions. */
struct upcalls {
    /* To classes/: loads a class of the boot loader, and initialises it. */
    struct class *(*boot_class)(struct thread *thread, const char *name);
    /* To tiers/: see interpreter/interpreter.h and binding/binding.h. */
    entry_point first_entry;
    value (*invoke)(struct thread *thread, struct method *method, const value *slots);
    void (*add_loader)(struct loader *loader);
    void (*start_method)(struct method *method);
    void (*unload)(struct loader *loader);
    void (*start_sampling)(struct thread *thread);
    void (*stop_sampling)(void);
    void (*exit)(int status);
    /* To jdk/: see jni/jni.h and natives/natives.h. */
    entry_point native_entry;
    void (*bind_natives)(struct class *class);
    void (*soften_references)(void);
};

extern const struct upcalls upcalls;

#endif
