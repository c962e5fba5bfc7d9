/* Brings up the class library. */
#ifndef EMVM_BOOT_H
#define EMVM_BOOT_H

#include "hosts/emvm/object.h"
#include "hosts/emvm/options.h"

/* Call it before there are threads. */
struct class_path *boot_open_library(void);

/* Afterwards Java code can run, and there is an application loader with an empty path. */
void boot(struct thread *thread, struct class_path *library, const struct options *options);

#endif
