/* Fails each allocation of a whole life in turn. */
#include "tests/unit/mock.h"

/* A call that lacks memory must say so, and work when it is made again. */
#define INSIST(call)                                                                               \
    do {                                                                                           \
        const em_status first = (call);                                                            \
        if (first != EM_OK) {                                                                      \
            EQUAL(first, EM_ERROR_MEMORY);                                                         \
            OK(call);                                                                              \
        }                                                                                          \
    } while (0)

static em_status use_profiles(em_job *job, em_error *error)
{
    em_values values;
    if (job->level == 0)
        return EM_OK;
    em_job_phase(job, "all");
    const em_status status = em_job_values(job, job->method, SITE, &values, error);
    return status == EM_OK ? em_job_depend(job, &vm.loaders[2], error) : status;
}

static void use_method(struct mock_method *method)
{
    em_trace *trace = NULL;
    INSIST(em_trace_add(method->profiles[0][EM_COLLECTOR_TRACE], 0, 1, 1, &trace, NULL));
    INSIST(em_profile_attach(method->profiles[0][EM_COLLECTOR_BLOCK], "schedule", "code", NULL));
    INSIST(em_code_add(vm.em, &(em_code){method, method, 1, NULL}, NULL));
    em_value_record(em_value_site_find(method->profiles[0][EM_COLLECTOR_VALUE], SITE),
                    (uintptr_t)&vm.loaders[3]);
    for (int i = 0; i < 3; i++) {
        mock_run_at(method, 0, 1000, 0);
        mock_settle();
    }
    EQUAL(method->level, 1);
}

static void use_snapshots(const char *path)
{
    em_snapshot *taken = NULL;
    em_snapshot *read = NULL;
    INSIST(em_snapshot_take(vm.em, 0, &taken, NULL));
    INSIST(em_snapshot_write(taken, path, NULL));
    INSIST(em_snapshot_read(path, &vm.allocator, &read, NULL));
    const em_status merged = em_snapshot_merge(read, taken, 2, NULL);
    CHECK(merged == EM_OK || merged == EM_ERROR_MEMORY);
    FILE *out = fopen("/dev/null", "w");
    INSIST(em_report(read, EM_REPORT_TOP, NULL, out, NULL));
    fclose(out);
    em_snapshot_free(taken);
    em_snapshot_free(read);
}

static void live(const char *config, const char *path)
{
    const em_status status = mock_create(config, NULL);
    if (status != EM_OK) {
        EQUAL(status, EM_ERROR_MEMORY);
        return;
    }
    vm.on_compile = use_profiles;
    for (size_t i = 0; i < 12; i++) {
        /* A first step that lacks memory is a failed compile, and the next step is tried. */
        INSIST(mock_try_start(i, 1 + i % 2 * 3, NULL));
        if (vm.methods[i].level == 0)
            use_method(&vm.methods[i]);
    }
    OK(em_loader_unload(vm.em, &vm.loaders[1], NULL));
    OK(em_loader_unload(vm.em, &vm.loaders[2], NULL));
    use_snapshots(path);
}

TEST(every_allocation_may_fail)
{
    char path[256];
    char config[1024];
    snprintf(path, sizeof path, "%s", temporary("memory.emprof"));
    snprintf(config, sizeof config,
             EVERY_KIND "em.profile.keepUnloaded=10\nem.typo=1\nmain.filter=-x\n");
    int64_t failing = 0;
    do {
        mock_reset();
        vm.fail_in = ++failing;
        live(config, path);
        mock_close();
    } while (vm.fail_in == 0);
    CHECK(failing > 150);
}

static em_status starve(em_job *job, em_error *error)
{
    (void)job, (void)error;
    vm.fail_in = 1;
    vm.on_compile = NULL;
    return EM_OK;
}

TEST(a_first_run_without_memory_can_be_repeated)
{
    mock_open("-XX:main.jits=BASE\n" TWO_STEPS);
    vm.on_compile = starve;
    const em_status first = mock_try_start(0, 0, NULL), second = mock_try_start(0, 0, NULL);
    EQUAL(first, EM_ERROR_MEMORY);
    OK(second);
    mock_close();
}
