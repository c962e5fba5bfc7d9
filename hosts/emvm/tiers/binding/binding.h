/* How emvm embeds libem. An em_method is a struct method, an em_loader a struct loader, and a
 * recorded value a struct class. The files, in the order of docs/embedding.md:
 *
 *   start.c      the VM starts: the configuration, the steps and the EM's threads
 *   host.c       the callbacks that it gives the EM
 *   first_run.c  a loader appears, and a method first runs: the interpreter as a step
 *   stop.c       a loader dies, and the VM ends
 *   samples.c    time samples
 *
 * What the steps share lies below them: ../probes.c has the counters, and ../code.c installs and
 * reverts code. */
#ifndef EMVM_BINDING_H
#define EMVM_BINDING_H

#include "hosts/emvm/runtime/vm.h"

#include <em/em.h>

/* Creates the EM as the options say, and starts its threads. */
void binding_start(void);

em_host binding_host(const char *program);

extern const em_step interpreter_step;

void binding_add_loader(struct loader *loader);

/* Lets the first step of the method's chain compile it. */
void binding_start_method(struct method *method);

void binding_unload(struct loader *loader);

/* Both stop the EM, which writes the profile and the reports. The first ends the process only if
 * that fails. */
void binding_stop(void);
__attribute__((noreturn)) void binding_exit(int status);

/* A thread calls these itself, as it starts and stops being Java's. */
void binding_start_sampling(struct thread *thread);
void binding_stop_sampling(void);

#endif
