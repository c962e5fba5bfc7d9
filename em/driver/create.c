/* Making and destroying an EM. */
#include "em/driver/preload.h"
#include "em/driver/witnesses.h"
#include "em/output/files.h"
#include "em/output/origin.h"
#include "em/policy/estimates.h"
#include "em/state/activity.h"
#include "profilers/kinds/kinds.h"

#include <inttypes.h>
#include <string.h>

static void init_schedule(struct schedule *schedule, const struct collector_config *config)
{
    const bool scans = kind_can_be_hot(config->kind);
    *schedule = (struct schedule){
        .scan = scans ? config->first_delay : EM_FOREVER,
        .decay = config->half_life ? config->half_life : EM_FOREVER,
        .window = config->counting == EM_COUNTING_PERIODIC ? config->window : EM_FOREVER,
        .log = emi_log_open("em.profiler.", config->name)};
    if (scans)
        emi_log(&schedule->log, LOG_LEVEL_INFO,
                "set up: entryThreshold=%" PRIu64 " backedgeThreshold=%" PRIu64 " period=%" PRIu64
                "us",
                config->entry_threshold, config->backedge_threshold, config->period / 1000);
    else
        emi_log(&schedule->log, LOG_LEVEL_INFO, "set up");
}

/* All that cannot fail, and that free_manager relies on. */
static void init_plain(em_manager *em)
{
    list_init(&em->activities);
    list_init(&em->jobs);
    list_init(&em->asked);
    list_init(&em->held);
    list_init(&em->unloaded.waiting);
    emi_event_log_init(&em->events, &em->store.fixed, em->settings->max_events,
                       em->store.host.decided != NULL);
    emi_code_map_init(&em->code, &em->store.live);
    em->store.loader_bytes = sizeof(struct loader);
    em->store.method_bytes = sizeof(struct method);
    emi_saver_init(&em->saver);
    emi_condition_init(&em->timer_wake);
    emi_condition_init(&em->work_wake);
    emi_condition_init(&em->changed);
    em->next_save = emi_files_save_interval(em, 0);
}

static em_status init_policy(em_manager *em, em_error *error)
{
    const bool learns = em->settings->kind == POLICY_COST_BENEFIT;
    em->policy = (struct policy){.ops = learns ? &emi_cost_benefit_policy : &emi_threshold_policy,
                                 .config = em->config,
                                 .time_left = EM_FOREVER};
    em_snapshot *figures = emi_preload_open(em);
    if (learns)
        em->policy.estimates = emi_estimates_create(em->config, figures, &em->store.fixed);
    em_snapshot_free(figures);
    if (learns && !em->policy.estimates)
        return FAIL_MEMORY(error);
    if (!learns || !em->settings->sample_period)
        return EM_OK;
    em->witnesses = emi_allocate(&em->store.fixed, WITNESSES * sizeof *em->witnesses);
    return em->witnesses ? EM_OK : FAIL_MEMORY(error);
}

static em_status init(em_manager *em, em_error *error)
{
    const em_config *config = em->config;
    const char *directory = em->store.host.plugin_directory;
    init_plain(em);
    TRY(emi_store_init(&em->store, config, emi_kinds, error));
    em->plugin_directory = directory ? emi_copy_text(&em->store.fixed, directory) : NULL;
    /* A method that must climb on is queued even past em.queue.size. */
    const uint32_t capacity = (uint32_t)em->settings->queue_size + MAX_COMPILER_THREADS;
    if ((directory && !em->plugin_directory) ||
        !emi_queue_init(&em->queue, &em->store.fixed, capacity))
        return FAIL_MEMORY(error);
    if (em->settings->keep_unloaded)
        TRY(em_snapshot_create(&em->store.fixed.allocator, &em->unloaded.counts, error));
    TRY(emi_log_configure(em->settings->log_config, (enum log_level)em->settings->log_level,
                          error));
    em->log = emi_log_open("em", "");
    const char *mute = em->settings->log_config ? emi_log_mute_appender() : NULL;
    if (mute)
        emi_warn(em,
                 "em.log.config: the appender '%s' logs nothing: its type is not stream, stream2, "
                 "rollingfile, mmap or syslog",
                 mute);
    for (uint32_t i = 0; i < config->step_count; i++)
        em->steps.slots[i].log = emi_log_open("em.", config->steps[i].name);
    for (uint32_t i = 0; i < config->collector_count; i++) {
        em->store.collectors[i].owner = em;
        em->store.collectors[i].may_estimate = em->settings->kind == POLICY_COST_BENEFIT &&
                                               !em->settings->profile_out && !em->settings->reports;
        init_schedule(&em->schedules[i], &config->collectors[i]);
    }
    TRY(emi_origin_init(em, error));
    TRY(emi_files_open(em, error));
    for (size_t i = 0; i < config->warning_count; i++)
        emi_warn(em, "%s", config->warnings[i]);
    TRY(init_policy(em, error));
    em->created_at = host_clock(em);
    return EM_OK;
}

static void free_manager(em_manager *em)
{
    if (em->compile_csv)
        fclose(em->compile_csv);
    emi_origin_destroy(em);
    em_snapshot_free(em->saved);
    emi_free_text(&em->store.fixed, em->saved_path);
    em_snapshot_free(em->unloaded.counts);
    emi_event_log_destroy(&em->events);
    emi_code_map_sweep(&em->code);
    emi_queue_destroy(&em->queue, &em->store.fixed);
    if (em->witnesses)
        emi_free(&em->store.fixed, em->witnesses, WITNESSES * sizeof *em->witnesses);
    emi_estimates_free(em->policy.estimates, &em->store.fixed);
    emi_free_text(&em->store.fixed, em->plugin_directory);
    emi_store_destroy(&em->store);
    emi_saver_destroy(&em->saver);
    emi_condition_destroy(&em->timer_wake);
    emi_condition_destroy(&em->work_wake);
    emi_condition_destroy(&em->changed);
    em_config_free(em->config);
    emi_free(&em->store.fixed, em, sizeof *em);
}

static em_status allocate_manager(const em_host *host, const em_config *config, em_manager **em,
                                  em_error *error)
{
    REQUIRE(em, error);
    *em = NULL;
    REQUIRE(host && config, error);
    em_host known;
    TRY(COPY_SIZED(&known, host, em_host, warn, error));
    REQUIRE(host->describe_method, error);
    struct heap heap;
    TRY(emi_heap_init(&heap, known.allocator, error));
    *em = emi_allocate(&heap, sizeof **em);
    if (!*em)
        return FAIL_MEMORY(error);
    (*em)->store.fixed = heap;
    (*em)->store.host = known;
    return EM_OK;
}

em_status em_create(const em_host *host, em_config *config, em_manager **em, em_error *error)
{
    em_status status = allocate_manager(host, config, em, error);
    if (status != EM_OK) {
        em_config_free(config);
        return status;
    }
    (*em)->config = config;
    (*em)->settings = &config->policy;
    status = init(*em, error);
    if (status != EM_OK) {
        free_manager(*em);
        *em = NULL;
    }
    return status;
}

static void unload_all(em_manager *em)
{
    em_snapshot_free(em->unloaded.counts);
    em->unloaded.counts = NULL;
    /* The newest first: it is the likeliest to depend on the others. */
    while (!list_is_empty(&em->store.all_loaders))
        em_loader_unload(
            em, ITEM_OF(em->store.all_loaders.previous, struct stored_loader, in_store)->handle,
            NULL);
}

em_status em_destroy(em_manager *em, em_error *error)
{
    if (!em)
        return EM_OK;
    struct activity activity;
    lock(em);
    const bool is_inside = emi_activities(em, true) != 0;
    unlock(em);
    if (is_inside)
        return FAIL(error, EM_ERROR_STATE, "em_destroy was called from one of the EM's callbacks");
    const em_status status = em_stop(em, EM_FOREVER, error);
    for (uint32_t i = 0; i < em->threads_started; i++)
        emi_thread_join(&em->workers[i].thread);
    emi_enter(em, &activity, ACTIVITY_CALL);
    unlock(em);
    unload_all(em);
    emi_steps_close(em);
    free_manager(em);
    return status;
}
