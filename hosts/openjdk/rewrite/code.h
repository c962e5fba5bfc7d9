/* Writes a method's bytecode with its probes in, and records where everything went. */
#ifndef HOSTS_OPENJDK_REWRITE_CODE_H
#define HOSTS_OPENJDK_REWRITE_CODE_H

#include "hosts/openjdk/rewrite/buffer.h"
#include "hosts/openjdk/rewrite/plan.h"

/* A probe is `sipush id` or `ldc_w id`, then `invokestatic`. */
#define PROBE_SIZE 6
#define TRAMPOLINE_SIZE (PROBE_SIZE + 3)

struct probe {
    uint8_t bytes[PROBE_SIZE];
};

/* The new offsets for one old offset. See the picture in sites.h. */
struct place {
    uint32_t start; /* of the probes that share its ranges: all but the entry's */
    uint32_t label;
    uint32_t instruction;
    uint16_t trampolines;
    bool is_instruction;
};

/* A handler that is added after the code, for all of it: it runs a probe and throws again. */
struct rescue {
    struct probe probe;
    uint32_t throwable;   /* the constant of that class */
    uint32_t frames_name; /* the constant "StackMapTable" */
};

struct layout {
    const struct cf_code *code;
    const struct plan *plan;
    struct place *places;        /* by old offset, with one for the end */
    uint32_t *landings;          /* by key: where the edge's trampoline is, or 0 */
    const struct rescue *rescue; /* or NULL */
};

/* Fills the layout's zeroed arrays, and puts the bytecode in `out`, which is empty. probes[i] is
 * for the plan's sites[i], and those of its meters follow. */
bool code_write(struct layout *layout, const struct probe *probes, struct buffer *out,
                struct cf_error *error);

/* Where an edge now leads. */
uint32_t layout_target(const struct layout *layout, uint32_t key);

/* The offset of one of a place's trampolines, counted from 0. The last needs no `goto`. */
static inline uint32_t place_trampoline(const struct place *place, uint32_t index)
{
    return place->label - PROBE_SIZE - (place->trampolines - 1 - index) * TRAMPOLINE_SIZE;
}

#endif
