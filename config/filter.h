/* Filters choose the methods that a chain accepts. */
#ifndef CONFIG_FILTER_H
#define CONFIG_FILTER_H

#include "port/arena.h"

#include <em/host.h>

enum filter_kind {
    FILTER_ORDINAL,
    FILTER_SIZE,
    FILTER_PARTS,
    FILTER_DOTTED
};

struct filter {
    const char *text; /* as typed */
    uint32_t line;
    enum filter_kind kind;
    bool accepts;
    atomic_bool matched;
    uint64_t low;
    uint64_t high;
    const char *class_name; /* prefixes; a dotted filter has class and method in this one */
    const char *method_name;
    const char *descriptor;
};

/* Reads filter->text. A mistake is EM_ERROR_CONFIG, with no place in the message. */
em_status emi_filter_parse(struct filter *filter, struct arena *arena, em_error *error);

/* The first filter that matches, or NULL. `ordinal` counts methods from 1, as they first run. */
const struct filter *emi_filter_first(struct filter *filters, uint32_t count,
                                      const em_method_info *method, uint64_t ordinal);

#endif
