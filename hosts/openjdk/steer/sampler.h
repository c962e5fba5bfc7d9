/* Time samples: each Java thread gets a signal whenever it has run for em.sample.period, and notes
 * where it was. A thread that waits gets none. */
#ifndef HOSTS_OPENJDK_STEER_SAMPLER_H
#define HOSTS_OPENJDK_STEER_SAMPLER_H

#include <stdbool.h>
#include <stdint.h>

struct sample {
    uintptr_t address;
    uintptr_t caller;      /* the word on top of the stack, which in a stub is the return address */
    uintptr_t interpreted; /* what names the method, if the frame is the interpreter's */
    uint64_t time;
};

/* Returns false if no signal is free, or the processor is not one whose frames it knows. */
bool sampler_open(void);

/* For the calling thread. */
void sampler_join(void);
void sampler_leave(void);

/* For one thread at a time. Returns false once there are no more. */
bool sampler_take(struct sample *sample);

/* Waits until this time of the monotonic clock. Returns true, sooner, if the room for samples is
 * half full or sampler_wake is called. */
bool sampler_rest_until(uint64_t time);

/* As that, but any sample ends the wait. */
void sampler_await(uint64_t timeout);
void sampler_wake(void);

/* The samples for which there was no room, and the threads that got no timer. */
uint64_t sampler_lost(void);
uint64_t sampler_threads_missed(void);

#endif
