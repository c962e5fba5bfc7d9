/* From a name to a class that can run: load.c, link.c and initialize.c. */
#ifndef EMVM_LOAD_H
#define EMVM_LOAD_H

#include "hosts/emvm/runtime/loader.h"

/* A class that has been loaded through this loader or a parent, or NULL. It runs no Java code,
 * and any thread may call it. */
struct class *loader_find(struct loader *loader, const char *name);

/* Finds or loads a class or an array class. It throws NoClassDefFoundError. */
struct class *loader_load(struct thread *thread, struct loader *loader, const char *name);

/* Likewise for the field type, or the V, at the start of `type`. */
struct class *loader_load_type(struct thread *thread, struct loader *loader, const char *type);

/* Like loader_load, but for a missing class it returns NULL and throws nothing, or leaves pending
 * what a ClassLoader threw. */
struct class *loader_search(struct thread *thread, struct loader *loader, const char *name);

/* Reads and links a class. The bytes are copied, and `name` may be NULL. Nobody can find the class
 * until it is published. */
struct class *loader_read_class(struct thread *thread, struct loader *loader, const char *name,
                                const uint8_t *bytes, size_t size, struct class *written_for);

/* Runs static initialisers unless that has been done, or this thread is doing it. */
bool class_initialize(struct thread *thread, struct class *class);

/* Makes a class of a class file, loading its supertypes. */
struct class *class_link(struct thread *thread, struct loader *loader, const struct cf_class *file,
                         struct class *written_for);

struct class *load_boot_class(struct thread *thread, const char *name);

/* The Class of the first type in a descriptor. */
struct object *type_mirror(struct thread *thread, struct loader *loader, const char *type);

/* The Class[] of a method's parameters, and the Class of its result. */
struct object *parameter_mirrors(struct thread *thread, struct loader *loader,
                                 const char *descriptor, struct object **result);

#endif
