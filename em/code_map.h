/* The code map is a skip list. Writers hold the lock. Readers take none: they are counted, and a
 * removed range is freed only when none is inside. */
#ifndef EM_CODE_MAP_H
#define EM_CODE_MAP_H

#include "profilers/store.h"

enum {
    CODE_LEVELS = 12
};

typedef _Atomic(struct range *) range_link;

struct code_map {
    range_link first[CODE_LEVELS];
    _Atomic uint32_t readers;
    struct link removed;
};

/* Removes a loader's ranges. Needs the lock. */
void emi_code_purge(em_manager *em, struct loader *loader);

/* Frees the removed ranges, unless a reader is inside. Needs the lock. */
void emi_code_sweep(em_manager *em);

#endif
