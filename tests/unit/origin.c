/* A snapshot's processes, and when its counts are not called complete. */
#include "tests/unit/mock.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static em_counts counts_of(size_t index)
{
    return record_of(snapshot_now(), &vm.methods[index])->counts;
}

static void redeploy(void)
{
    mock_run(mock_start(0, 1), 20, 0);
    mock_run(mock_start(1, 1), 1, 0);
    OK(em_loader_unload(vm.em, &vm.loaders[1], NULL));
    mock_start(0, 2);
}

TEST(unloaded_counts_are_kept_wherever_there_is_an_output_and_past_the_bound_none_is_complete)
{
    mock_open("em.profile.out=/dev/null\n" TWO_STEPS);
    redeploy();
    CHECK(record_of(snapshot_now(), &vm.methods[0])->calls == 20 &&
          counts_of(0) == EM_COUNTS_COMPLETE);
    mock_close();
    mock_open("em.profile.out=/dev/null\nem.profile.keepUnloaded=1\n" TWO_STEPS);
    redeploy();
    EQUAL(counts_of(0), EM_COUNTS_SAMPLED);
    mock_close();
    mock_open(TWO_STEPS);
    redeploy();
    EQUAL(counts_of(0), EM_COUNTS_SAMPLED);
    mock_close();
}

TEST(plain_counts_of_threads_that_race_are_not_complete)
{
    for (int is_atomic = 0; is_atomic < 2; is_atomic++) {
        mock_open(is_atomic ? "P.counters=ATOMIC\n" TWO_STEPS : TWO_STEPS);
        mock_run(mock_start(0, 0), 5, 0);
        mock_start(1, 0);
        EQUAL(counts_of(0), EM_COUNTS_COMPLETE);
        vm.threads_race = true;
        EQUAL(counts_of(0), is_atomic ? EM_COUNTS_COMPLETE : EM_COUNTS_SAMPLED);
        EQUAL(counts_of(1), EM_COUNTS_COMPLETE);
        EQUAL(em_snapshot_note(snapshot_now(), 0) != NULL, !is_atomic);
        mock_close();
    }
}

static atomic_bool may_end;

static void *run_method(void *starts_one)
{
    if (starts_one)
        mock_start(1, 0);
    mock_run(&vm.methods[0], 1, 0);
    AWAIT(may_end);
    return NULL;
}

TEST(a_host_that_does_not_say_is_taken_to_race_once_a_second_thread_is_seen)
{
    for (int starts_one = 0; starts_one < 2; starts_one++) {
        pthread_t thread;
        mock_reset();
        vm.host.threads_race = NULL;
        OK(mock_create(TWO_STEPS, NULL));
        mock_start(0, 0);
        may_end = starts_one;
        pthread_create(&thread, NULL, run_method, starts_one ? &thread : NULL);
        if (!starts_one)
            mock_tick();
        may_end = true;
        pthread_join(thread, NULL);
        EQUAL(counts_of(0), EM_COUNTS_SAMPLED);
        mock_close();
    }
}

static em_status inline_one(em_job *job, em_error *error)
{
    (void)error;
    em_job_inline_callee(job, &vm.methods[1], 0, 0, NULL);
    em_job_inline_callee(job, &vm.methods[2], 0, 0, "too large");
    return EM_OK;
}

TEST(the_counts_of_an_inlined_callee_have_stopped)
{
    mock_open(TWO_STEPS);
    for (size_t i = 0; i < 3; i++)
        mock_run(mock_start(i, 0), i == 0 ? 100 : 5, 0);
    vm.on_compile = inline_one;
    mock_settle();
    CHECK(counts_of(1) == EM_COUNTS_STOPPED && counts_of(2) == EM_COUNTS_COMPLETE);
    mock_close();
}

TEST(a_method_that_one_run_did_not_count_is_not_complete_in_the_sum)
{
    em_snapshot *sum = NULL;
    mock_open("main.filter=-demo/\n" TWO_STEPS);
    EQUAL(mock_try_start(0, 0, NULL), EM_ERROR_UNSUPPORTED);
    OK(em_snapshot_create(NULL, &sum, NULL));
    OK(em_snapshot_merge(sum, snapshot_now(), 1, NULL));
    mock_close();
    mock_open(TWO_STEPS);
    mock_run(mock_start(0, 0), 5, 0);
    OK(em_snapshot_merge(sum, snapshot_now(), 1, NULL));
    EQUAL(record_of(sum, &vm.methods[0])->counts, EM_COUNTS_SAMPLED);
    mock_close();
    em_snapshot_free(sum);
}

TEST(a_sum_keeps_1024_processes_and_those_that_failed_the_longest)
{
    em_snapshot *sum = NULL;
    OK(em_snapshot_create(NULL, &sum, NULL));
    for (uint32_t i = 0; i < 1030; i++) {
        mock_open(TWO_STEPS);
        OK(em_report_exit(vm.em, true, i == 0 ? 9 : 0, NULL));
        OK(em_snapshot_merge(sum, snapshot_now(), 1, NULL));
        mock_close();
    }
    CHECK(em_snapshot_process(sum, 1023) && !em_snapshot_process(sum, 1024));
    EQUAL(em_snapshot_process(sum, 0)->exit_status, 9);
    OK(em_snapshot_write(sum, temporary("many.emprof"), NULL));
    CONTAINS(read_text(temporary("many.emprof")), "\"processes_not_kept\":6");
    em_snapshot_free(sum);
}

TEST(snapshots_subtract_only_in_order_and_of_one_em)
{
    em_snapshot *taken[3] = {NULL};
    for (int i = 0; i < 3; i++) {
        if (i != 1)
            mock_open(TWO_STEPS);
        OK(em_snapshot_create(NULL, &taken[i], NULL));
        OK(em_snapshot_merge(taken[i], snapshot_now(), 1, NULL));
        if (i != 0)
            mock_close();
    }
    EQUAL(em_snapshot_subtract(taken[0], taken[1], NULL), EM_ERROR_STALE);
    EQUAL(em_snapshot_subtract(taken[2], taken[1], NULL), EM_ERROR_STALE);
    OK(em_snapshot_subtract(taken[1], taken[0], NULL));
    for (int i = 0; i < 3; i++)
        em_snapshot_free(taken[i]);
}

/* The parent counts 10 calls before two forks and 1 after, and each child 5. */
static const em_method_record *fork_twice(bool starts, em_snapshot **saved)
{
    char config[1024];
    const char *path = temporary(starts ? "forked.emprof" : "threadless.emprof");
    snprintf(config, sizeof config, "em.profile.out=%s\n" TWO_STEPS, path);
    mock_open(config);
    mock_run(mock_start(0, 0), 10, 0);
    OK(em_save(vm.em, NULL));
    for (int i = 0; i < 2; i++) {
        int status = 0;
        if (fork() == 0) {
            const em_status started = starts ? em_start(vm.em, NULL) : EM_OK;
            mock_run(&vm.methods[0], 5, 0);
            _exit(started != EM_OK || em_destroy(vm.em, NULL) != EM_OK);
        }
        CHECK(wait(&status) > 0 && status == 0);
    }
    mock_run(&vm.methods[0], 1, 0);
    mock_close();
    OK(em_snapshot_read(path, NULL, saved, NULL));
    CHECK(em_snapshot_process(*saved, 2));
    return em_snapshot_method(*saved, 0);
}

TEST(a_parent_and_its_forks_save_each_count_once_or_say_that_they_cannot)
{
    em_snapshot *saved = NULL;
    const em_method_record *record = fork_twice(true, &saved);
    CHECK(record->calls == 21 && record->counts == EM_COUNTS_COMPLETE);
    em_snapshot_free(saved);
    EQUAL(fork_twice(false, &saved)->counts, EM_COUNTS_SAMPLED);
    em_snapshot_free(saved);
}

TEST(a_parent_that_ends_without_saving_and_a_child_that_is_killed_are_both_noted)
{
    char config[1024];
    char path[256];
    snprintf(path, sizeof path, "%s", temporary("daemon.emprof"));
    snprintf(config, sizeof config, "em.profile.out=%s\n" TWO_STEPS, path);
    if (fork() == 0) {
        mock_open(config);
        mock_run(mock_start(0, 0), 10, 0);
        em_pause(vm.em, NULL);
        _exit(fork() == 0 ? em_start(vm.em, NULL) || em_pause(vm.em, NULL) : wait(NULL) < 0);
    }
    CHECK(wait(NULL) > 0);
    CONTAINS(read_text(path), "\"calls\":10");
    CONTAINS(read_text(path), "had not ended");
    CONTAINS(read_text(path), "saved no counts");
}
