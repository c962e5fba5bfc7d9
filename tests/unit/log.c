#include "tests/unit/mock.h"

#include <apr_general.h>
#include <apr_pools.h>
#include <log4c.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(a_host_keeps_its_own_apr_and_log4c_and_sees_the_log)
{
    apr_pool_t *pool = NULL;
    EQUAL(apr_initialize(), APR_SUCCESS);
    EQUAL(apr_pool_create(&pool, NULL), APR_SUCCESS);
    FILE *file = fopen(temporary("host.log"), "w");
    log4c_appender_t *appender = log4c_appender_get("host");
    log4c_appender_set_udata(appender, file);
    log4c_category_t *category = log4c_category_get("em");
    log4c_category_set_appender(category, appender);
    log4c_category_set_priority(category, LOG4C_PRIORITY_INFO);

    mock_open(TWO_STEPS "main.filter=-never/Seen\n");
    struct mock_method *method = mock_start(0, 0);
    snprintf(method->name, sizeof method->name, "a\nforged %%s");
    mock_run(method, 100, 3);
    mock_settle();
    OK(em_start(vm.em, NULL));
    mock_close();

    log4c_category_info(category, "the host goes on");
    log4c_category_set_appender(category, NULL);
    log4c_category_set_priority(category, LOG4C_PRIORITY_NOTSET);
    fclose(file);
    CHECK(apr_palloc(pool, 100000));
    apr_pool_destroy(pool);
    apr_terminate();
    const char *log = read_text(temporary("host.log"));
    CONTAINS(log, "em.profiler.P - profile is ready: entries=100 top_backedge=3 "
                  "demo/Mock.a\\u000Aforged %s(I)I\n");
    CONTAINS(log, "em.OPT - compile done");
    CONTAINS(log, "mock.emconf:11: the filter '-never/Seen' never matched");
    CONTAINS(log, "the host goes on");
}

static em_status create_with_log4c(const char *xml, em_error *error)
{
    char config[1024];
    const char *path = temporary("log4crc");
    write_text(path, xml, strlen(xml));
    snprintf(config, sizeof config, TWO_STEPS "em.log.config=%s\n", path);
    mock_reset();
    return mock_create(config, error);
}

/* In a child, since log4c leaks a little as it sets a rolling file up. */
TEST(a_log4c_file_may_name_a_rolling_file)
{
    char xml[1024];
    snprintf(xml, sizeof xml,
             "<log4c><rollingpolicy name='r' type='sizewin' maxsize='1MB' maxnum='2'/>"
             "<layout name='l' type='dated_local'/><appender name='rolls' type='rollingfile' "
             "logdir='%s' prefix='rolled' layout='l' rollingpolicy='r'/>"
             "<category name='em' priority='info' appender='rolls'/></log4c>",
             temporary(""));
    const pid_t child = fork();
    if (child == 0) {
        create_with_log4c(xml, NULL);
        mock_try_start(0, 0, NULL);
        em_method_force(vm.em, &vm.methods[0], NULL, NULL);
        em_drain(vm.em, EM_FOREVER, NULL);
        _exit(vm.warnings[0] != '\0');
    }
    int status = 1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    CONTAINS(read_text(temporary("rolled.0")), "compile done: demo/Mock.m0");
}

TEST(an_appender_of_an_unknown_type_is_a_warning)
{
    OK(create_with_log4c("<log4c><appender name='out' type='straem'/>"
                         "<category name='em' priority='info' appender='out'/></log4c>",
                         NULL));
    CONTAINS(vm.warnings, "the appender 'out' logs nothing");
    mock_close();
    log4c_category_set_appender(log4c_category_get("em"), NULL);
    log4c_category_set_priority(log4c_category_get("em"), LOG4C_PRIORITY_NOTSET);
}

TEST(a_log4c_file_of_another_version_is_told_which_to_name)
{
    em_error error;
    EQUAL(create_with_log4c("<log4c version='1.1.0'/>", &error), EM_ERROR_CONFIG);
    CONTAINS(error.message, "or no version");
    CONTAINS(error.message, log4c_version());
}
