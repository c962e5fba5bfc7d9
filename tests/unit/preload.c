#include "tests/unit/mock.h"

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

TEST(a_saved_profile_opens_the_plugins_before_their_first_job)
{
    const char *config = save_warm_run("-XX:OPT.file=mockplugin\n");
    mock_reset();
    vm.host.plugin_directory = PLUGIN_DIRECTORY;
    vm.host.context = &vm.methods[0];
    OK(mock_create(config, NULL));
    OK(em_start(vm.em, NULL));
    mock_close();
    SAME_TEXT(vm.methods[0].name, "closed");
}
