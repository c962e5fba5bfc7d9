/* The EM's own saving: from run to run, and while other threads stop it or unload. */
#include "tests/unit/mock.h"

#include <pthread.h>
#include <unistd.h>

static char path[256];

static void create_saving(const char *more)
{
    char config[2048];
    snprintf(config, sizeof config, "%sem.profile.out=%s\n" TWO_STEPS, more, path);
    OK(mock_create(config, NULL));
}

/* `in` is the same file as `path`. */
static void open_next_run(const char *in)
{
    char setting[512];
    snprintf(setting, sizeof setting, "em.profile.in=%s\n", in);
    mock_reset();
    create_saving(setting);
}

static void choose_path(const char *name)
{
    snprintf(path, sizeof path, "%s", temporary(name));
}

/* Of the saved records called m0; UINT64_MAX if there is no such one. */
static uint64_t saved_calls(size_t which)
{
    em_snapshot *saved = NULL;
    OK(em_snapshot_read(path, NULL, &saved, NULL));
    const em_method_record *record = em_snapshot_find(saved, "demo/Mock.m0(I)I", which);
    const uint64_t calls = record ? record->calls : UINT64_MAX;
    em_snapshot_free(saved);
    return calls;
}

TEST(the_counts_of_many_cold_runs_do_not_add_up_to_a_hot_one)
{
    choose_path("cold.emprof");
    for (int run = 0; run < 12; run++) {
        open_next_run(path);
        mock_run(mock_start(0, 0), 40, 0);
        mock_settle();
        EQUAL(vm.methods[0].level, 0);
        mock_close();
    }
}

TEST(namesakes_that_a_run_never_starts_are_both_carried_over)
{
    choose_path("namesakes.emprof");
    open_next_run(path);
    mock_run(mock_start(0, 0), 5, 0);
    struct mock_method *other = &vm.methods[1];
    *other = (struct mock_method){"m0", &vm.loaders[1], CHECKSUM + 1};
    OK(em_method_start(vm.em, other->loader, other, NULL));
    mock_run(other, 7, 0);
    mock_close();
    open_next_run(path);
    mock_close();
    EQUAL(saved_calls(0) * saved_calls(1), 35);
}

TEST(counts_are_carried_over_however_the_file_s_name_is_spelled)
{
    choose_path("spelled.emprof");
    for (int run = 0; run < 2; run++) {
        open_next_run(temporary("./spelled.emprof"));
        struct mock_method *method = mock_start(0, 0);
        mock_settle();
        EQUAL(method->level, run);
        mock_run(method, 200, 0);
        mock_settle();
        mock_close();
    }
    EQUAL(saved_calls(0), 200);
}

static atomic_bool is_held, may_go_on;

/* Holds up the first snapshot, after it has read its counts. */
static void hold_once(void *context, em_snapshot *snapshot)
{
    (void)context, (void)snapshot;
    if (!atomic_exchange(&is_held, true))
        AWAIT(may_go_on);
}

static void open_holding(const char *name, const char *more)
{
    choose_path(name);
    is_held = may_go_on = false;
    mock_reset();
    vm.host.now = NULL;
    vm.host.annotate = hold_once;
    create_saving(more);
}

TEST(a_periodic_save_that_outlives_the_stop_leaves_the_final_profile)
{
    open_holding("late.emprof", "em.profile.interval=1ms\n");
    mock_run(mock_start(0, 0), 3, 0);
    OK(em_start(vm.em, NULL));
    AWAIT(is_held);
    mock_run(&vm.methods[0], 4, 0);
    EQUAL(em_stop(vm.em, MS, NULL), EM_ERROR_TIMEOUT);
    may_go_on = true;
    mock_close();
    EQUAL(saved_calls(0), 7);
}

static void *stop(void *unused)
{
    em_stop(vm.em, EM_FOREVER, NULL);
    return unused;
}

TEST(a_second_stop_is_not_ok_until_the_first_has_saved)
{
    pthread_t first;
    open_holding("twice.emprof", "");
    pthread_create(&first, NULL, stop, NULL);
    AWAIT(is_held);
    const em_status early = em_stop(vm.em, MS, NULL);
    may_go_on = true;
    OK(em_stop(vm.em, EM_FOREVER, NULL));
    EQUAL(access(path, F_OK), 0);
    pthread_join(first, NULL);
    EQUAL(early, EM_ERROR_TIMEOUT);
    mock_close();
}

static _Thread_local int allocations_until_held;
static void *(*plain_allocate)(void *context, size_t bytes);

static void *allocate_slowly(void *context, size_t bytes)
{
    if (allocations_until_held > 0 && --allocations_until_held == 0)
        hold_once(NULL, NULL);
    return plain_allocate(context, bytes);
}

/* A snapshot's first allocation is itself, and its second is in the merge of the kept counts. */
static void *take_snapshot(void *snapshot)
{
    allocations_until_held = 2;
    em_snapshot_take(vm.em, 0, snapshot, NULL);
    return NULL;
}

TEST(an_unload_does_not_wait_for_a_snapshot_that_is_merging_the_kept_counts)
{
    choose_path("kept.emprof");
    is_held = may_go_on = false;
    mock_reset();
    plain_allocate = vm.allocator.allocate;
    vm.allocator.allocate = allocate_slowly;
    create_saving("em.profile.keepUnloaded=10\n");
    mock_run(mock_start(1, 1), 5, 0);
    OK(em_loader_unload(vm.em, &vm.loaders[1], NULL));
    mock_run(mock_start(0, 2), 7, 0);
    pthread_t taker;
    em_snapshot *snapshot = NULL;
    pthread_create(&taker, NULL, take_snapshot, &snapshot);
    AWAIT(is_held);
    OK(em_loader_unload(vm.em, &vm.loaders[2], NULL));
    may_go_on = true;
    pthread_join(taker, NULL);
    EQUAL(record_of(snapshot, &vm.methods[0])->calls, 7);
    em_snapshot_free(snapshot);
    mock_close();
    EQUAL(saved_calls(0), 7);
}
