/* What the host expects of a method's future. */
#include "em/driver/method.h"

static em_status expect(struct method *method, uint64_t more, uint32_t sureness, em_error *error)
{
    struct policy *policy = &manager_of(method)->policy;
    if (!policy->estimates)
        return EM_OK;
    struct tiering *tiering = emi_tiering(method);
    if (!tiering)
        return FAIL_MEMORY(error);
    tiering->horizon =
        add_capped(emi_method_counts_below(method, MAX_LEVELS), smaller(more, NEVER));
    tiering->sureness = (uint8_t)sureness;
    policy->most_sureness = (uint32_t)larger(policy->most_sureness, sureness);
    const em_profile *profile = emi_method_trigger(method, machine_level(&tiering->machine));
    if (profile)
        emi_cell_wake(profile_cell(profile));
    return EM_OK;
}

em_status em_method_expect(em_manager *em, em_method method, uint64_t more, uint32_t sureness,
                           em_error *error)
{
    REQUIRE(em && method && sureness <= 100, error);
    struct method *found = NULL;
    lock(em);
    em_status status = find_running(em, method, &found, error);
    if (status == EM_OK)
        status = expect(found, more, sureness, error);
    unlock(em);
    return status;
}
