#include "em/parts/event_log.h"

#include "port/error.h"
#include "port/number.h"
#include "profilers/method_name.h"
#include "reports/snapshot.h"

#include <string.h>

/* Its callees follow its phases, and then come its texts. */
struct logged {
    struct link in_log;
    struct link in_purges;
    size_t bytes;
    em_event event;
    em_named_count phases[];
};

void emi_event_log_init(struct event_log *log, struct heap *heap, uint64_t limit, bool has_listener)
{
    *log = (struct event_log){.heap = heap, .limit = limit, .has_listener = has_listener};
    list_init(&log->untold);
    list_init(&log->all);
    list_init(&log->purges);
}

static void drop_one(struct event_log *log)
{
    struct logged *logged = log->purge_count > (log->limit + 3) / 4
                                ? ITEM_OF(log->purges.next, struct logged, in_purges)
                                : ITEM_OF(log->all.next, struct logged, in_log);
    list_remove(&logged->in_log);
    list_remove(&logged->in_purges);
    log->purge_count -= logged->event.kind == EM_EVENT_PURGED;
    log->count--;
    log->lost++;
    emi_free(log->heap, logged, logged->bytes);
}

static void trim(struct event_log *log)
{
    while (log->count > log->limit && log->readers == 0)
        drop_one(log);
}

void emi_event_log_destroy(struct event_log *log)
{
    ASSERT(list_is_empty(&log->untold));
    log->limit = 0;
    trim(log);
}

static size_t text_size(const char *text)
{
    return text ? strlen(text) + 1 : 0;
}

static size_t bytes_for(const em_event *event, const em_method_info *method)
{
    size_t bytes = sizeof(struct logged) + text_size(event->detail);
    if (method)
        bytes += method_name_bytes(method);
    for (uint32_t i = 0; i < event->phase_count; i++)
        bytes += sizeof(em_named_count) + text_size(event->phases[i].name);
    for (uint32_t i = 0; i < event->callee_count; i++)
        bytes += sizeof(em_callee_record) + text_size(event->callees[i].name) +
                 text_size(event->callees[i].refusal);
    return bytes;
}

static const char *put(char **end, const char *text)
{
    if (!text)
        return NULL;
    char *copy = *end;
    *end = stpcpy(copy, text) + 1;
    return copy;
}

static struct logged *copy_event(const struct event_log *log, const em_event *event,
                                 const em_method_info *method)
{
    const size_t bytes = bytes_for(event, method);
    struct logged *logged = emi_allocate(log->heap, bytes);
    if (!logged)
        return NULL;
    logged->bytes = bytes;
    logged->event = *event;
    logged->event.time = log->latest;
    logged->event.phases = logged->phases;
    em_callee_record *callees = (em_callee_record *)(logged->phases + event->phase_count);
    logged->event.callees = callees;
    char *end = (char *)(callees + event->callee_count);
    for (uint32_t i = 0; i < event->callee_count; i++) {
        callees[i] = event->callees[i];
        callees[i].name = put(&end, callees[i].name);
        callees[i].refusal = put(&end, callees[i].refusal);
    }
    for (uint32_t i = 0; i < event->phase_count; i++)
        logged->phases[i] =
            (em_named_count){put(&end, event->phases[i].name), event->phases[i].count};
    logged->event.detail = put(&end, event->detail);
    if (method) {
        logged->event.method = end;
        method_name_copy(method, end);
    }
    return logged;
}

void emi_event_log_add(struct event_log *log, const em_event *event, const em_method_info *method)
{
    log->latest = larger(log->latest, event->time);
    struct logged *untold = log->has_listener ? copy_event(log, event, method) : NULL;
    if (untold)
        list_append(&log->untold, &untold->in_log);
    const bool is_lost = log->limit == 0 || (log->has_listener && !untold);
    struct logged *logged = is_lost ? NULL : copy_event(log, event, method);
    if (!logged) {
        log->lost++;
        return;
    }
    list_append(&log->all, &logged->in_log);
    list_init(&logged->in_purges);
    if (event->kind == EM_EVENT_PURGED) {
        list_append(&log->purges, &logged->in_purges);
        log->purge_count++;
    }
    log->count++;
    trim(log);
}

const em_event *emi_event_log_untold(const struct event_log *log)
{
    return list_is_empty(&log->untold) ? NULL
                                       : &ITEM_OF(log->untold.next, struct logged, in_log)->event;
}

void emi_event_log_told(struct event_log *log)
{
    struct logged *logged = ITEM_OF(list_pop(&log->untold), struct logged, in_log);
    emi_free(log->heap, logged, logged->bytes);
}

struct event_range emi_event_log_open(struct event_log *log)
{
    log->readers++;
    return (struct event_range){log->all.next, log->count};
}

/* It never reads the link after the last, which an addition writes. */
em_status emi_event_range_copy(struct event_range range, em_snapshot *snapshot, em_error *error)
{
    struct link *link = NULL;
    for (uint64_t i = 0; i < range.count; i++) {
        link = link ? link->next : range.first;
        TRY(emi_snapshot_add_event(snapshot, &ITEM_OF(link, struct logged, in_log)->event, error));
    }
    return EM_OK;
}

void emi_event_log_close(struct event_log *log)
{
    log->readers--;
    trim(log);
}
