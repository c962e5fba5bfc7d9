/* The log of decisions. When it is full the oldest go, but purges go first while they fill over a
 * quarter of it: a VM can unload far more often than it promotes. */
#ifndef EM_PARTS_EVENT_LOG_H
#define EM_PARTS_EVENT_LOG_H

#include "port/heap.h"
#include "port/list.h"

#include <em/host.h>
#include <em/snapshot.h>

struct event_log {
    struct heap *heap;
    struct link all;
    struct link purges;
    uint64_t limit;
    uint64_t count;
    uint64_t purge_count;
    uint64_t lost;
    uint64_t latest;  /* the last time that the EM has seen */
    uint32_t readers; /* while there are any, nothing goes */
    bool has_listener;
    struct link untold; /* copies for it, which no limit takes */
};

void emi_event_log_init(struct event_log *log, struct heap *heap, uint64_t limit,
                        bool has_listener);
void emi_event_log_destroy(struct event_log *log);

/* Copies an event, and names it after `method` unless that is NULL. One that has no time, or that
 * lost a race for the lock, gets the latest. If memory runs out, it is counted as lost. */
void emi_event_log_add(struct event_log *log, const em_event *event, const em_method_info *method);

/* The oldest event that the listener has not had, or NULL. It stays until it has been told. */
const em_event *emi_event_log_untold(const struct event_log *log);
void emi_event_log_told(struct event_log *log);

/* The events of one moment. Between opening and closing, they can be copied without the lock. */
struct event_range {
    struct link *first;
    uint64_t count;
};

struct event_range emi_event_log_open(struct event_log *log);
em_status emi_event_range_copy(struct event_range range, em_snapshot *snapshot, em_error *error);
void emi_event_log_close(struct event_log *log);

#endif
