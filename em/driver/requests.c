/* What the host asks for a method: a later step, or to have code taken back. */
#include "em/driver/dispatch.h"
#include "em/driver/job.h"
#include "em/state/activity.h"

#include <string.h>

static em_status find_level(const struct method *method, const char *step, uint32_t *level,
                            em_error *error)
{
    for (*level = emi_method_last_level(method);
         step && strcmp(emi_method_steps(method)[*level].name, step) != 0;) {
        if ((*level)-- == 0)
            return FAIL(error, EM_ERROR_NOT_FOUND, "the method's chain has no step called '%s'",
                        step);
    }
    return EM_OK;
}

/* Unlocks. */
static em_status force(struct method *method, const char *step, uint64_t now, em_error *error)
{
    em_manager *em = manager_of(method);
    uint32_t level = 0;
    TRY(find_level(method, step, &level, error));
    unlock(em);
    const em_method_info info = emi_describe(&em->store, method->stored.handle);
    lock(em);
    if (em->is_stopped || is_purged(method))
        return FAIL(error, EM_ERROR_STATE, "the EM has stopped, or the method has been unloaded");
    const struct machine machine = emi_method_machine(method);
    if (level <= machine_level(&machine))
        return EM_OK;
    if (machine.stage == STAGE_RESTING && !queue_has_room(em))
        return FAIL(error, EM_ERROR_LIMIT,
                    "the compile queue is full; em.queue.size sets its size");
    struct tiering *tiering = emi_tiering(method);
    if (!tiering)
        return FAIL_MEMORY(error);
    tiering->info = info;
    emi_dispatch(tiering, (struct event){.kind = EVENT_FORCED, .level = level},
                 &(struct occasion){.now = now});
    return EM_OK;
}

em_status em_method_force(em_manager *em, em_method method, const char *step, em_error *error)
{
    REQUIRE(em && method, error);
    const uint64_t now = emi_now(em);
    struct activity activity;
    struct method *found = NULL;
    emi_enter(em, &activity, ACTIVITY_CALL);
    em_status status = find_running(em, method, &found, error);
    if (status == EM_OK) {
        emi_pin(loader_of(found));
        status = force(found, step, now, error);
        emi_unpin(loader_of(found));
    }
    emi_leave(em, &activity);
    return status;
}

/* The code of a level: whatever is installed, or only that of one job. */
struct target {
    uint32_t level;
    bool is_named;
    uint64_t code_id;
    bool is_spared; /* until it has guessed wrong too often */
};

static bool is_installed(const struct method *method, struct target target)
{
    if (!(emi_method_machine(method).installed & level_bit(target.level)))
        return false;
    if (!target.is_named)
        return true;
    const struct level_record *code =
        method->tiering ? &method->tiering->levels[target.level] : NULL;
    return target.level == method->first_level ? target.code_id == code_id_of(0, target.level)
                                               : code && code->first_code_id <= target.code_id &&
                                                     target.code_id <= code->last_code_id;
}

/* Unlocks. */
static em_status invalidate_method(struct method *method, struct target target,
                                   const struct occasion *occasion, em_error *error)
{
    if (target.level > emi_method_last_level(method))
        return FAIL(error, EM_ERROR_ARGUMENT, "the method's chain has no level %u", target.level);
    if (!is_installed(method, target))
        return EM_OK;
    if (target.level == method->first_level)
        return FAIL(error, EM_ERROR_STATE, "the method has no earlier code to go back to");
    if (target.is_spared &&
        ++method->tiering->levels[target.level].wrong_guesses < TOLERATED_WRONG_GUESSES)
        return EM_OK;
    emi_pin(loader_of(method));
    emi_dispatch(method->tiering, (struct event){.kind = EVENT_INVALIDATED, .level = target.level},
                 occasion);
    emi_unpin(loader_of(method));
    return EM_OK;
}

static em_status invalidate(em_manager *em, em_method method, struct target target,
                            const char *reason, em_error *error)
{
    const struct occasion occasion = {.now = emi_now(em),
                                      .detail = reason ? reason : "no reason was given",
                                      .dropped = "it was invalidated"};
    struct activity activity;
    struct method *found = NULL;
    emi_enter(em, &activity, ACTIVITY_CALL);
    em_status status = find_running(em, method, &found, error);
    if (status == EM_OK)
        status = invalidate_method(found, target, &occasion, error);
    emi_leave(em, &activity);
    return status;
}

em_status em_method_invalidate(em_manager *em, em_method method, uint32_t level, const char *reason,
                               em_error *error)
{
    REQUIRE(em && method, error);
    return invalidate(em, method, (struct target){.level = level}, reason, error);
}

em_status em_method_invalidate_code(em_manager *em, em_method method, uint64_t code_id,
                                    const char *reason, em_error *error)
{
    REQUIRE(em && method, error);
    return invalidate(em, method, (struct target){level_of_code(code_id), true, code_id, false},
                      reason, error);
}

em_status em_method_guess_failed(em_manager *em, em_method method, uint64_t code_id,
                                 const char *reason, em_error *error)
{
    REQUIRE(em && method, error);
    return invalidate(em, method, (struct target){level_of_code(code_id), true, code_id, true},
                      reason, error);
}
