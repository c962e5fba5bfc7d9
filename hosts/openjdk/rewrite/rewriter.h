/* Puts probes into a class, a method at a time. It only appends to the constant pool and replaces
 * Code attributes; a method that is not added stays byte for byte as it was. It needs no JVM. */
#ifndef HOSTS_OPENJDK_REWRITE_REWRITER_H
#define HOSTS_OPENJDK_REWRITE_REWRITER_H

#include "hosts/openjdk/rewrite/buffer.h"
#include "hosts/openjdk/rewrite/plan.h"

struct rewriter {
    const struct cf_class *cls;
    struct buffer *codes; /* by method: the body of its new Code attribute, or nothing */
    struct buffer pool;   /* the new constants */
    uint32_t constant_count;
    uint32_t calls[PROBE_CALLS]; /* their constants, or 0 */
};

/* Whether the class has been through a rewriter already. */
bool class_has_probes(const struct cf_class *cls);

/* False if memory runs out. Either way the caller frees the rewriter. */
bool rewriter_init(struct rewriter *rewriter, const struct cf_class *cls);
void rewriter_free(struct rewriter *rewriter);

/* The probe at the plan's sites[i] passes first_id + i; PROBE_MUTE passes 1 on the way in and -1 on
 * every way out. Meters count in the ids that follow those. A failure says why, and changes
 * nothing. */
bool rewriter_add(struct rewriter *rewriter, uint32_t method, const struct plan *plan,
                  enum probe_call call, uint32_t first_id, struct cf_error *error);

/* Takes a method's probes out again. */
void rewriter_remove(struct rewriter *rewriter, uint32_t method);

/* Writes the new class file. False if no method has probes, or if `out` has failed. */
bool rewriter_finish(const struct rewriter *rewriter, struct buffer *out);

#endif
