/* Where the page draws blocks and edges, as Graphviz's `dot` lays them out.
 *
 * A layout depends only on a graph's shape, so methods of one shape share it. It is JSON, in points
 * from the top left: {width, height, nodes: [[id, x, y]], edges: [[index, labelX, labelY, x,
 * y...]]}. A node's id is its block's index; past those, it is the block count plus the index of
 * the edge that enters a handler. An edge's points are those of a cubic spline. */
#ifndef EMPROF_LAYOUT_H
#define EMPROF_LAYOUT_H

#include "tools/emprof/profile/profile.h"

#include <jansson.h>

enum {
    MOST_LAYOUTS = 10000,
    MOST_DRAWN_BLOCKS = 120,
    MOST_DRAWN_EDGES = 300
};

struct layouts {
    json_t *numbers; /* by the shape's text */
    FILE *shapes;    /* the input for dot */
};

struct layouts layouts_begin(void);

/* The number of the method's layout, or -1 if it has no graph or there are too many layouts.
 * Of a large graph, only the hottest blocks are laid out. */
json_int_t layouts_add(struct layouts *layouts, method_ref method);

/* Runs dot, hands over each layout in order of number, and frees `layouts`. */
void layouts_finish(struct layouts *layouts, void (*put)(json_t *layout, FILE *out), FILE *out);

#endif
