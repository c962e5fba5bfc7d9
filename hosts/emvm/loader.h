/* Class loaders: which classes each has, and the memory that goes with it.
 *
 * A loader and its classes keep each other alive. Once the program can reach none of them, the
 * loader is unloaded from the EM, and all of it stays valid until the EM releases it. */
#ifndef EMVM_LOADER_H
#define EMVM_LOADER_H

#include "hosts/emvm/class.h"

struct loader {
    struct object *object; /* its java.lang.ClassLoader; NULL for the boot loader */
    struct loader *parent; /* where a compiler may look for a class that this one has not used */
    bool can_unload;
    void *compiled; /* the compilers' own */

    struct class_path *path; /* of the two built-in loaders */
    struct class_entry **table;
    uint32_t table_size;
    uint32_t class_count;
    struct kept *kept;
    struct chunk *chunks;
    struct class_file *files;
    struct loader **anchor; /* keeps it alive from its unloading to its release */
};

/* A loader with a path is built in, and never unloads. */
struct loader *loader_create(struct object *object, struct class_path *path);

/* The loader of a java.lang.ClassLoader, or of NULL. */
struct loader *loader_of(struct object *object);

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
                                const uint8_t *bytes, size_t size);

/* Enters a class in the loader's table. If one of its name is there, that is returned instead. */
struct class *loader_publish(struct loader *loader, struct class *class);

/* Keeps an object alive for as long as the loader. */
void loader_keep(struct loader *loader, struct object *object);

/* A class that has been loaded through this loader or a parent, or NULL. It runs no Java code,
 * and any thread may call it. */
struct class *loader_find(struct loader *loader, const char *name);

/* Finds or loads a class or an array class. It throws NoClassDefFoundError. */
struct class *loader_load(struct thread *thread, struct loader *loader, const char *name);

/* Zeroed memory that lasts until the loader's release. */
void *loader_allocate(struct loader *loader, size_t size);
char *loader_copy_text(struct loader *loader, const char *text);

#endif
