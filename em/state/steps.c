#include "em/state/manager.h"
#include "port/library.h"

#include <string.h>

struct registered {
    struct registered *next;
    char *name;
    em_step step;
};

static const em_step *find_registered(const em_manager *em, const char *name)
{
    for (const struct registered *at = em->steps.registered; at; at = at->next) {
        if (strcmp(at->name, name) == 0)
            return &at->step;
    }
    return NULL;
}

static em_status add_registered(em_manager *em, const char *name, const em_step *step,
                                em_error *error)
{
    if (find_registered(em, name))
        return FAIL(error, EM_ERROR_EXISTS, "a compiler called '%s' is registered already", name);
    struct registered *added = emi_allocate(&em->store.fixed, sizeof *added);
    char *copy = added ? emi_copy_text(&em->store.fixed, name) : NULL;
    if (!copy) {
        emi_free(&em->store.fixed, added, sizeof *added);
        return FAIL_MEMORY(error);
    }
    *added = (struct registered){em->steps.registered, copy, *step};
    em->steps.registered = added;
    return EM_OK;
}

em_status em_step_register(em_manager *em, const char *name, const em_step *step, em_error *error)
{
    REQUIRE(em && name && step, error);
    em_step known;
    TRY(COPY_SIZED(&known, step, em_step, osr, error));
    REQUIRE(!known.compile != !known.ask, error);
    lock(em);
    const em_status status = add_registered(em, name, &known, error);
    unlock(em);
    return status;
}

static em_status load_plugin(em_manager *em, const struct step_config *config,
                             struct step_slot *slot, em_error *error)
{
    char joined[4096];
    const char *path = config->library ? config->library : config->file;
    if (!config->library && !strchr(path, '/')) {
        if (!em->plugin_directory)
            return FAIL(error, EM_ERROR_NOT_FOUND, "the host has no compiler called '%s'", path);
        snprintf(joined, sizeof joined, "%s/lib%s.so", em->plugin_directory, path);
        path = joined;
    }
    any_function function = NULL;
    TRY(emi_library_open(path, "em_plugin_open", &slot->library, &function, error));
    slot->plugin.size = sizeof slot->plugin;
    emi_set_error(error, EM_OK, "%s refused to open", path);
    TRY(((__typeof__(&em_plugin_open))function)(em, em->store.host.context, config->name,
                                                &slot->plugin, error));
    if (!slot->plugin.compile && !slot->plugin.ask)
        return FAIL(error, EM_ERROR_ARGUMENT, "%s gave no compile function", path);
    if (slot->plugin.compile && slot->plugin.ask)
        return FAIL(error, EM_ERROR_ARGUMENT, "%s gave both compile and ask", path);
    return EM_OK;
}

/* Unlocks. */
static void open_plugin(em_manager *em, const struct step_config *config, struct step_slot *slot)
{
    slot->opener = emi_thread_id();
    unlock(em);
    em_error error;
    const bool is_open = load_plugin(em, config, slot, &error) == EM_OK;
    if (!is_open) {
        emi_library_close(slot->library);
        slot->library = NULL;
        emi_warn(em, "step %s is left out: %s", config->name, error.message);
    }
    lock(em);
    if (is_open)
        slot->step = &slot->plugin;
    else
        slot->failure = emi_copy_text(&em->store.fixed, error.message);
    slot->opener = 0;
    emi_condition_broadcast(&em->changed);
}

em_status emi_step_open(em_manager *em, const struct step_config *config, const em_step **step,
                        em_error *error)
{
    struct step_slot *slot = step_slot(&em->steps, config);
    *step = slot->step;
    if (*step)
        return EM_OK;
    lock(em);
    while (slot->opener && slot->opener != emi_thread_id())
        await_change(em, EM_FOREVER);
    if (!slot->step && !config->library)
        slot->step = find_registered(em, config->file);
    if (!slot->step && !slot->failure && !slot->opener)
        open_plugin(em, config, slot);
    *step = slot->step;
    if (!*step)
        emi_set_error(error, EM_ERROR_UNSUPPORTED, "%s",
                      slot->failure ? slot->failure : "its plug-in is not open");
    unlock(em);
    return *step ? EM_OK : EM_ERROR_UNSUPPORTED;
}

static void close_step(const em_step *step)
{
    if (step->close)
        step->close(step->context);
}

void emi_steps_close(em_manager *em)
{
    struct heap *heap = &em->store.fixed;
    for (uint32_t i = 0; i < em->config->step_count; i++) {
        struct step_slot *slot = &em->steps.slots[i];
        if (slot->library)
            close_step(&slot->plugin);
        emi_library_close(slot->library);
        emi_free_text(heap, slot->failure);
    }
    while (em->steps.registered) {
        struct registered *registered = em->steps.registered;
        em->steps.registered = registered->next;
        close_step(&registered->step);
        emi_free_text(heap, registered->name);
        emi_free(heap, registered, sizeof *registered);
    }
}
