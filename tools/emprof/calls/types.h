/* The classes of a profile, and the methods that a call may reach.
 *
 * A profile knows the supertypes only of classes that it has a method of. An interface with no
 * code, or a class that is not counted, is "unknown": anything may stand above it. */
#ifndef EMPROF_TYPES_H
#define EMPROF_TYPES_H

#include "tools/emprof/profile/profile.h"

struct types;

struct target {
    method_ref method;
    bool is_doubtful; /* an unknown type stands between its class and the call's */
};

struct targets {
    struct target *items;
    size_t count;
    bool is_open; /* the call may also reach code that the profile does not have */
};

struct types *types_create(const em_snapshot *snapshot);
void types_free(struct types *types);

/* The methods that this call may reach, apart from those that never ran. The caller frees `items`.
 */
struct targets types_targets(struct types *types, const em_call *call);

#endif
