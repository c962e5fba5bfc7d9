/* Brings up the class library. */
#ifndef EMVM_BOOT_H
#define EMVM_BOOT_H

#include "hosts/emvm/object.h"
#include "hosts/emvm/options.h"

/* Afterwards Java code can run, and there is an application loader with an empty path. */
void boot(struct thread *thread, const struct options *options);

#endif
