/* Where the boot loader finds classes: the JDK's image, emvm's own jar, and what the options add.
 * The JDK's libraries read them. */
#ifndef EMVM_BOOT_PATH_H
#define EMVM_BOOT_PATH_H

#include "hosts/emvm/object.h"

/* A function of a library in the JDK's lib folder. A missing library ends the VM. */
void *jdk_function(const char *library, const char *name);

/* Call these before there are threads. `files` are folders and jars, separated by colons. They come
 * before the image if they patch a module, and otherwise hold classes that are in no module. */
void boot_path_open(void);
void boot_path_add(const char *module, const char *files);

/* A class file, in memory from malloc, or NULL. */
uint8_t *boot_path_read(const char *class_name, size_t *size);

#endif
