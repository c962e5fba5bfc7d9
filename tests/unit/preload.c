#include "tests/unit/mock.h"

#include <limits.h>
#include <unistd.h>

/* Saves a run in which m0 reached the middle step and no further. Returns the configuration to
 * start from it. */
static const char *save_warm_run(const char *options)
{
    static char config[1024];
    const char *path = temporary("warm.emprof");
    mock_open(THREE_STEPS);
    mock_run(mock_start(0, 0), 50, 0);
    mock_settle();
    EQUAL(vm.methods[0].level, 1);
    OK(em_snapshot_write(snapshot_now(), path, NULL));
    mock_close();
    snprintf(config, sizeof config, "%s" THREE_STEPS "em.profile.in=%s\n", options, path);
    return config;
}

TEST(a_method_that_was_only_warm_waits_for_one_that_is_hot_now)
{
    mock_open(save_warm_run(""));
    struct mock_method *hot = mock_start(1, 0);
    mock_run(hot, 10, 0);
    mock_settle();
    struct mock_method *warm = mock_start(0, 0);
    mock_run(hot, 100, 0);
    vm.compiled_count = 0;
    mock_settle();
    CHECK(vm.compiled_count == 2 && vm.compiled[0] == hot && vm.compiled[1] == warm);
    CHECK(hot->level == 2 && warm->level == 1 && warm->job.reason == EM_JOB_PRELOADED);
    mock_close();
}

TEST(methods_that_start_before_the_file_is_read_are_matched_once_and_so_are_later_ones)
{
    for (int is_late = 0; is_late < 2; is_late++) {
        mock_open(save_warm_run(""));
        if (is_late)
            OK(em_drain(vm.em, EM_FOREVER, NULL));
        struct mock_method *method = mock_start(0, 0);
        EQUAL(stat_of("profiles_preloaded"), is_late);
        OK(em_drain(vm.em, EM_FOREVER, NULL));
        CHECK(method->level == 1 && stat_of("profiles_preloaded") == 1);
        mock_close();
    }
}

TEST(a_relative_path_is_from_the_folder_that_the_em_was_made_in)
{
    char here[PATH_MAX];
    const char *config = save_warm_run("em.profile.in=warm.emprof\n");
    CHECK(getcwd(here, sizeof here) && chdir(temporary("")) == 0);
    mock_open(config);
    EQUAL(chdir(here), 0);
    struct mock_method *method = mock_start(0, 0);
    OK(em_drain(vm.em, EM_FOREVER, NULL));
    EQUAL(method->level, 1);
    mock_close();
}

TEST(a_compiler_thread_reads_the_file)
{
    mock_open(save_warm_run(""));
    OK(em_start(vm.em, NULL));
    struct mock_method *method = mock_start(0, 0);
    AWAIT(method->level == 1);
    mock_close();
}

TEST(a_missing_file_is_a_first_run_and_one_that_is_no_profile_is_a_warning)
{
    const char *policies[] = {"THRESHOLDS", "COST_BENEFIT"};
    for (int i = 0; i < 4; i++) {
        char config[1024];
        const char *path = temporary(i < 2 ? "absent.emprof" : "other.emprof");
        if (i >= 2)
            write_text(path, "notes\n", 6);
        snprintf(config, sizeof config, TWO_STEPS "em.policy=%s\nem.profile.in=%s\n",
                 policies[i % 2], path);
        mock_open(config);
        OK(em_drain(vm.em, EM_FOREVER, NULL));
        if (i < 2)
            SAME_TEXT(vm.warnings, "");
        else
            CONTAINS(vm.warnings, "starting cold: ");
        mock_close();
    }
}
