/* What the host tells of a method's future, and of its earlier lives. */
#include "em/state/method.h"

#include <em/horizon.h>
#include <string.h>

_Static_assert(sizeof(struct history) <= sizeof(em_history), "a host can keep a history");

/* Gives no record, and no error, under a policy that has no use for one. */
static em_status find_tiering(em_manager *em, em_method handle, struct tiering **tiering,
                              em_error *error)
{
    struct method *method = NULL;
    TRY(find_running(em, handle, &method, error));
    if (!em->policy.estimates)
        return EM_OK;
    *tiering = emi_tiering(method);
    return *tiering ? EM_OK : FAIL_MEMORY(error);
}

/* The scan must look at the method again, and earlier than it would have. */
static void review(const struct tiering *tiering, uint32_t sureness)
{
    struct policy *policy = &manager_of(tiering->method)->policy;
    policy->most_sureness = (uint32_t)larger(policy->most_sureness, sureness);
    const em_profile *profile =
        emi_method_trigger(tiering->method, machine_level(&tiering->machine));
    if (profile)
        emi_cell_wake(profile_cell(profile));
}

em_status em_method_expect(em_manager *em, em_method method, uint64_t more, uint32_t sureness,
                           em_error *error)
{
    REQUIRE(em && method && sureness <= 100, error);
    struct tiering *tiering = NULL;
    lock(em);
    const em_status status = find_tiering(em, method, &tiering, error);
    if (tiering) {
        const uint64_t counts = emi_method_counts_below(tiering->method, MAX_LEVELS);
        tiering->horizon = (struct horizon){add_capped(counts, smaller(more, NEVER)), sureness};
        review(tiering, sureness);
    }
    unlock(em);
    return status;
}

static em_status recall(struct tiering *tiering, const em_history *history, em_error *error)
{
    if (tiering->history)
        return FAIL(error, EM_ERROR_EXISTS, "the method has been given a history already");
    tiering->history =
        emi_arena_take(&loader_of(tiering->method)->stored.arena, sizeof *tiering->history);
    if (!tiering->history)
        return FAIL_MEMORY(error);
    memcpy(tiering->history, history, sizeof *tiering->history);
    review(tiering, emi_history_horizon(tiering->history, (struct horizon){0}, 0).sureness);
    return EM_OK;
}

em_status em_method_recall(em_manager *em, em_method method, const em_history *history,
                           em_error *error)
{
    REQUIRE(em && method && history, error);
    struct tiering *tiering = NULL;
    lock(em);
    em_status status = find_tiering(em, method, &tiering, error);
    if (tiering)
        status = recall(tiering, history, error);
    unlock(em);
    return status;
}

/* The machine's speed drifts, so only times of the same life are compared. */
static void remember(const struct tiering *tiering, uint64_t counts, em_history *kept)
{
    const uint32_t first = tiering->method->first_level;
    const double first_time = timed_count_time(&tiering->levels[first]);
    struct history history = *tiering->history;
    emi_history_add_life(&history, smaller(counts, NEVER));
    for (uint32_t level = first; first_time > 0 && level <= tiering->machine.highest; level++) {
        const double time = timed_count_time(&tiering->levels[level]);
        if (time > 0)
            emi_history_add_saving(&history, level, first_time - time);
    }
    memcpy(kept, &history, sizeof history);
}

em_status em_method_remember(em_manager *em, em_method method, uint64_t counts, em_history *history,
                             em_error *error)
{
    REQUIRE(em && method && history, error);
    struct method *found = NULL;
    *history = (em_history){0};
    lock(em);
    const em_status status = find_running(em, method, &found, error);
    if (status == EM_OK && found->tiering && found->tiering->history)
        remember(found->tiering, counts, history);
    unlock(em);
    return status;
}

void em_limit_compiles(em_manager *em, uint64_t time_left)
{
    if (!em)
        return;
    lock(em);
    em->policy.time_left = time_left;
    unlock(em);
}
