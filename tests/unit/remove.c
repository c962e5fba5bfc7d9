/* Removing one method, and starting it again. */
#include "tests/unit/mock.h"

#include <pthread.h>
#include <unistd.h>

TEST(a_removed_method_loses_its_work_and_can_be_profiled_with_new_keys)
{
    mock_open(TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    mock_start(1, 0);
    em_collector *edges = em_collector_find(vm.em, "P");
    em_profile *old = em_profile_find(edges, method);
    mock_run(method, 100, 0);
    mock_tick();
    OK(em_method_remove(vm.em, method, 0, NULL));
    EQUAL(em_method_remove(vm.em, method, 0, NULL), EM_ERROR_NOT_FOUND);
    CHECK(!em_profile_find(edges, method) && !em_snapshot_method(snapshot_now(), 1));
    CHECK(stat_of("queue_length") == 0 && stat_of("profiles_live") == 1);
    EQUAL(stat_of("methods_not_kept"), 1);

    vm.plants_nothing = true;
    mock_start(0, 1);
    const em_profile_spec spec = {sizeof spec, NULL, NULL, 9, CHECKSUM + 1};
    em_profile *fresh = NULL;
    OK(em_profile_create(edges, method, &spec, &fresh, NULL));
    /* A frame in the old code goes on counting, to no effect. */
    *em_profile_entries(old) += 1000;
    OK(em_profile_reached(old, EM_NO_KEY, NULL));
    mock_settle();
    EQUAL(method->level, 0);

    /* The old loader's end does not take the handle from the new one. */
    OK(em_loader_unload(vm.em, &vm.loaders[0], NULL));
    CHECK(stat_of("profiles_live") == 1 && stat_of("methods_not_kept") == 2);
    *em_profile_counter(fresh, 8) += 1000;
    mock_settle();
    EQUAL(method->level, 1);
    mock_close();
}

TEST(its_counts_are_kept_once_like_those_of_an_unloaded_method)
{
    mock_open(TWO_STEPS "em.profile.keepUnloaded=10\n");
    struct mock_method *method = mock_start(0, 0);
    mock_run(method, 7, 0);
    OK(em_method_remove(vm.em, method, 0, NULL));
    CHECK(record_of(snapshot_now(), method)->unloaded);
    mock_run(mock_start(0, 0), 5, 0);
    EQUAL(record_of(snapshot_now(), method)->calls, 12);
    OK(em_loader_unload(vm.em, &vm.loaders[0], NULL));
    EQUAL(record_of(snapshot_now(), method)->calls, 12);
    EQUAL(stat_of("methods_not_kept"), 0);
    mock_close();
}

static _Atomic em_status within;
static atomic_bool may_end;

static em_status compile_slowly(em_job *job, em_error *error)
{
    (void)error;
    within = em_method_remove(vm.em, job->method, EM_FOREVER, NULL);
    AWAIT(may_end);
    return EM_OK;
}

TEST(a_removal_waits_for_a_compile_or_changes_nothing)
{
    mock_open(TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    vm.on_compile = compile_slowly;
    within = EM_OK;
    may_end = false;
    OK(em_start(vm.em, NULL));
    OK(em_method_force(vm.em, method, NULL, NULL));
    AWAIT(within != EM_OK);
    EQUAL(within, EM_ERROR_STATE);
    EQUAL(em_method_remove(vm.em, method, MS, NULL), EM_ERROR_TIMEOUT);
    EQUAL(state_of(method), EM_STATE_COMPILING);
    may_end = true;
    OK(em_method_remove(vm.em, method, EM_FOREVER, NULL));
    EQUAL(method->installs, 2);
    mock_close();
}

static atomic_bool is_removed;
static _Atomic uint32_t late_calls;

static void note_call(struct mock_method *method)
{
    (void)method;
    late_calls += is_removed;
}

static void *take_snapshots(void *unused)
{
    for (em_snapshot *snapshot = NULL; !may_end; em_snapshot_free(snapshot)) {
        em_snapshot_take(vm.em, 0, &snapshot, NULL);
        usleep(100);
    }
    return unused;
}

TEST(no_callback_names_a_removed_method_and_no_count_is_lost_among_threads)
{
    mock_open(TWO_STEPS "em.profile.keepUnloaded=10\nem.events=10\n");
    vm.on_describe = note_call;
    may_end = false;
    late_calls = 0;
    OK(em_start(vm.em, NULL));
    pthread_t reader;
    struct mock_method *method = mock_start(0, 0);
    EQUAL(pthread_create(&reader, NULL, take_snapshots, NULL), 0);
    for (uint32_t i = 0; i < 300; i++) {
        mock_run_at(method, 0, 3, 0);
        OK(em_method_force(vm.em, method, NULL, NULL));
        usleep(i % 100);
        OK(em_method_remove(vm.em, method, EM_FOREVER, NULL));
        is_removed = true;
        usleep(100);
        is_removed = false;
        OK(em_method_start(vm.em, &vm.loaders[0], method, NULL));
    }
    may_end = true;
    pthread_join(reader, NULL);
    CHECK(late_calls == 0 && record_of(snapshot_now(), method)->calls == 900);
    mock_close();
}

TEST(a_report_says_that_counts_were_left_out_and_how_to_keep_them)
{
    mock_open(TWO_STEPS);
    mock_start(0, 0);
    mock_start(1, 1);
    CHECK(!strstr(report_text(snapshot_now(), EM_REPORT_TOP, NULL), "left out"));
    OK(em_method_remove(vm.em, &vm.methods[0], 0, NULL));
    OK(em_loader_unload(vm.em, &vm.loaders[1], NULL));
    CONTAINS(report_text(snapshot_now(), EM_REPORT_TOP, NULL),
             "the counts of 2 of the methods are left out; em.profile.keepUnloaded keeps them");
    mock_close();
}
