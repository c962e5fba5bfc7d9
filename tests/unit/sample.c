#include "tests/unit/mock.h"

#include <signal.h>
#include <sys/time.h>

static uint64_t time_in(const em_method_record *record, const char *step)
{
    for (uint32_t i = 0; i < record->time_count; i++) {
        if (strcmp(record->times[i].name, step) == 0)
            return record->times[i].count;
    }
    return 0;
}

static bool has_figure(const em_snapshot *snapshot, const char *name)
{
    const em_named_count *stat = NULL;
    for (size_t i = 0; (stat = em_snapshot_stat(snapshot, i)) && strcmp(stat->name, name) != 0;)
        i++;
    return stat != NULL;
}

TEST(time_is_kept_by_method_and_step_and_goes_into_the_profile)
{
    mock_open(TWO_STEPS "em.sample.period=2ms\n");
    struct mock_method *method = mock_start(0, 0);
    mock_start(1, 0);
    EQUAL(em_sample_period(vm.em), 2 * MS);
    CHECK(!has_figure(snapshot_now(), "samples"));
    em_sample(vm.em, method, 0, 2 * MS);
    em_sample(vm.em, method, 1, 3 * MS);
    em_sample(vm.em, method, 0, 2 * MS);
    em_sample(vm.em, NULL, 0, 10 * MS);
    em_snapshot *read = NULL;
    const char *path = temporary("times.emprof");
    OK(em_snapshot_write(snapshot_now(), path, NULL));
    OK(em_snapshot_read(path, NULL, &read, NULL));
    OK(em_snapshot_merge(read, snapshot_now(), 2, NULL));
    EQUAL(time_in(record_of(read, method), "BASE"), 12 * MS);
    EQUAL(time_in(record_of(read, method), "OPT"), 9 * MS);
    EQUAL(record_of(read, &vm.methods[1])->time_count, 0);
    CHECK(has_figure(read, "samples") && stat_of("samples") == 4);
    CHECK(stat_of("sampled_ns") == 17 * MS && stat_of("sampled_outside_ns") == 10 * MS);
    em_snapshot_free(read);
    mock_close();
}

TEST(a_sample_that_cannot_be_kept_is_counted_as_lost)
{
    mock_open(TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    em_sample(vm.em, &vm.methods[1], 0, MS);
    em_sample(vm.em, method, 2, MS);
    EQUAL(stat_of("samples_lost"), 2);
    for (int i = 0; i < 5000; i++)
        em_sample(vm.em, method, 0, MS);
    CHECK(stat_of("samples") == 4096 && stat_of("samples_lost") == 2 + 904);
    mock_close();
}

TEST(time_goes_with_its_loader_and_not_to_a_reused_handle)
{
    mock_open(TWO_STEPS);
    em_sample(vm.em, mock_start(0, 1), 0, MS);
    OK(em_loader_unload(vm.em, &vm.loaders[1], NULL));
    struct mock_method *heir = mock_start(0, 0);
    EQUAL(record_of(snapshot_now(), heir)->time_count, 0);
    EQUAL(stat_of("samples"), 1);
    mock_close();
}

static _Atomic uint64_t signals;

static void on_signal(int number)
{
    (void)number;
    /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): that it is safe is under test. */
    em_sample(vm.em, &vm.methods[0], 0, MS);
    signals++;
}

TEST(a_signal_handler_may_sample_while_its_thread_is_inside_the_em)
{
    mock_open(TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    signals = 0;
    signal(SIGALRM, on_signal);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    while (signals < 500)
        mock_tick();
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    signal(SIGALRM, SIG_IGN);
    EQUAL(time_in(record_of(snapshot_now(), method), "BASE"), signals * MS);
    mock_close();
}

TEST(a_late_invalidation_of_old_code_leaves_newer_code_of_its_level)
{
    mock_open(TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    EQUAL(em_method_invalidate_code(vm.em, method, method->job.code_id, "", NULL), EM_ERROR_STATE);
    mock_run(method, 100, 0);
    mock_settle();
    const uint64_t old = method->job.code_id;
    OK(em_method_invalidate_code(vm.em, method, old, "a guard failed", NULL));
    EQUAL(method->level, 0);
    mock_run(method, 200, 0);
    mock_settle();
    const uint64_t newer = method->job.code_id;
    mock_run_at(method, 0, 0, 1000);
    mock_settle();
    CHECK(method->job.reason == EM_JOB_OSR && method->job.code_id != newer);
    OK(em_method_invalidate_code(vm.em, method, old, "an old frame's guard failed", NULL));
    CHECK(method->level == 1 && method->reverts == 1);
    OK(em_method_invalidate_code(vm.em, method, method->job.code_id, "a loop's guard", NULL));
    CHECK(method->level == 0 && method->reverts == 2);
    mock_close();
}
