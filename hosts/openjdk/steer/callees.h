/* C2 compiles a callee that it inlines by that callee's own profile, and the result stays for good.
 * So a method's profile is whole only with those of the callees that C2 may inline. */
#ifndef HOSTS_OPENJDK_STEER_CALLEES_H
#define HOSTS_OPENJDK_STEER_CALLEES_H

#include "hosts/openjdk/steer/registry.h"

/* Has the EM send those callees to `step`, the one that profiles, along with the method. */
void callees_profile(const struct steered_method *method, const char *step);

/* The method has been called this many times since the last such note. */
void callees_note(struct steered_method *method, uint64_t calls, uint64_t now);

/* Whether a method that is called very often has been sent to be profiled, and has no profile yet. */
bool callees_are_awaited(void);

#endif
