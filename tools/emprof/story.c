#include "tools/emprof/story.h"

#include "tools/emprof/text.h"

#include <stdlib.h>

static char *event_facts(const em_event *event)
{
    const char *step = event->step ? event->step : "no step";
    switch (event->kind) {
    case EM_EVENT_PROMOTED:
        return formatted("at %s call%s and %s loop iteration%s", grouped(event->entries).text,
                         plural(event->entries), grouped(event->top_backedge).text,
                         plural(event->top_backedge));
    case EM_EVENT_QUEUED:
        return formatted("for %s", step);
    case EM_EVENT_COMPILED:
    case EM_EVENT_FAILED:
        if (event->waited == 0)
            return formatted("by %s in %s", step, duration(event->duration).text);
        return formatted("by %s in %s, after %s in the queue", step, duration(event->duration).text,
                         duration(event->waited).text);
    case EM_EVENT_DROPPED:
        return formatted("after %s in the queue for %s", duration(event->waited).text, step);
    case EM_EVENT_INVALIDATED:
        return formatted("the code of %s", step);
    case EM_EVENT_PURGED:
        break;
    }
    return formatted("%s profile%s of loader %s", grouped(event->profiles).text,
                     plural(event->profiles), grouped(event->loader).text);
}

char *event_story(const em_event *event)
{
    char *facts = event_facts(event);
    if (!event->detail || !*event->detail)
        return facts;
    char *story = formatted("%s: %s", facts, event->detail);
    free(facts);
    return story;
}

const char *counts_story(em_counts counts)
{
    switch (counts) {
    case EM_COUNTS_COMPLETE:
        return "counted for the whole run";
    case EM_COUNTS_STOPPED:
        return "counting ended at promotion, so the true counts are higher";
    case EM_COUNTS_SAMPLED:
        return "counted for only part of the run, so the true counts are higher";
    case EM_COUNTS_DECAYED:
        return "halved at intervals, so recent work weighs most";
    case EM_COUNTS_NONE:
        break;
    }
    return "there were no counters, so any work is missing from the totals";
}
