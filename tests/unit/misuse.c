#include "tests/unit/mock.h"

#define REFUSED(call) EQUAL(call, EM_ERROR_ARGUMENT)

TEST(null_gives_a_status_or_nothing)
{
    em_profile *profile = NULL;
    em_snapshot *snapshot = NULL;
    em_error error;
    REFUSED(em_create(NULL, NULL, NULL, &error));
    CONTAINS(error.message, "needs em");
    REFUSED(em_config_load(NULL, NULL, NULL));
    REFUSED(em_config_write(NULL, NULL, NULL));
    REFUSED(em_start(NULL, NULL));
    REFUSED(em_stop(NULL, 0, NULL));
    REFUSED(em_tick(NULL, NULL, NULL));
    REFUSED(em_drain(NULL, 0, NULL));
    REFUSED(em_stat(NULL, NULL, NULL, NULL));
    REFUSED(em_loader_add(NULL, NULL, NULL, NULL));
    REFUSED(em_loader_unload(NULL, NULL, NULL));
    REFUSED(em_method_start(NULL, NULL, NULL, NULL));
    REFUSED(em_method_force(NULL, NULL, NULL, NULL));
    REFUSED(em_method_invalidate(NULL, NULL, 0, NULL, NULL));
    REFUSED(em_method_explain(NULL, NULL, NULL, NULL));
    REFUSED(em_step_register(NULL, NULL, NULL, NULL));
    REFUSED(em_job_counts(NULL, NULL, 0, NULL, 0, NULL, NULL, NULL));
    REFUSED(em_job_values(NULL, NULL, 0, NULL, NULL));
    REFUSED(em_job_depend(NULL, NULL, NULL));
    REFUSED(em_graph_put(NULL, NULL, NULL));
    REFUSED(em_collector_describe(NULL, NULL, NULL));
    REFUSED(em_collector_set_counting(NULL, EM_COUNTING_DISABLED, NULL));
    REFUSED(em_collector_reset(NULL, NULL));
    REFUSED(em_profile_create(NULL, NULL, NULL, &profile, NULL));
    REFUSED(em_profile_reached(NULL, 0, NULL));
    REFUSED(em_profile_describe(NULL, NULL, NULL));

    REFUSED(em_profile_dump(NULL, stdout, NULL));
    REFUSED(em_profile_attach(NULL, NULL, NULL, NULL));
    REFUSED(em_value_read(NULL, 0, NULL, NULL));
    REFUSED(em_trace_add(NULL, 0, 0, 0, NULL, NULL));
    REFUSED(em_trace_set_entries(NULL, NULL, NULL, NULL));
    REFUSED(em_code_add(NULL, NULL, NULL));
    REFUSED(em_code_remove(NULL, NULL, NULL));
    REFUSED(em_snapshot_take(NULL, 0, &snapshot, NULL));
    REFUSED(em_snapshot_create(NULL, NULL, NULL));
    REFUSED(em_snapshot_read(NULL, NULL, &snapshot, NULL));
    REFUSED(em_snapshot_write(NULL, NULL, NULL));
    REFUSED(em_snapshot_merge(NULL, NULL, 1, NULL));
    REFUSED(em_report(NULL, EM_REPORT_TOP, NULL, NULL, NULL));
    OK(em_destroy(NULL, NULL));
    em_value_record(NULL, 0);
    em_job_phase(NULL, NULL);
    em_job_inline(NULL, EM_INLINE_CALL);
    em_job_inline_callee(NULL, NULL, 0, 0, NULL);
    CHECK(!em_get_config(NULL) && !em_config_property(NULL, NULL) && !em_config_warning(NULL, 0));
    CHECK(!em_collector_find(NULL, NULL) && !em_collector_is_counting(NULL) &&
          !em_profile_find(NULL, NULL));
    CHECK(!em_profile_entries(NULL) && !em_profile_counter(NULL, 0) &&
          !em_value_site_find(NULL, 0));
    CHECK(!em_trace_counter(NULL) && !em_trace_entry(NULL) && !em_code_find(NULL, NULL, NULL));
    CHECK(!em_job_collector(NULL, EM_COLLECTOR_EDGE) && em_job_cancelled(NULL));
    CHECK(!em_snapshot_method(NULL, 0) && !em_snapshot_event(NULL, 0) &&
          !em_snapshot_find(NULL, NULL, 0));
}

TEST(the_wrong_kind_handle_size_or_moment_gives_a_status)
{
    mock_open(EVERY_KIND);
    struct mock_method *method = mock_start(0, 0);
    em_profile *edges = method->profiles[0][EM_COLLECTOR_EDGE];
    em_profile *values = method->profiles[0][EM_COLLECTOR_VALUE];
    em_trace *trace = NULL;
    uint64_t number = 0;
    REFUSED(em_profile_reached(values, 0, NULL));
    REFUSED(em_profile_attach(edges, "", "", NULL));
    REFUSED(em_trace_add(edges, 0, 0, 0, &trace, NULL));
    REFUSED(em_value_read(edges, 0, &(em_values){0}, NULL));
    REFUSED(em_method_explain(vm.em, method, &(em_explanation){0}, NULL));
    REFUSED(em_step_register(vm.em, "other", &(em_step){.size = sizeof(em_step)}, NULL));
    REFUSED(em_method_invalidate(vm.em, method, 200, NULL, NULL));
    REFUSED(em_code_add(vm.em, &(em_code){method, method, SIZE_MAX, NULL}, NULL));
    REFUSED(em_collector_set_counting(em_collector_find(vm.em, "T"), (em_counting)9, NULL));
    CHECK(!em_profile_entries(values) && !em_value_site_find(edges, 0));
    EQUAL(em_stat(vm.em, "nothing", &number, NULL), EM_ERROR_NOT_FOUND);
    EQUAL(em_method_force(vm.em, &number, NULL, NULL), EM_ERROR_NOT_FOUND);
    EQUAL(em_method_start(vm.em, &number, &number, NULL), EM_ERROR_NOT_FOUND);
    EQUAL(em_loader_add(vm.em, &vm.loaders[0], NULL, NULL), EM_ERROR_EXISTS);
    OK(em_stop(vm.em, 0, NULL));
    EQUAL(em_start(vm.em, NULL), EM_ERROR_STATE);
    EQUAL(em_method_force(vm.em, method, NULL, NULL), EM_ERROR_STATE);
    mock_close();
}

TEST(a_struct_from_a_later_release_works)
{
    struct {
        em_profile_info known;
        uint64_t added;
    } later = {{.size = sizeof later}, 5};
    mock_open(TWO_STEPS);
    OK(em_profile_describe(mock_start(0, 0)->profiles[0][EM_COLLECTOR_EDGE], &later.known, NULL));
    CHECK(later.known.checksum == CHECKSUM && later.known.size == sizeof later && later.added == 0);
    mock_close();
}

static void depend_in_install(const em_job *job)
{
    if (job->level == 1)
        EQUAL(em_job_depend((em_job *)job, &vm.loaders[1], NULL), EM_ERROR_STATE);
}

TEST(a_dependency_from_install_is_refused)
{
    mock_open(TWO_STEPS);
    vm.on_install = depend_in_install;
    mock_run(mock_start(0, 0), 100, 0);
    mock_settle();
    OK(em_loader_unload(vm.em, &vm.loaders[1], NULL));
    mock_close();
}

static void revert_and_recompile(void *context, em_method method, uint32_t level)
{
    (void)context;
    ((struct mock_method *)method)->level = level;
    em_method_force(vm.em, method, NULL, NULL);
    EQUAL(em_drain(vm.em, EM_FOREVER, NULL), EM_ERROR_STATE);
}

TEST(a_drain_from_revert_is_refused)
{
    mock_reset();
    vm.host.revert = revert_and_recompile;
    OK(mock_create(TWO_STEPS, NULL));
    mock_run(mock_start(0, 0), 100, 0);
    mock_settle();
    OK(em_method_invalidate(vm.em, &vm.methods[0], 1, "guard", NULL));
    mock_close();
}

static void phase_in_install(const em_job *job)
{
    em_job_phase((em_job *)job, "link");
}

TEST(a_phase_from_install_is_ignored)
{
    mock_open(TWO_STEPS);
    vm.on_install = phase_in_install;
    mock_start(0, 0);
    SAME_TEXT(story(), "");
    mock_close();
}
