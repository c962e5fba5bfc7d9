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
    struct loader *next_dying;
};

/* A class that has been loaded through this loader or a parent, or NULL. It runs no Java code,
 * and any thread may call it. */
struct class *loader_find(struct loader *loader, const char *name);

/* Finds or loads a class or an array class. It throws NoClassDefFoundError. */
struct class *loader_load(struct thread *thread, struct loader *loader, const char *name);

/* Zeroed memory that lasts until the loader's release. */
void *loader_allocate(struct loader *loader, size_t size);

#endif
