#include "tests/unit/mock.h"

#include <pthread.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_bool may_go_on;
static _Atomic uint32_t blocked;

static em_status block(em_job *job, em_error *error)
{
    (void)error;
    if (job->level > 0) {
        blocked++;
        AWAIT(may_go_on);
    }
    return EM_OK;
}

static void start_blocking(const char *config)
{
    mock_reset();
    vm.host.now = NULL;
    vm.on_compile = block;
    may_go_on = false;
    blocked = 0;
    OK(mock_create(config, NULL));
    OK(em_start(vm.em, NULL));
}

TEST(blocked_compilers_stop_neither_scans_nor_unloads)
{
    start_blocking(TWO_STEPS "em.compilerThreads=2\n");
    for (size_t i = 0; i < 2; i++)
        mock_run(mock_start(i, 1), 100, 0);
    AWAIT(blocked == 2);
    mock_run(mock_start(2, 2), 100, 0);
    AWAIT(state_of(&vm.methods[2]) == EM_STATE_QUEUED);
    OK(em_loader_unload(vm.em, &vm.loaders[1], NULL));
    EQUAL(vm.loaders[1].releases, 0);
    EQUAL(em_drain(vm.em, MS, NULL), EM_ERROR_TIMEOUT);
    may_go_on = true;
    OK(em_drain(vm.em, EM_FOREVER, NULL));
    AWAIT(vm.loaders[1].releases == 1);
    CHECK(vm.methods[0].discards == 1 && vm.methods[1].discards == 1 && vm.methods[2].level == 1);
    EQUAL(em_start(vm.em, NULL), EM_ERROR_STATE);
    mock_close();
    EQUAL(vm.threads_started, 3);
}

TEST(stop_takes_a_deadline_names_what_still_runs_and_saves_all_the_same)
{
    char config[1024];
    em_error error;
    snprintf(config, sizeof config, TWO_STEPS "em.profile.out=%s\n", temporary("stopped.emprof"));
    start_blocking(config);
    mock_run(mock_start(0, 1), 100, 0);
    AWAIT(blocked == 1);
    EQUAL(em_stop(vm.em, MS, &error), EM_ERROR_TIMEOUT);
    SAME_TEXT(error.message, "OPT is still compiling demo/Mock.m0(I)I");
    CONTAINS(read_text(temporary("stopped.emprof")), "being compiled by OPT");
    may_go_on = true;
    OK(em_stop(vm.em, EM_FOREVER, NULL));
    CHECK(vm.methods[0].level == 0 && vm.methods[0].discards == 1 && vm.threads_ended == 2);
    mock_start(1, 1);
    mock_close();
}

static em_status call_back_in(em_job *job, em_error *error)
{
    if (job->level == 0)
        return EM_OK;
    EQUAL(em_drain(vm.em, EM_FOREVER, NULL), EM_ERROR_STATE);
    EQUAL(em_destroy(vm.em, NULL), EM_ERROR_STATE);
    EQUAL(record_of(snapshot_now(), job->method)->state, EM_STATE_COMPILING);
    mock_start(1, 2);
    mock_tick();
    return em_stop(vm.em, EM_FOREVER, error);
}

TEST(a_callback_may_call_back_in)
{
    mock_open(TWO_STEPS);
    vm.on_compile = call_back_in;
    mock_run(mock_start(0, 1), 100, 0);
    mock_settle();
    CHECK(vm.methods[0].discards == 1 && vm.methods[1].installs == 1);
    mock_close();
}

TEST(a_thousand_lives_leave_nothing_behind)
{
    mock_reset();
    for (int i = 0; i < 1000; i++) {
        for (size_t loader = 0; loader < MOCK_LOADERS; loader++)
            vm.loaders[loader].is_released = false;
        OK(mock_create(TWO_STEPS, NULL));
        mock_run(mock_start(0, 0), 100, 0);
        OK(em_start(vm.em, NULL));
        mock_close();
    }
    EQUAL(vm.threads_ended, 2000);
}

TEST(two_ems_with_the_same_handles_do_not_meet)
{
    mock_open(TWO_STEPS);
    em_manager *first = vm.em;
    const em_profile *profile = mock_start(0, 0)->profiles[0][EM_COLLECTOR_EDGE];
    OK(mock_create(TWO_STEPS, NULL));
    mock_run(mock_start(0, 0), 100, 0);
    mock_settle();
    EQUAL(stat_of("recompiled"), 1);
    OK(em_destroy(vm.em, NULL));
    vm.em = first;
    vm.loaders[0].is_released = false;
    mock_settle();
    CHECK(stat_of("promoted") == 0 &&
          em_profile_find(em_collector_find(first, "P"), &vm.methods[0]) == profile);
    mock_close();
}

TEST(an_em_with_no_threads_goes_on_in_a_forked_child)
{
    mock_open(TWO_STEPS);
    mock_run(mock_start(0, 0), 100, 0);
    const pid_t child = fork();
    if (child == 0) {
        em_tick(vm.em, NULL, NULL);
        em_drain(vm.em, EM_FOREVER, NULL);
        _exit((int)vm.methods[0].level + 40);
    }
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 41);
    EQUAL(vm.methods[0].level, 0);
    mock_close();
}

TEST(a_repeated_stop_saves_or_fails_again)
{
    char config[1024], folder[256], file[300];
    snprintf(folder, sizeof folder, "%s", temporary("later"));
    snprintf(file, sizeof file, "%s/p", folder);
    snprintf(config, sizeof config, TWO_STEPS "em.profile.out=%s\n", file);
    mock_open(config);
    EQUAL(em_stop(vm.em, EM_FOREVER, NULL), EM_ERROR_SYSTEM);
    mkdir(folder, 0700);
    OK(em_stop(vm.em, EM_FOREVER, NULL));
    EQUAL(access(file, F_OK), 0);
    mock_close();
}

TEST(a_counting_window_closes_while_every_compiler_thread_is_busy)
{
    start_blocking("P.counting=PERIODIC\nP.window=1ms\nP.interval=2ms\n" TWO_STEPS);
    OK(em_method_force(vm.em, mock_start(0, 0), NULL, NULL));
    AWAIT(blocked == 1);
    const uint32_t changes = vm.unchains;
    AWAIT(vm.unchains >= changes + 4);
    EQUAL(vm.methods[0].level, 0);
    may_go_on = true;
    mock_close();
}

static em_status unload_two_dependencies(em_job *job, em_error *error)
{
    for (size_t i = 1; job->level > 0 && i <= 2; i++) {
        OK(em_job_depend(job, &vm.loaders[i], error));
        OK(em_loader_unload(vm.em, &vm.loaders[i], error));
    }
    return EM_OK;
}

static void *start_another(void *unused)
{
    mock_try_start(1, 0, NULL);
    return unused;
}

static void let_a_bystander_in(struct mock_loader *loader)
{
    pthread_t bystander;
    (void)loader;
    vm.on_release = NULL;
    pthread_create(&bystander, NULL, start_another, NULL);
    pthread_join(bystander, NULL);
    EQUAL(vm.loaders[1].releases + vm.loaders[2].releases, 1);
}

TEST(a_late_release_comes_on_the_thread_that_used_the_loader)
{
    mock_open(TWO_STEPS);
    vm.on_compile = unload_two_dependencies;
    vm.on_release = let_a_bystander_in;
    OK(em_method_force(vm.em, mock_start(0, 0), NULL, NULL));
    mock_settle();
    CHECK(vm.methods[1].installs == 1 && vm.loaders[1].releases + vm.loaders[2].releases == 2);
    mock_close();
}
