/* Time samples for the EM. Each Java thread has a timer on its own processor time, so a thread that
 * waits is neither sampled nor woken. The kernel looks at such timers only at its own tick. */
#ifndef EMVM_CODE_SAMPLER_H
#define EMVM_CODE_SAMPLER_H

struct thread;

/* A thread calls these itself, as it starts and stops being Java's. They do nothing unless the
 * configuration asks for samples. */
void sampler_enter(struct thread *thread);
void sampler_leave(void);

#endif
