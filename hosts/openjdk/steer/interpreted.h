/* Time in the interpreter. Its frames name a method by an address, which is not safe to follow. So
 * the time waits under that address until a snapshot needs it, and is then matched to the methods
 * of the loaded classes. It bears on no decision: HotSpot leaves the interpreter by itself. */
#ifndef HOSTS_OPENJDK_STEER_INTERPRETED_H
#define HOSTS_OPENJDK_STEER_INTERPRETED_H

#include <jni.h>
#include <stdbool.h>
#include <stdint.h>

/* Returns false if there is no room. */
bool interpreted_note(uintptr_t method, uint64_t time);
bool interpreted_has_overflowed(void);

/* Gives the EM all that waits. What matches no method is time outside any. */
void interpreted_resolve(JNIEnv *jni);

#endif
