#include "tests/unit/mock.h"

static const char *const collectors[] = {"P", "EB", "V", "B", "T"};

static void unload(size_t loader)
{
    OK(em_loader_unload(vm.em, &vm.loaders[loader], NULL));
}

static void load_again(size_t loader)
{
    CHECK(vm.loaders[loader].is_released);
    vm.loaders[loader].is_released = false;
    OK(em_loader_add(vm.em, &vm.loaders[loader], NULL, NULL));
}

TEST(new_hot_value_and_sync_profiles_all_go_and_others_stay)
{
    mock_open(EVERY_KIND);
    mock_run(mock_start(0, 1), 100, 0);
    mock_settle();
    mock_start(1, 1);
    mock_start(2, 2);
    unload(1);
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        const em_collector *collector = em_collector_find(vm.em, collectors[i]);
        CHECK(!em_profile_find(collector, &vm.methods[0]) &&
              !em_profile_find(collector, &vm.methods[1]));
        CHECK(em_profile_find(collector, &vm.methods[2]));
    }
    CHECK(stat_of("profiles_purged") == 10 && stat_of("profiles_live") == 5);
    EQUAL(vm.loaders[1].releases, 1);
    const em_event *event = em_snapshot_event(snapshot_now(), 3);
    CHECK(event->kind == EM_EVENT_PURGED && event->profiles == 10);
    SAME_TEXT(event->detail, "loader1");
    mock_close();
    CHECK(vm.loaders[1].releases == 1 && vm.loaders[2].releases == 1 && vm.closes == 1);
}

TEST(a_reused_handle_gets_its_own_profile_at_zero)
{
    mock_open(TWO_STEPS);
    mock_start(1, 0);
    mock_run(mock_start(0, 1), 99, 999);
    unload(1);
    struct mock_method *method = mock_start(0, 2);
    mock_settle();
    SAME_TEXT(why(method), "cold: 0 of 100 entries, below the threshold");
    EQUAL(em_loader_unload(vm.em, &vm.loaders[1], NULL), EM_ERROR_NOT_FOUND);
    CHECK(em_profile_find(em_collector_find(vm.em, "P"), method) && vm.loaders[1].releases == 1);
    mock_close();
}

TEST(two_unloads_between_scans_drop_hot_and_queued_work)
{
    mock_open(TWO_STEPS);
    mock_run(mock_start(0, 1), 100, 0);
    mock_tick();
    mock_run(mock_start(1, 2), 100, 0);
    unload(1);
    unload(2);
    mock_settle();
    SAME_TEXT(story(), "promoted queued dropped purged purged");
    EQUAL(vm.compiled_count, 0);
    mock_close();
}

static void unload_own(struct mock_method *method)
{
    if (em_loader_unload(vm.em, method->loader, NULL) == EM_OK)
        CHECK(!em_profile_find(em_collector_find(vm.em, "P"), method));
    EQUAL(method->loader->releases, 0);
}

static em_status unload_in_compile(em_job *job, em_error *error)
{
    (void)error;
    unload_own(job->method);
    CHECK(em_job_cancelled(job));
    return EM_OK;
}

static void unload_in_install(const em_job *job)
{
    unload_own(job->method);
}

TEST(an_unload_during_a_scan_compile_or_install_defers_the_release)
{
    for (int moment = 0; moment < 3; moment++) {
        mock_open(TWO_STEPS);
        mock_run(mock_start(0, 1), 200, 0);
        mock_run(mock_start(1, 1), 100, 0);
        vm.on_hot = moment == 0 ? unload_own : NULL;
        vm.on_compile = moment == 1 ? unload_in_compile : NULL;
        vm.on_install = moment == 2 ? unload_in_install : NULL;
        mock_settle();
        EQUAL(vm.loaders[1].releases, 1);
        EQUAL(vm.compiled_count, moment > 0);
        EQUAL(vm.methods[0].discards, moment == 1);
        EQUAL(vm.methods[0].level, moment == 2);
        mock_close();
    }
}

TEST(an_unload_during_a_first_run_or_a_snapshot_defers_the_release)
{
    mock_open(TWO_STEPS);
    mock_start(1, 2);
    mock_start(2, 2);
    vm.on_compile = unload_in_compile;
    EQUAL(mock_try_start(0, 1, NULL), EM_ERROR_STALE);
    CHECK(vm.methods[0].installs == 0 && vm.loaders[1].releases == 1);
    vm.on_describe = unload_own;
    CHECK(record_of(snapshot_now(), &vm.methods[1])->unloaded);
    EQUAL(vm.loaders[2].releases, 1);
    mock_close();
}

TEST(bytes_return_to_the_baseline)
{
    mock_open(EVERY_KIND "em.events=0\n");
    const uint64_t baseline = stat_of("bytes_live") - (sizeof "loader1" - 1);
    int64_t allocated = 0;
    for (int round = 0; round < 200; round++) {
        for (size_t i = 0; i < 50; i++) {
            struct mock_method *method = mock_start(i, 1);
            em_trace *trace = NULL;
            OK(em_trace_add(method->profiles[0][EM_COLLECTOR_TRACE], 0, 21, 10, &trace, NULL));
            OK(em_code_add(vm.em, &(em_code){method, method, 8, NULL}, NULL));
            mock_run(method, 100, 0);
        }
        mock_settle();
        OK(em_method_invalidate(vm.em, &vm.methods[0], 1, "wrong", NULL));
        unload(1);
        load_again(1);
        EQUAL(stat_of("bytes_live"), baseline);
        allocated = round == 0 ? vm.bytes : allocated;
        EQUAL(vm.bytes, allocated);
    }
    mock_close();
}

static em_status depend_on_two(em_job *job, em_error *error)
{
    const em_status status = em_job_depend(job, &vm.loaders[2], error);
    if (job->method == &vm.methods[1] && job->level == 1)
        unload(2);
    return job->level == 0 && status == EM_ERROR_STATE ? EM_OK : status;
}

static void check_reverted(struct mock_loader *loader)
{
    CHECK(loader != &vm.loaders[2] || vm.methods[0].level == 0);
}

TEST(code_never_outlives_a_loader_that_it_depends_on)
{
    mock_open(TWO_STEPS);
    vm.on_compile = depend_on_two;
    vm.on_release = check_reverted;
    mock_run(mock_start(0, 1), 100, 0);
    mock_settle();
    EQUAL(vm.methods[0].level, 1);
    mock_run(mock_start(1, 1), 100, 0);
    mock_settle();
    CHECK(vm.methods[0].reverts == 1 && vm.methods[1].discards == 1 && vm.methods[1].level == 0);
    EQUAL(vm.loaders[2].releases, 1);
    mock_close();
}

TEST(counts_of_unloaded_methods_are_kept_by_name_up_to_the_limit)
{
    mock_open(TWO_STEPS "em.profile.keepUnloaded=1\n");
    for (size_t loader = 1; loader <= 3; loader++) {
        mock_run(mock_start(0, loader), 2, 20);
        unload(loader);
    }
    mock_start(1, 4);
    unload(4);
    const em_method_record *record = record_of(snapshot_now(), &vm.methods[0]);
    CHECK(record->unloaded && record->copies == 3 && record->calls == 6 &&
          record->opcodes == 6 * 99);
    EQUAL(stat_of("methods_not_kept"), 1);
    mock_run(mock_start(0, 5), 1, 10);
    record = record_of(snapshot_now(), &vm.methods[0]);
    CHECK(!record->unloaded && record->calls == 7);
    mock_close();
}

TEST(past_the_limit_of_methods_comes_a_refusal)
{
    mock_open(TWO_STEPS "em.maxMethods=1\n");
    mock_start(0, 1);
    EQUAL(mock_try_start(1, 2, NULL), EM_ERROR_LIMIT);
    unload(1);
    mock_start(1, 2);
    mock_close();
}

static em_status depend_on_newest(em_job *job, em_error *error)
{
    (void)error;
    return job->level ? em_job_depend(job, &vm.loaders[1 + vm.methods[0].reverts], NULL) : EM_OK;
}

TEST(redeploys_do_not_make_a_shared_method_give_up)
{
    mock_open(TWO_STEPS);
    vm.on_compile = depend_on_newest;
    struct mock_method *method = mock_start(0, 0);
    for (int i = 1; i <= 8; i++) {
        mock_run(method, 1000000, 0);
        mock_settle();
        OK(em_loader_unload(vm.em, &vm.loaders[i], NULL));
    }
    mock_run(method, 1000000, 0);
    mock_settle();
    EQUAL(method->level, 1);
    mock_close();
}
