#include "em/explain.h"

#include "em/watch.h"
#include "port/text.h"
#include "profilers/profile.h"

#include <stdarg.h>
#include <string.h>

PRINTF_LIKE(2) static void say(em_explanation *explanation, const char *format, ...)
{
    const size_t used = strlen(explanation->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(explanation->text + used, sizeof explanation->text - used, format, arguments);
    va_end(arguments);
}

/* The profile that the method's present code fills and that can make it hot, or NULL. */
static const em_profile *trigger_of(const struct method *method)
{
    const em_profile *profile = method->profiles;
    while (profile && !(kind_can_be_hot(profile_kind(profile)) &&
                        emi_level_of(method, profile_collector(profile)) == method->level))
        profile = profile->next;
    return profile;
}

static void say_progress(em_explanation *explanation, const em_profile *profile)
{
    const em_collector *collector = profile_collector(profile);
    const uint32_t queued = manager_of(collector->store)->queue.length;
    const struct thresholds loaded = emi_thresholds(collector, queued);
    const struct progress progress = emi_progress(profile, loaded);
    const struct thresholds thresholds = progress.thresholds;
    if (thresholds.entry >= NEVER && thresholds.backedge >= NEVER) {
        say(explanation, "%s entries, and %s has no thresholds", emi_grouped(progress.entries).text,
            collector->config->name);
        return;
    }
    if (thresholds.entry < NEVER)
        say(explanation, "%s of %s entries", emi_grouped(progress.entries).text,
            emi_grouped(thresholds.entry).text);
    if (thresholds.backedge < NEVER && (progress.top_backedge > 0 || thresholds.entry >= NEVER))
        say(explanation, "%s%s of %s loop iterations", thresholds.entry < NEVER ? " and " : "",
            emi_grouped(progress.top_backedge).text, emi_grouped(thresholds.backedge).text);
    say(explanation,
        is_hot(&progress) ? ", which no scan has taken up yet" : ", below the threshold");
    if (loaded.entry != collector->config->entry_threshold ||
        loaded.backedge != collector->config->backedge_threshold)
        say(explanation, " (raised for a queue of %u)", queued);
    if (collector->counting == EM_COUNTING_DISABLED)
        say(explanation, "; %s is not counting", collector->config->name);
}

static void explain_resting(const struct method *method, em_explanation *explanation)
{
    const struct history *history = method->history;
    const em_profile *trigger = trigger_of(method);
    const bool is_watched = trigger && emi_is_watched(trigger);
    if (history && history->installed != level_bit(method->level)) {
        explanation->state = EM_STATE_RECOMPILED;
        say(explanation, "recompiled by %s%s", explanation->step,
            method->level == emi_last_level(method) ? ", the last step" : "");
        if (is_watched) {
            say(explanation, "; since then ");
            say_progress(explanation, trigger);
        }
    } else if (is_watched) {
        say(explanation, "cold: ");
        say_progress(explanation, trigger);
    } else if (trigger) {
        explanation->state = EM_STATE_HOT;
        say(explanation, "hot: %s entries and %s loop iterations, but %s",
            emi_grouped(emi_profile_count(trigger, 0)).text,
            emi_grouped(emi_profile_top_backedge(trigger)).text,
            emi_next_level(method, method->level) == NO_LEVEL ? "no step comes next"
                                                              : "it is not queued");
    } else {
        say(explanation, "cold: %s counts nothing that could make it hot", explanation->step);
    }
    if (history && history->cause)
        say(explanation, "; %s", history->cause);
}

static void explain_running(const struct method *method, em_explanation *explanation)
{
    const struct history *history = method->history;
    const enum request_state state = history ? history->request.state : REQUEST_NONE;
    explanation->level = method->level;
    explanation->step = emi_step_at(method, method->level)->name;
    if (state == REQUEST_QUEUED) {
        explanation->state = EM_STATE_QUEUED;
        say(explanation, "queued for %s, in a queue of %u",
            emi_step_at(method, history->request.level)->name,
            method_manager(method)->queue.length);
    } else if (state == REQUEST_RUNNING) {
        explanation->state = EM_STATE_COMPILING;
        say(explanation, "being compiled by %s", emi_step_at(method, history->request.level)->name);
    } else if (history && history->has_given_up) {
        explanation->state = EM_STATE_GAVE_UP;
        say(explanation, "%s", history->cause ? history->cause : "gave up");
    } else {
        explain_resting(method, explanation);
    }
    if (method->filter_line)
        say(explanation, "; the filter on line %u kept it from an earlier chain",
            method->filter_line);
    if (method->is_stale)
        say(explanation, "; its saved profile is stale, and was ignored: the checksum differs");
}

void emi_explain(const struct method *method, em_explanation *explanation)
{
    explanation->state = EM_STATE_COLD;
    explanation->level = 0;
    explanation->step = NULL;
    explanation->text[0] = '\0';
    if (method->phase == METHOD_RUNNING) {
        explain_running(method, explanation);
    } else if (method->phase == METHOD_STARTING) {
        explanation->state = EM_STATE_COMPILING;
        say(explanation, "being compiled for its first run");
    } else if (method->phase != METHOD_FILTERED) {
        const char *cause = method->history ? method->history->cause : NULL;
        explanation->state = EM_STATE_SKIPPED;
        say(explanation, "skipped by %s", cause ? cause : "every step");
    } else {
        explanation->state = EM_STATE_FILTERED;
        if (method->filter_line)
            say(explanation, "rejected by the filter on line %u", method->filter_line);
        else
            say(explanation, "rejected by a filter in an -XX: option");
    }
}

em_status em_method_explain(em_manager *em, em_method method, em_explanation *explanation,
                            em_error *error)
{
    REQUIRE(em && method && explanation, error);
    em_explanation known = {0};
    struct method *found = NULL;
    lock(em);
    const em_status status = emi_method_find(&em->store, method, &found, error);
    if (status == EM_OK)
        emi_explain(found, &known);
    unlock(em);
    return status == EM_OK ? FILL_SIZED(explanation, &known, em_explanation, text, error) : status;
}
