/* Which file a save goes to, and when. */
#include "tests/unit/mock.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static char path[256];

static void open_saving(const char *more)
{
    char config[2048];
    snprintf(config, sizeof config, "%sem.profile.out=%s\n" TWO_STEPS, more, path);
    mock_open(config);
}

/* A run of so many calls that has finished. */
static void save_earlier(const char *name, uint64_t calls)
{
    snprintf(path, sizeof path, "%s", temporary(name));
    open_saving("");
    mock_run(mock_start(0, 0), calls, 0);
    mock_close();
}

/* 0 if there is no such file. */
static uint64_t calls_in(const char *suffix)
{
    char name[300];
    em_snapshot *saved = NULL;
    snprintf(name, sizeof name, "%s%s", path, suffix);
    if (access(name, F_OK) != 0)
        return 0;
    OK(em_snapshot_read(name, NULL, &saved, NULL));
    const uint64_t calls = em_snapshot_method(saved, 0)->calls;
    em_snapshot_free(saved);
    return calls;
}

static void pass(uint64_t seconds)
{
    vm.now += seconds * 1000 * MS;
    mock_settle();
}

TEST(automatic_saves_wait_beside_a_finished_profile_until_the_run_ends)
{
    save_earlier("beside.emprof", 3);
    open_saving("");
    mock_run(mock_start(0, 0), 5, 0);
    pass(19);
    EQUAL(calls_in(EM_UNFINISHED), 0);
    pass(1);
    mock_run(&vm.methods[0], 2, 0);
    CHECK(calls_in("") == 3 && calls_in(EM_UNFINISHED) == 5);
    pass(20);
    CHECK(calls_in("") == 3 && calls_in(EM_UNFINISHED) == 7);
    mock_close();
    CHECK(calls_in("") == 7 && calls_in(EM_UNFINISHED) == 0);
}

TEST(a_save_that_is_asked_for_goes_to_the_file_itself_and_an_interval_of_0_is_none)
{
    save_earlier("asked.emprof", 3);
    open_saving("em.profile.interval=0\n");
    mock_run(mock_start(0, 0), 5, 0);
    pass(1000);
    CHECK(calls_in("") == 3 && calls_in(EM_UNFINISHED) == 0);
    OK(em_save(vm.em, NULL));
    EQUAL(calls_in(""), 5);
    mock_close();
    open_saving("em.profile.interval=1s\n");
    mock_run(mock_start(0, 0), 8, 0);
    pass(1);
    EQUAL(calls_in(""), 8);
    mock_close();
}

static void take_100_ms(void *context, em_snapshot *snapshot)
{
    (void)context, (void)snapshot;
    vm.now += 100 * MS;
}

TEST(an_automatic_save_is_followed_by_500_times_as_long_a_rest)
{
    char config[1024];
    snprintf(path, sizeof path, "%s", temporary("rested.emprof"));
    snprintf(config, sizeof config, "em.profile.out=%s\n" TWO_STEPS, path);
    mock_reset();
    vm.host.annotate = take_100_ms;
    OK(mock_create(config, NULL));
    mock_run(mock_start(0, 0), 5, 0);
    pass(20);
    mock_run(&vm.methods[0], 1, 0);
    pass(49);
    EQUAL(calls_in(""), 5);
    pass(1);
    EQUAL(calls_in(""), 6);
    mock_close();
}

TEST(a_run_that_counts_nothing_or_never_starts_replaces_nothing)
{
    save_earlier("idle.emprof", 3);
    open_saving("");
    OK(em_stop(vm.em, EM_FOREVER, NULL));
    CONTAINS(vm.warnings, "nothing was counted");
    mock_close();
    open_saving("");
    mock_run(mock_start(0, 0), 5, 0);
    OK(em_report_exit(vm.em, false, 1, NULL));
    mock_close();
    CHECK(calls_in("") == 3 && calls_in(EM_UNFINISHED) == 5);
}

static size_t count_files(const char *pattern)
{
    glob_t found = {0};
    glob(temporary(pattern), 0, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

/* The first is the longest, by its file's date. */
TEST(killed_runs_keep_their_counts_up_to_the_eight_longest_and_the_latest)
{
    save_earlier("crashing.emprof", 3);
    for (uint64_t run = 1; run <= 12; run++) {
        if (fork() == 0) {
            open_saving("");
            mock_run(mock_start(0, 0), 100 + run, 0);
            pass(20);
            const struct timeval later[2] = {{time(NULL) + 3600}, {time(NULL) + 3600}};
            _exit(run == 1 && utimes(temporary("crashing.emprof" EM_UNFINISHED), later) != 0);
        }
        CHECK(wait(NULL) > 0);
        EQUAL(count_files("crashing.emprof.*"), run < 9 ? run : 9);
    }
    glob_t found = {0};
    glob(temporary("crashing.emprof.*.*"), 0, NULL, &found);
    const uint64_t oldest = calls_in(found.gl_pathv[0] + strlen(path));
    globfree(&found);
    CHECK(oldest == 101 && calls_in("") == 3 && calls_in(EM_UNFINISHED) == 112);
}

TEST(what_a_killed_save_leaves_goes_with_the_next_save_in_its_folder)
{
    save_earlier("whole.emprof", 3);
    em_snapshot *snapshot = NULL;
    OK(em_snapshot_read(path, NULL, &snapshot, NULL));
    for (int is_same_name = 0; is_same_name < 2; is_same_name++) {
        const pid_t child = fork();
        if (child == 0) {
            signal(SIGXFSZ, SIG_DFL);
            setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100});
            _exit(em_snapshot_write(snapshot, is_same_name ? path : temporary("other"), NULL));
        }
        EQUAL(waitpid(child, NULL, 0), child);
        EQUAL(count_files("*.emtmp"), 1);
        OK(em_snapshot_write(snapshot, path, NULL));
        EQUAL(count_files("*.emtmp"), 0);
    }
    em_snapshot_free(snapshot);
}

TEST(a_file_that_becomes_another_s_during_the_run_is_left_and_the_counts_go_beside_it)
{
    char own[32];
    em_error error;
    save_earlier("taken.emprof", 3);
    open_saving("");
    mock_run(mock_start(0, 0), 5, 0);
    write_text(path, "notes\n", 6);
    EQUAL(em_stop(vm.em, EM_FOREVER, &error), EM_ERROR_EXISTS);
    snprintf(own, sizeof own, ".%d", (int)getpid());
    CONTAINS(error.message, own);
    mock_close();
    SAME_TEXT(read_text(path), "notes\n");
    EQUAL(calls_in(own), 5);
}

/* Each saves now and then as it counts, at random, and all of them at once. */
TEST(processes_that_add_to_one_recording_lose_nothing)
{
    char id[EM_RECORDING_SIZE];
    char setting_of_id[128];
    save_earlier("shared.emprof", 3);
    OK(em_recording_begin(path, id, NULL));
    snprintf(setting_of_id, sizeof setting_of_id, "em.profile.recording=%s\n", id);
    for (uint64_t i = 0; i < 6; i++) {
        if (fork() != 0)
            continue;
        uint64_t seed = setting("SEED", 1) + i;
        open_saving(setting_of_id);
        mock_start(0, 0);
        for (int round = 0; round < 5; round++) {
            mock_run(&vm.methods[0], 2, 0);
            pass(next_random(&seed) % 40);
        }
        _exit(em_stop(vm.em, EM_FOREVER, NULL));
    }
    for (int status = 0; wait(&status) > 0;)
        EQUAL(status, 0);
    CHECK(calls_in("") == 60 && calls_in(EM_UNFINISHED) == 0);
    CHECK(!strstr(read_text(path), "\"notes\""));
}
