/* The few members of a method's line that say whether to compile it, found without decoding the
 * rest. */
#ifndef REPORTS_SKIM_H
#define REPORTS_SKIM_H

#include "reports/saved.h"

/* A part of the line. */
struct excerpt {
    const char *start; /* NULL if the member is absent */
    size_t length;
};

struct skimmed {
    struct excerpt name;
    struct excerpt step;
    uint64_t checksum;
    struct saved_run run; /* without its step and times */
    bool has_sites;
    bool has_times;
};

/* Returns false for a line that is no method's, or is not in the compact form that libem writes.
 * It does not check the members that it passes over. */
bool emi_skim(const char *line, size_t length, struct skimmed *found);

#endif
