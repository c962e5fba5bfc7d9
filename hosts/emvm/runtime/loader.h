/* Class loaders: which classes each has, and the memory that goes with it.
 *
 * A loader and its classes keep each other alive. Once the program can reach none of them, the
 * loader is unloaded from the EM, and all of it stays valid until the EM releases it. */
#ifndef EMVM_LOADER_H
#define EMVM_LOADER_H

#include "hosts/classfile/class.h"
#include "hosts/emvm/base/table.h"
#include "hosts/emvm/runtime/class.h"

/* A class file that a loader has read, and frees when it goes. */
struct class_file {
    struct cf_class parsed;
    struct class_file *next;
    uint8_t bytes[];
};

struct loader {
    struct object *object; /* its java.lang.ClassLoader; NULL for the boot loader */
    /* The loader that finds classes for it. That is itself, unless it holds one hidden class or one
     * of reflection's accessors. */
    struct loader *names;
    struct loader *parent; /* where a saved profile's classes may be, if this has not used them */
    bool can_unload;
    bool is_trusted; /* its classes' access is not checked */
    void *compiled;  /* the compilers' own */

    struct table classes;
    struct table packages;
    struct kept *kept;
    struct chunk *chunks;
    struct class_file *files;
    struct loader **anchor; /* keeps it alive from its unloading to its release */
};

struct loader *loader_create_boot(void);

/* One for a hidden class, which can unload before the loader that defines it. */
struct loader *loader_create_beside(struct loader *names);

/* The loader of a java.lang.ClassLoader, or of NULL. */
struct loader *loader_of(struct object *object);

/* Whether it works for the boot or the platform loader. */
bool loader_is_jdk(const struct loader *loader);

/* The EM has finished with an unloaded loader. */
void loader_release(struct loader *loader);

/* A class in its own table, or NULL. Any thread may call it. */
struct class *loader_find_own(struct loader *loader, const char *name);

/* Enters a class in the loader's table. If one of its name is there, that is returned instead. */
struct class *loader_publish(struct loader *loader, struct class *class);

/* These keep an object alive, or a file, for as long as the loader. */
void loader_keep(struct loader *loader, struct object *object);
void loader_keep_file(struct loader *loader, struct class_file *file);

/* Zeroed memory that lasts until the loader's release. */
void *loader_allocate(struct loader *loader, size_t size);
char *loader_copy_text(struct loader *loader, const char *text);

#endif
