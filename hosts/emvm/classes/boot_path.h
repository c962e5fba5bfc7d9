/* Where the boot loader finds classes: the JDK's image, emvm's own jar, and what the options add.
 * The JDK's libraries read them. */
#ifndef EMVM_BOOT_PATH_H
#define EMVM_BOOT_PATH_H

#include "hosts/emvm/runtime/object.h"

/* A function of a library in the JDK's lib folder. A missing library ends the VM. */
void *jdk_function(const char *library, const char *name);

/* Call it before there are threads. What patches a module comes before the image. */
void boot_path_open(void);

/* A class file, in memory from malloc, or NULL. */
uint8_t *boot_path_read(const char *class_name, size_t *size);

#endif
