/* Class loaders: which classes each has, and the memory that goes with it.
 *
 * A loader and its classes keep each other alive. Once the program can reach none of them, the
 * loader is unloaded from the EM, and all of it stays valid until the EM releases it. */
#ifndef EMVM_LOADER_H
#define EMVM_LOADER_H

#include "hosts/emvm/class.h"
#include "hosts/emvm/table.h"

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

/* Like loader_find, but leaves out the parents. */
struct class *loader_find_own(struct loader *loader, const char *name);

/* Like loader_load, but for a missing class it returns NULL and throws nothing, or leaves pending
 * what a ClassLoader threw. */
struct class *loader_search(struct thread *thread, struct loader *loader, const char *name);

/* Reads and links a class. The bytes are copied, and `name` may be NULL. Nobody can find the class
 * until it is published. */
struct class *loader_read_class(struct thread *thread, struct loader *loader, const char *name,
                                const uint8_t *bytes, size_t size, struct class *written_for);

/* Enters a class in the loader's table. If one of its name is there, that is returned instead. */
struct class *loader_publish(struct loader *loader, struct class *class);

/* Keeps an object alive for as long as the loader. */
void loader_keep(struct loader *loader, struct object *object);

/* A class that has been loaded through this loader or a parent, or NULL. It runs no Java code,
 * and any thread may call it. */
struct class *loader_find(struct loader *loader, const char *name);

/* Finds or loads a class or an array class. It throws NoClassDefFoundError. */
struct class *loader_load(struct thread *thread, struct loader *loader, const char *name);

/* Likewise for the field type, or the V, at the start of `type`. */
struct class *loader_load_type(struct thread *thread, struct loader *loader, const char *type);

/* Zeroed memory that lasts until the loader's release. */
void *loader_allocate(struct loader *loader, size_t size);
char *loader_copy_text(struct loader *loader, const char *text);

#endif
