/* Every sentence follows from the machine's state, so it cannot disagree with the last event. */
#include "em/output/explain.h"

#include "em/state/sampling.h"

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

static void say_progress(struct text *text, const em_profile *profile)
{
    const struct policy *policy = &manager_of(method_of(profile))->policy;
    const struct candidate candidate = emi_method_candidate(method_of(profile));
    const struct evidence evidence = emi_profile_evidence(profile);
    policy->ops->explain(policy, &candidate, &evidence, text);
    if (profile_collector(profile)->counting == EM_COUNTING_DISABLED)
        emi_say(text, "; %s is not counting", evidence.collector->name);
}

static void say_setback(struct text *text, const struct tiering *tiering, bool has_given_up)
{
    const struct machine *machine = &tiering->machine;
    const struct policy_config *limits = manager_of(tiering->method)->settings;
    const uint32_t most_failures = (uint32_t)limits->max_failures;
    const char *step = emi_method_steps(tiering->method)[machine->failing_level].name;
    switch (machine->setback) {
    case SETBACK_FAILED:
        emi_say(text, "%s failed %u of %u times", step, machine->failures, most_failures);
        break;
    case SETBACK_FAILED_TOO_OFTEN:
        emi_say(text, "gave up after %u failure%s: %s", most_failures, plural(most_failures), step);
        break;
    case SETBACK_UNSUPPORTED:
        emi_say(text, "gave up, as %s cannot compile it", step);
        break;
    case SETBACK_INVALIDATED:
        if (machine->is_held)
            emi_say(text, "gave up after %u invalidation%s", machine->invalidations,
                    plural(machine->invalidations));
        else
            emi_say(text, "%sinvalidated %u of %u times", has_given_up ? "gave up: " : "",
                    machine->invalidations, (uint32_t)limits->max_invalidations);
        break;
    default:
        emi_say(text, "%sinvalidated", has_given_up ? "gave up: " : "");
    }
    if (tiering->cause)
        emi_say(text, ": %s", tiering->cause);
}

static void say_last_event(struct text *text, const struct tiering *tiering)
{
    switch (tiering->machine.last_logged) {
    case ACTION_DROP:
        emi_say(text, "; dropped from the queue: %s", tiering->why_dropped);
        break;
    case ACTION_FORGET:
        emi_say(text, "; its request to the VM was dropped: %s", tiering->why_dropped);
        break;
    case ACTION_ABANDON:
        emi_say(text, "; its last compile was dropped: %s", tiering->why_dropped);
        break;
    case ACTION_POSTPONE:
        emi_say(text, "; its compile from the saved profile was dropped: it came too early");
        break;
    case ACTION_FAIL_LOOP:
        emi_say(text, "; a compile for a running loop failed");
        break;
    default:
        break;
    }
}

static void say_resting(struct text *text, const struct method *method,
                        const em_explanation *standing)
{
    const em_profile *trigger = emi_method_trigger(method, standing->level);
    const bool is_watched = trigger && emi_profile_is_watched(trigger);
    const bool is_last = standing->level == emi_method_last_level(method);
    if (standing->state == EM_STATE_RECOMPILED) {
        emi_say(text, "recompiled by %s%s", standing->step, is_last ? ", the last step" : "");
    } else if (!trigger) {
        emi_say(text, "%s: %s counts nothing that could make it hot",
                em_state_name(standing->state), standing->step);
    } else if (is_watched && !emi_profile_evidence(trigger).is_repeat) {
        emi_say(text, "%s: ", em_state_name(standing->state));
        say_progress(text, trigger);
        return;
    } else {
        emi_say(text, "%s: %s entries and %s loop iterations in all",
                em_state_name(standing->state), emi_grouped(emi_profile_count(trigger, 0)).text,
                emi_grouped(emi_profile_top_backedge(trigger)).text);
        if (!is_watched)
            emi_say(text, ", but %s", is_last ? "no step comes next" : "it is not queued");
    }
    if (is_watched) {
        emi_say(text,
                standing->state == EM_STATE_RECOMPILED ? "; since then " : "; counted afresh, ");
        say_progress(text, trigger);
    }
}

static void say_running(struct text *text, const struct method *method, em_explanation *standing)
{
    const struct tiering *tiering = method->tiering;
    const struct machine machine = emi_method_machine(method);
    const struct chain_facts facts = emi_method_facts(method);
    const struct step_config *steps = emi_method_steps(method);
    standing->state = emi_machine_standing(&machine, &facts);
    standing->level = machine_level(&machine);
    standing->step = steps[standing->level].name;
    if (standing->state == EM_STATE_QUEUED) {
        emi_say(text, "queued for %s, in a queue of %u", steps[machine.request.level].name,
                manager_of(method)->queue.length);
        return;
    }
    if (standing->state == EM_STATE_COMPILING) {
        emi_say(text,
                machine.stage == STAGE_ASKED ? "the VM has been asked for %s"
                                             : "being compiled by %s",
                steps[machine.request.level].name);
        return;
    }
    const bool has_given_up = standing->state == EM_STATE_GAVE_UP;
    if (!has_given_up)
        say_resting(text, method, standing);
    if (!tiering)
        return;
    if (machine.setback != SETBACK_NONE) {
        emi_say(text, "%s", has_given_up ? "" : "; ");
        say_setback(text, tiering, has_given_up);
    } else if (tiering->cause) {
        emi_say(text, "; %s", tiering->cause);
    }
    say_last_event(text, tiering);
}

void emi_explain(const struct method *method, em_explanation *explanation)
{
    struct text text = {explanation->text, sizeof explanation->text};
    const uint32_t line = method->filter_line;
    explanation->level = 0;
    explanation->step = NULL;
    explanation->text[0] = '\0';
    if (method->phase == PHASE_RUNNING) {
        say_running(&text, method, explanation);
        if (line)
            emi_say(&text, "; the filter on line %u kept it from an earlier chain", line);
        if (method->is_stale)
            emi_say(&text, "; its saved profile is stale, and was ignored: the checksum differs");
    } else if (method->phase == PHASE_STARTING) {
        explanation->state = EM_STATE_COMPILING;
        emi_say(&text, "being compiled for its first run");
    } else if (method->phase != PHASE_FILTERED) {
        const char *cause = method->tiering ? method->tiering->cause : NULL;
        explanation->state = EM_STATE_SKIPPED;
        emi_say(&text, "skipped by %s", cause ? cause : "every step");
    } else {
        explanation->state = EM_STATE_FILTERED;
        if (line)
            emi_say(&text, "rejected by the filter on line %u", line);
        else
            emi_say(&text, "rejected by a filter in an -XX: option");
    }
}

em_status em_method_explain(em_manager *em, em_method method, em_explanation *explanation,
                            em_error *error)
{
    REQUIRE(em && method && explanation, error);
    em_explanation known = {0};
    struct method *found = NULL;
    lock(em);
    emi_sampling_take(em);
    const em_status status = find_method(em, method, &found, error);
    if (status == EM_OK)
        emi_explain(found, &known);
    unlock(em);
    return status == EM_OK ? FILL_SIZED(explanation, &known, em_explanation, text, error) : status;
}
