#include "em/state.h"
#include "reports/snapshot.h"

#include <string.h>

/* Its texts follow its phases. */
struct logged {
    struct link in_log;
    size_t bytes;
    em_event event;
    em_named_count phases[];
};

static void drop_oldest(em_manager *em)
{
    struct logged *oldest = ITEM_OF(list_pop(&em->events.list), struct logged, in_log);
    emi_free(&em->store.fixed, oldest, oldest->bytes);
    em->events.count--;
}

static size_t bytes_for(const em_event *event, const em_method_info *method)
{
    size_t bytes = sizeof(struct logged) + (event->detail ? strlen(event->detail) + 1 : 0);
    if (method)
        bytes += strlen(method->class_name) + strlen(method->name) + strlen(method->descriptor) + 2;
    for (uint32_t i = 0; i < event->phase_count; i++)
        bytes += sizeof(em_named_count) + strlen(event->phases[i].name) + 1;
    return bytes;
}

static const char *put(char **end, const char *text)
{
    char *copy = *end;
    *end = stpcpy(copy, text) + 1;
    return copy;
}

void emi_event_add(em_manager *em, const em_event *event, const em_method_info *method)
{
    em->events.latest = larger(em->events.latest, event->time);
    const size_t bytes = bytes_for(event, method);
    struct logged *logged = em->policy->max_events ? emi_allocate(&em->store.fixed, bytes) : NULL;
    if (!logged) {
        em->stats[STAT_EVENTS_LOST]++;
        return;
    }
    logged->bytes = bytes;
    logged->event = *event;
    logged->event.time = em->events.latest;
    logged->event.phases = logged->phases;
    char *end = (char *)(logged->phases + event->phase_count);
    for (uint32_t i = 0; i < event->phase_count; i++)
        logged->phases[i] =
            (em_named_count){put(&end, event->phases[i].name), event->phases[i].count};
    logged->event.detail = event->detail ? put(&end, event->detail) : NULL;
    if (method) {
        logged->event.method = end;
        sprintf(end, METHOD_FORMAT, METHOD_NAME(*method));
    }
    list_append(&em->events.list, &logged->in_log);
    if (++em->events.count > em->policy->max_events) {
        drop_oldest(em);
        em->stats[STAT_EVENTS_LOST]++;
    }
}

em_status emi_events_copy(const em_manager *em, em_snapshot *snapshot, em_error *error)
{
    FOR_EACH_LINK (link, &em->events.list)
        TRY(emi_snapshot_add_event(snapshot, &ITEM_OF(link, struct logged, in_log)->event, error));
    return EM_OK;
}

void emi_events_free(em_manager *em)
{
    while (em->events.count > 0)
        drop_oldest(em);
}
