/* Lists of folders and archives, in which classes and resources are looked for.
 * Any thread may call these functions. */
#ifndef EMVM_CLASS_PATH_H
#define EMVM_CLASS_PATH_H

#include "hosts/classfile/error.h"

#include <stddef.h>
#include <stdint.h>

struct class_path *class_path_create(void);

/* Adds a folder, a jar or a jmod. On failure, `error` names the file and the cause. */
bool class_path_add(struct class_path *path, const char *file, struct cf_error *error);

struct resource {
    uint8_t *bytes; /* from malloc; NULL if there is no such resource */
    size_t size;
};

/* Reads the first resource of this name. It is false only for one that exists and is unreadable. */
bool class_path_read(struct class_path *path, const char *name, struct resource *resource,
                     struct cf_error *error);

#endif
