/* The backend's EM: made from the settings, and ended with the backend or when they change. */
#include "hosts/postgres/emtier.h"

#include <access/parallel.h>
#include <common/hashfn.h>
#include <storage/ipc.h>
#include <utils/memutils.h>

struct manager manager;

/* The settings that the EM was made from; NULL before the first query. */
static char *used_config;
static char *used_directory;

static void describe_method(void *context, em_method method, em_method_info *info)
{
    (void)context;
    *info = ((const struct expression *)method)->info;
}

/* A parallel worker would only repeat its leader's warning to the client. */
static void warn(void *context, const char *message)
{
    (void)context;
    deferred_say(IsParallelWorker() ? LOG : WARNING, "%s", message);
}

static void log_decision(void *context, const em_event *event)
{
    (void)context;
    if (setting_log_level && event->kind == EM_EVENT_PROMOTED)
        deferred_say(setting_log_level, "%s: hot: %s", event->method, event->detail);
    if (setting_log_level && event->kind == EM_EVENT_COMPILED)
        deferred_say(setting_log_level, "%s: %s took %.1f ms", event->method, event->step,
                     (double)event->duration / 1e6);
}

static em_status create(em_error *error)
{
    char out[2 * MAXPGPATH];
    snprintf(out, sizeof out, "em.profile.out=%s/%%p.emprof", used_directory);
    /* A backend may have several EMs in turn, and a process id is used again. */
    const char *const overrides[] = {out, "em.profile.add=true", "em.profile.keepUnloaded=10000"};
    const em_config_source source = {.size = sizeof source,
                                     .name = used_config,
                                     .overrides = overrides,
                                     .override_count = *used_directory ? lengthof(overrides) : 0};
    const em_host host = {.size = sizeof host,
                          .describe_method = describe_method,
                          .warn = warn,
                          .decided = log_decision,
                          .vm_name = "PostgreSQL " PG_VERSION};
    em_config *config = NULL;
    em_status status = em_config_load(&source, &config, error);
    if (status == EM_OK)
        status = em_create(&host, config, &manager.em, error);
    return status == EM_OK ? steps_register(manager.em, error) : status;
}

static void destroy(void)
{
    em_error error;
    if (em_destroy(manager.em, &error) != EM_OK)
        warn(NULL, error.message);
    manager.em = NULL;
}

/* A FATAL error never returns to the EM, so that can be stopped but not destroyed. It must save the
 * profile before any query's memory goes. */
void manager_rescue(void)
{
    em_error error;
    if (!manager.is_compiling || !manager.em)
        return;
    if (em_stop(manager.em, 0, &error) != EM_OK)
        warn(NULL, error.message);
    manager.em = NULL;
}

static void at_exit(int status, Datum unused)
{
    (void)status, (void)unused;
    manager_rescue();
    destroy();
    deferred_raise();
}

/* A backend has no threads, so a save at an interval waits for the next query. */
void manager_save_if_due(void)
{
    if (!manager.em || !manager.profiling)
        return;
    em_tick(manager.em, NULL, NULL);
    em_drain(manager.em, EM_FOREVER, NULL);
    deferred_raise();
}

void manager_follow_settings(void)
{
    settings_were_set = false;
    if (used_config && strcmp(used_config, setting_config) == 0 &&
        strcmp(used_directory, setting_profile_directory) == 0)
        return;
    char *config = MemoryContextStrdup(TopMemoryContext, setting_config);
    char *directory = MemoryContextStrdup(TopMemoryContext, setting_profile_directory);
    if (used_config) {
        destroy();
        pfree(used_config);
        pfree(used_directory);
    } else {
        on_proc_exit(at_exit, 0);
    }
    used_config = config;
    used_directory = directory;
    manager = (struct manager){.config_hash = string_hash(config, SIZE_MAX),
                               .profiling = *directory != '\0'};

    em_error error;
    if (create(&error) != EM_OK) {
        deferred_say(IsParallelWorker() ? LOG : WARNING, "%s; queries run interpreted",
                     error.message);
        destroy();
    }
    deferred_raise();
}
