/* The profile as the page's JSON, whose types are in page/data.d.ts. */
#ifndef EMPROF_PAGE_DATA_H
#define EMPROF_PAGE_DATA_H

#include "tools/emprof/calls/graph.h"

/* A Summary. Each compile that names callees gets a list of them in `callee_lists`. */
json_t *summary_data(const struct profile *profile, json_t *callee_lists);

/* What a method's details refer to. */
struct neighbours {
    struct call_graph graph;
    json_t *rows; /* each method's place in the summary, by its address */
};

struct neighbours neighbours_find(const struct profile *profile);
void neighbours_free(struct neighbours *neighbours);

/* A Details or a Flow, still without its layout and source. */
json_t *details_data(const struct profile *profile, const struct neighbours *neighbours,
                     method_ref method);

#endif
