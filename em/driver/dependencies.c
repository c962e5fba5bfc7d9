#include "em/driver/dependencies.h"

#include "em/driver/dispatch.h"
#include "em/driver/job.h"
#include "em/state/activity.h"

/* The code of one method and level refers to another loader. */
struct dependency {
    struct link in_method;
    struct link in_loader;
    struct tiering *tiering;
    struct loader *on;
    uint32_t level;
    bool is_installed;
    bool pins; /* `on` is purged, and waits for the revert */
};

static void forget(struct dependency *dependency)
{
    list_remove(&dependency->in_method);
    list_remove(&dependency->in_loader);
    if (dependency->pins)
        emi_unpin(dependency->on);
    emi_free(&manager_of(dependency->tiering->method)->store.live, dependency, sizeof *dependency);
}

/* Forgets those of installed code, or those of the running job, from a level upwards. */
static void forget_from(struct tiering *tiering, bool is_installed, uint32_t level)
{
    for (struct link *link = tiering->dependencies.next; link != &tiering->dependencies;) {
        struct dependency *dependency = ITEM_OF(link, struct dependency, in_method);
        link = link->next;
        if (dependency->is_installed == is_installed && dependency->level >= level)
            forget(dependency);
    }
}

void emi_dependencies_install(struct tiering *tiering)
{
    FOR_EACH_LINK (link, &tiering->dependencies)
        ITEM_OF(link, struct dependency, in_method)->is_installed = true;
}

void emi_dependencies_discard(struct tiering *tiering)
{
    forget_from(tiering, false, 0);
}

void emi_dependencies_revert(struct tiering *tiering, uint32_t level)
{
    forget_from(tiering, true, level + 1);
}

static em_status depend(struct job *job, em_loader handle, em_error *error)
{
    const struct method *method = job->method;
    struct tiering *tiering = method->tiering;
    struct loader *loader = NULL;
    if (job->request.reason == EM_JOB_FIRST_RUN || job->config->level == method->first_level)
        return FAIL(error, EM_ERROR_STATE, "a first run has no code to go back to");
    TRY(find_loader(job->em, handle, &loader, error));
    if (!emi_job_pin(job, loader))
        return FAIL_MEMORY(error);
    bool is_known = loader == loader_of(method) || is_purged(method);
    FOR_EACH_LINK (link, &tiering->dependencies) {
        const struct dependency *known = ITEM_OF(link, struct dependency, in_method);
        is_known |= known->on == loader && !known->is_installed;
    }
    if (is_known)
        return EM_OK;
    struct dependency *dependency = emi_allocate(&job->em->store.live, sizeof *dependency);
    if (!dependency)
        return FAIL_MEMORY(error);
    *dependency =
        (struct dependency){.tiering = tiering, .on = loader, .level = job->config->level};
    list_append(&tiering->dependencies, &dependency->in_method);
    list_append(&loader->dependents, &dependency->in_loader);
    return EM_OK;
}

em_status em_job_depend(em_job *job, em_loader loader, em_error *error)
{
    REQUIRE(job && loader, error);
    struct job *whole = job_of(job);
    if (whole->has_compiled)
        return FAIL(error, EM_ERROR_STATE, "a dependency must be given during the compile");
    lock(whole->em);
    const em_status status = depend(whole, loader, error);
    unlock(whole->em);
    return status;
}

void emi_dependents_invalidate(struct loader *loader, uint64_t now)
{
    static const char gone[] = "a loader that its code uses was unloaded";
    const struct occasion occasion = {.now = now, .detail = gone, .dropped = gone};
    /* Every compile is flagged before the lock is first let go. */
    for (struct link *link = loader->dependents.next; link != &loader->dependents;) {
        struct dependency *dependency = ITEM_OF(link, struct dependency, in_loader);
        link = link->next;
        if (!dependency->is_installed) {
            emi_dispatch(dependency->tiering, (struct event){.kind = EVENT_CANCELLED}, &occasion);
            forget(dependency);
        }
    }
    while (!list_is_empty(&loader->dependents)) {
        struct dependency *dependency =
            ITEM_OF(list_pop(&loader->dependents), struct dependency, in_loader);
        struct loader *own = loader_of(dependency->tiering->method);
        dependency->pins = true;
        emi_pin(loader);
        emi_pin(own);
        emi_dispatch(dependency->tiering,
                     (struct event){.kind = EVENT_LOST_DEPENDENCY, .level = dependency->level},
                     &occasion);
        emi_unpin(own);
    }
}
