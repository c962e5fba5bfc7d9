/* The log of decisions. It keeps the newest em.events of them. Everything here needs the lock. */
#ifndef EM_EVENTS_H
#define EM_EVENTS_H

#include "port/list.h"

#include <em/host.h>
#include <em/snapshot.h>

struct events {
    struct link list;
    uint64_t count;
    uint64_t latest; /* the last time that the EM has seen */
};

/* Copies an event, and names it after `method` unless that is NULL. One that has no time, or that
 * lost a race for the lock, gets the latest. If memory runs out, it is counted as lost. */
void emi_event_add(em_manager *em, const em_event *event, const em_method_info *method);

em_status emi_events_copy(const em_manager *em, em_snapshot *snapshot, em_error *error);
void emi_events_free(em_manager *em);

#endif
