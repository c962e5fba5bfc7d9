/* Meters: probes that count the bytes which one instruction allocates or copies. To a block's count
 * a copy of a megabyte is one opcode, like any other.
 *
 * A meter stands at the call of a bulk operation, and never within it, since HotSpot's compilers
 * replace those with code of their own. It counts what the bytecode asks for, also where compiled
 * code has no need of the object, so the figures do not depend on what has been compiled. */
#ifndef HOSTS_OPENJDK_REWRITE_METERS_H
#define HOSTS_OPENJDK_REWRITE_METERS_H

#include "hosts/classfile/class.h"
#include "hosts/openjdk/rewrite/calls.h"

enum {
    METER_COUNTERS = 2, /* all of a method's meters share these: bytes allocated, and copied */
    METER_STACK = 4     /* the most that one adds to the operand stack */
};

struct meter {
    enum probe_call call;
    bool is_before; /* or else it follows its instruction */
    /* Instructions that put copies of what the probe needs on top of the operand stack. */
    uint8_t lead_size;
    uint8_t lead[9];
    uint32_t offset;
};

struct meters {
    struct meter *items; /* by rising offset, from malloc */
    uint32_t count;
};

/* For a method whose graph has been built. If memory runs out, `items` is NULL. */
void meters_find(const struct cf_class *cls, const struct cf_member *method, struct meters *meters);

#endif
