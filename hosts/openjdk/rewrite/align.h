/* Lays a method that JaCoCo has rewritten beside its original, so that counts of the one can be
 * shown as counts of the other.
 *
 * JaCoCo keeps every instruction, in order, and adds three things. The method starts by storing an
 * array of flags in a new variable. A flag is set by `aload, push, iconst_1, bastore`. And a branch
 * or a case that sets a flag leads to such a setting and a `goto`, right after the instruction; for
 * that, a branch's condition is turned round. */
#ifndef HOSTS_OPENJDK_REWRITE_ALIGN_H
#define HOSTS_OPENJDK_REWRITE_ALIGN_H

#include "hosts/classfile/graph.h"

struct alignment {
    const struct cf_class *cls; /* these three are the original's */
    const struct cf_code *code;
    struct cf_graph graph;
    /* By offset in the rewritten code: the original instruction that is there or comes next, and
     * whether it is there. */
    uint32_t *offsets;
    bool *is_original;
};

/* False if `rewritten` is no such version of the original, or memory runs out. Either way the
 * caller frees the alignment. */
bool align(const struct cf_class *cls, const struct cf_code *original,
           const struct cf_code *rewritten, struct alignment *alignment);
void alignment_free(struct alignment *alignment);

/* The original's edge that is taken whenever this edge of the rewritten graph is, or CF_NONE if
 * another stands for it. */
uint32_t aligned_edge(const struct alignment *alignment, const struct cf_graph *graph,
                      uint32_t key);

#endif
