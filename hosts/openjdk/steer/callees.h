/* C2 compiles a callee that it inlines by that callee's own profile, and the result stays for good.
 * So a method's profile is whole only with those of the callees that C2 may inline. */
#ifndef HOSTS_OPENJDK_STEER_CALLEES_H
#define HOSTS_OPENJDK_STEER_CALLEES_H

#include "hosts/openjdk/steer/registry.h"

/* Has the EM send those callees to `step`, the one that profiles, along with the method. */
void callees_profile(const struct steered_method *method, const char *step);

#endif
