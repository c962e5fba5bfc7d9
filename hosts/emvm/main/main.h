/* The parts of the VM's start. */
#ifndef EMVM_MAIN_H
#define EMVM_MAIN_H

#include "hosts/emvm/runtime/object.h"

/* Takes the signals that the program handles, and those of a fault. Call it after gc_start. */
void signals_start(void);

void dump_threads(void);

/* Brings up the class library, with the caller as the main thread. A failure ends the process. */
void boot(struct thread *thread);

#endif
