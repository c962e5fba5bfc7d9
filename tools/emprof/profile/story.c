#include "tools/emprof/profile/story.h"

#include "tools/emprof/base/text.h"

#include <stdlib.h>
#include <string.h>

static bool is_never_promoted(method_ref method)
{
    return method->state == EM_STATE_COLD &&
           (strstr(method->why, "has no thresholds") ||
            strstr(method->why, "nothing that could make it hot"));
}

static bool has_lost_probes(const struct profile *profile, method_ref method)
{
    return method->state == EM_STATE_RECOMPILED && profile_is_of_agent(profile);
}

/* Steering holds a method in its first step's code, until the policy lets it go on to the next. */
static const char *steered_word(method_ref method)
{
    return method->state == EM_STATE_COLD         ? "held"
           : method->state == EM_STATE_RECOMPILED ? "promoted"
                                                  : em_state_name(method->state);
}

const char *state_word(const struct profile *profile, method_ref method)
{
    if (profile_is_steered(profile))
        return steered_word(method);
    if (is_never_promoted(method))
        return method->counts == EM_COUNTS_NONE ? "uncounted" : "counted";
    return has_lost_probes(profile, method) ? "promoted" : em_state_name(method->state);
}

char *why_story(const struct profile *profile, method_ref method)
{
    const char *rest = strstr(method->why, "; ");
    if (is_never_promoted(method))
        return formatted("this configuration never promotes it%s", rest ? rest : "");
    if (has_lost_probes(profile, method))
        return formatted("it became hot, so its probes were removed%s", rest ? rest : "");
    return formatted("%s", method->why);
}

static bool removes_probes(const struct profile *profile, const em_event *event)
{
    return event->kind == EM_EVENT_COMPILED && profile && profile_is_of_agent(profile);
}

const char *event_word(const struct profile *profile, const em_event *event)
{
    return removes_probes(profile, event) ? "probes off" : em_event_name(event->kind);
}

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
        /* A VM that compiles by itself may not say how long it took. */
        if (event->duration == 0)
            return formatted("by %s", step);
        if (event->waited == 0)
            return formatted("by %s in %s", step, duration(event->duration).text);
        return formatted("by %s in %s, after %s in the queue", step, duration(event->duration).text,
                         duration(event->waited).text);
    case EM_EVENT_DROPPED:
        if (event->duration)
            return formatted("after %s of compiling by %s", duration(event->duration).text, step);
        return formatted("after %s in the queue for %s", duration(event->waited).text, step);
    case EM_EVENT_INVALIDATED:
        return formatted("the code of %s", step);
    case EM_EVENT_PURGED:
        break;
    }
    return formatted("%s profile%s of loader %s", grouped(event->profiles).text,
                     plural(event->profiles), grouped(event->loader).text);
}

char *event_story(const struct profile *profile, const em_event *event)
{
    if (removes_probes(profile, event))
        return formatted("its probes were removed, and its counts stop here");
    if (event->kind == EM_EVENT_QUEUED && profile && profile_is_of_agent(profile))
        return formatted("to have its probes removed");
    char *facts = event_facts(event);
    if (!event->detail || !*event->detail)
        return facts;
    char *story = formatted("%s: %s", facts, event->detail);
    free(facts);
    return story;
}

static char *compiler_story(const struct profile *profile, const char *compiler, const char *figure)
{
    char *name = formatted("hotspot.%s_compiles", figure);
    const uint64_t compiles = profile_stat(profile, name);
    free(name);
    name = formatted("hotspot.%s_ns", figure);
    const uint64_t time = profile_stat(profile, name);
    free(name);
    return time ? formatted("%s took %s for %s compile%s", compiler, duration(time).text,
                            grouped(compiles).text, plural(compiles))
                : formatted("%s's time is not known", compiler);
}

char *steering_story(const struct profile *profile)
{
    if (!profile_is_steered(profile))
        return NULL;
    uint64_t held = 0;
    uint64_t promoted = 0;
    for (size_t i = 0; em_snapshot_method(profile->snapshot, i); i++) {
        const char *word = steered_word(em_snapshot_method(profile->snapshot, i));
        held += strcmp(word, "held") == 0;
        promoted += strcmp(word, "promoted") == 0;
    }
    char *c1 = compiler_story(profile, "C1", "c1");
    char *c2 = compiler_story(profile, "C2", "c2");
    char *story = formatted("%s method%s held, and %s promoted. Of %s of processor time, %s, %s, "
                            "and the agent's thread took %s.",
                            grouped(held).text, plural(held), grouped(promoted).text,
                            duration(profile_stat(profile, "hotspot.process_ns")).text, c1, c2,
                            duration(profile_stat(profile, "hotspot.agent_ns")).text);
    free(c1);
    free(c2);
    return story;
}

const char *counts_story(em_counts counts)
{
    switch (counts) {
    case EM_COUNTS_COMPLETE:
        return "counted for the whole run";
    case EM_COUNTS_STOPPED:
        return "counting ended at promotion or inlining, so the true counts are higher";
    case EM_COUNTS_SAMPLED:
        return "counted only in part, or not exactly";
    case EM_COUNTS_DECAYED:
        return "halved at intervals, so recent work weighs most";
    case EM_COUNTS_NONE:
        break;
    }
    return "there were no counters, so any work is missing from the totals";
}
