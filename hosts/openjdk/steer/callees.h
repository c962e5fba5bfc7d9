/* C2 compiles a callee that it inlines by that callee's own profile, and the result stays for good.
 * So a method's profile is whole only with those of the callees that C2 may inline. */
#ifndef HOSTS_OPENJDK_STEER_CALLEES_H
#define HOSTS_OPENJDK_STEER_CALLEES_H

#include "hosts/openjdk/steer/registry.h"

/* The method has been called this many times since the last such note. */
void callees_note(struct steered_method *method, uint64_t calls, uint64_t now);

/* Has the EM send the callees of a method that it has picked to the step that profiles. */
void callees_profile(const struct steered_method *method);

/* Whether one that is called very often has been sent there, and has no profile yet. */
bool callees_are_awaited(void);

#endif
