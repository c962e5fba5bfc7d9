/* Brings up the class library. */
#ifndef EMVM_BOOT_H
#define EMVM_BOOT_H

#include "hosts/emvm/object.h"

/* Afterwards Java code can run, and the caller is the main thread. A failure ends the process. */
void boot(struct thread *thread);

#endif
