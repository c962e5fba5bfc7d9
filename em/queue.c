#include "em/watch.h"
#include "profilers/profile.h"

static struct history *history_at(struct link *link)
{
    return ITEM_OF(link, struct history, request.in_queue);
}

bool emi_queue_has_room(const em_manager *em)
{
    return !em->is_stopped && em->queue.length + em->queue.reserved < em->policy->queue_size;
}

void emi_queue_add(struct history *history, uint64_t now)
{
    static const char *const reasons[] = {
        [EM_JOB_HOT] = "it is hot",
        [EM_JOB_OSR] = "a frame still loops in older code",
        [EM_JOB_FORCED] = "the host forced it",
        [EM_JOB_PRELOADED] = "it was hot in the saved profile",
    };
    em_manager *em = method_manager(history->method);
    struct request *request = &history->request;
    request->state = REQUEST_QUEUED;
    request->queued_at = request->active_at = request->sampled_at = now;
    request->activity = request->source ? emi_profile_activity(request->source) : 0;
    list_append(&em->queue.requests, &request->in_queue);
    em->queue.length++;
    em_event event = {.kind = EM_EVENT_QUEUED, .time = now, .detail = reasons[request->reason]};
    emi_history_event(history, request->level, &event);
    emi_condition_signal(&em->work_wake);
}

void emi_queue_again(struct history *history, uint32_t level, uint64_t now)
{
    if (level == NO_LEVEL || method_manager(history->method)->is_stopped ||
        history->method->loader->is_purged)
        return;
    history->request.level = level;
    /* The code that runs may not count, so silence must not drop it. */
    history->request.source = NULL;
    emi_queue_add(history, now);
}

static void take_out(struct history *history, enum request_state state)
{
    list_remove(&history->request.in_queue);
    history->request.state = state;
    method_manager(history->method)->queue.length--;
}

/* A saved run has many methods that were only warm. Each is cheap, but together they would keep the
 * hottest from the last step. */
static bool can_wait(const struct history *history)
{
    return history->request.reason == EM_JOB_PRELOADED && list_is_empty(&history->in_eager) &&
           history->request.level < emi_last_level(history->method);
}

/* Rates compare only within a level: later code counts faster because it is faster. */
static bool goes_before(const struct history *a, const struct history *b)
{
    if (can_wait(a) != can_wait(b))
        return can_wait(b);
    const bool is_forced = a->request.reason == EM_JOB_FORCED || b->request.reason == EM_JOB_FORCED;
    if (a->method->level != b->method->level && !is_forced)
        return a->method->level < b->method->level;
    return a->request.rate > b->request.rate;
}

struct history *emi_queue_take(em_manager *em)
{
    struct queue *queue = &em->queue;
    if (queue->length == 0)
        return NULL;
    struct history *best = history_at(queue->requests.next);
    const uint64_t waited = subtract_capped(em->events.latest, best->request.queued_at);
    queue->took_overdue =
        !queue->took_overdue && em->policy->max_wait && waited >= em->policy->max_wait;
    if (!queue->took_overdue) {
        FOR_EACH_LINK (link, &queue->requests) {
            if (goes_before(history_at(link), best))
                best = history_at(link);
        }
    }
    take_out(best, REQUEST_RUNNING);
    return best;
}

void emi_queue_drop(struct history *history, const char *why)
{
    em_manager *em = method_manager(history->method);
    take_out(history, REQUEST_NONE);
    em->stats[STAT_DROPPED]++;
    em_event event = {.kind = EM_EVENT_DROPPED,
                      .detail = why,
                      .waited = subtract_capped(em->events.latest, history->request.queued_at)};
    emi_history_event(history, history->request.level, &event);
    emi_history_set_cause(history, "dropped from the queue: %s", why);
    emi_watch_again(history);
    emi_condition_broadcast(&em->changed);
}

static void sample(struct history *history, uint64_t now, uint64_t cold_after)
{
    struct request *request = &history->request;
    if (!request->source || now <= request->sampled_at)
        return;
    const uint64_t activity = emi_profile_activity(request->source);
    /* Between windows, silence says nothing. */
    const bool is_counting = profile_collector(request->source)->is_counting;
    if (is_counting)
        request->rate = (double)subtract_capped(activity, request->activity) * (double)SECOND /
                        (double)(now - request->sampled_at);
    if (activity != request->activity || !is_counting)
        request->active_at = now;
    request->activity = activity;
    request->sampled_at = now;
    if (cold_after && now - request->active_at >= cold_after)
        emi_queue_drop(history, "it went cold while it waited");
}

void emi_queue_sample(em_manager *em, uint64_t now)
{
    for (struct link *link = em->queue.requests.next; link != &em->queue.requests;) {
        struct history *history = history_at(link);
        link = link->next;
        sample(history, now, em->policy->cold_after);
    }
}
