#include "tests/unit/mock.h"

/* Its middle step counts nothing that could make a method hot. */
#define BLIND_MIDDLE "-XX:MID.genProfile=V\n-XX:OPT.useProfile=V\n" THREE_STEPS

static uint32_t failing_level;
static em_status failure;

static em_status fail_at_level(em_job *job, em_error *error)
{
    if (job->level != failing_level)
        return EM_OK;
    snprintf(error->message, sizeof error->message, "no registers");
    return failure;
}

static void open_failing(const char *config, uint32_t level, em_status status)
{
    mock_open(config);
    vm.on_compile = fail_at_level;
    failing_level = level;
    failure = status;
}

TEST(a_failed_compile_is_tried_again_with_back_off_and_then_given_up)
{
    open_failing(TWO_STEPS, 1, EM_ERROR_COMPILE);
    struct mock_method *method = mock_start(0, 0);
    for (uint32_t failures = 0; failures < 4; failures++) {
        mock_run(method, (UINT64_C(100) << failures) - 1, 0);
        mock_settle();
        EQUAL(stat_of("compiles_failed"), failures);
        mock_run(method, 1, 0);
        mock_settle();
        EQUAL(stat_of("compiles_failed"), failures + 1);
    }
    SAME_TEXT(why(method), "gave up after 4 failures: OPT: no registers");
    mock_run(method, 1000000, 1000000);
    mock_settle();
    CHECK(method->compiles == 5 && method->hot_calls == 1 && state_of(method) == EM_STATE_GAVE_UP);
    mock_close();
}

TEST(a_chain_reaches_its_top_past_a_step_that_fails)
{
    const em_status failures[] = {EM_ERROR_UNSUPPORTED, EM_ERROR_COMPILE};
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        open_failing(THREE_STEPS, 1, failures[i]);
        struct mock_method *method = mock_start(0, 0);
        for (int round = 0; round < 4; round++) {
            mock_run(method, 80, 0);
            mock_settle();
        }
        EQUAL(method->level, 2);
        EQUAL(stat_of("compiles_failed"), i == 0 ? 1 : 4);
        mock_close();
    }
}

TEST(a_chain_reaches_its_top_past_a_step_that_is_off)
{
    const char *configs[] = {"-XX:MID.file=absent\n" THREE_STEPS,
                             THREE_STEPS "P.counting=DISABLED\n", BLIND_MIDDLE};
    for (size_t i = 0; i < COUNT_OF(configs); i++) {
        mock_open(configs[i]);
        mock_run(mock_start(0, 0), 10, 0);
        mock_settle();
        EQUAL(vm.methods[0].level, 2);
        mock_close();
    }
}

TEST(a_first_run_falls_back_to_the_next_step)
{
    open_failing(TWO_STEPS, 0, EM_ERROR_COMPILE);
    struct mock_method *method = mock_start(0, 0);
    CHECK(method->level == 1 && method->job.reason == EM_JOB_FIRST_RUN);
    CONTAINS(why(method), "BASE: no registers");
    EQUAL(em_method_invalidate(vm.em, method, 1, "wrong", NULL), EM_ERROR_STATE);
    mock_close();
}

TEST(a_method_that_no_step_takes_is_counted_with_its_reason)
{
    em_error error;
    open_failing("-XX:main.jits=BASE\n" TWO_STEPS, 0, EM_ERROR_UNSUPPORTED);
    EQUAL(mock_try_start(0, 0, &error), EM_ERROR_UNSUPPORTED);
    SAME_TEXT(error.message, "BASE: no registers");
    EQUAL(stat_of("methods_skipped"), 1);
    SAME_TEXT(record_of(snapshot_now(), &vm.methods[0])->why, "skipped by BASE: no registers");
    mock_close();
}

TEST(endless_invalidation_backs_off_gives_up_and_says_why)
{
    mock_open(TWO_STEPS "em.maxInvalidations=3\n");
    struct mock_method *method = mock_start(0, 0);
    for (uint32_t round = 0; round < 3; round++) {
        mock_run(method, (UINT64_C(100) << round) - 1, 0);
        mock_settle();
        EQUAL(method->level, 0);
        mock_run(method, 1, 0);
        mock_settle();
        CHECK(method->level == 1 && method->job.invalidations == round);
        OK(em_method_invalidate(vm.em, method, 1, "a guard failed", NULL));
        OK(em_method_invalidate(vm.em, method, 1, "a guard failed", NULL));
        CHECK(method->level == 0 && method->reverts == round + 1);
    }
    mock_run(method, 1000000, 0);
    mock_settle();
    EQUAL(method->level, 0);
    SAME_TEXT(why(method), "gave up after 3 invalidations: a guard failed");
    mock_close();
}

static void invalidate_in_install(const em_job *job)
{
    OK(em_method_invalidate(vm.em, job->method, job->level, "too late", NULL));
    EQUAL(vm.methods[0].reverts, 0);
}

TEST(a_revert_never_overlaps_an_install)
{
    mock_open(TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    vm.on_install = invalidate_in_install;
    mock_run(method, 100, 0);
    mock_settle();
    CHECK(method->level == 0 && method->reverts == 1);
    CONTAINS(why(method),
             "0 of 200 entries, below the threshold; invalidated 1 of 8 times: too late");
    mock_close();
}

static em_status invalidate_below(em_job *job, em_error *error)
{
    return job->level == 2 ? em_method_invalidate(vm.em, job->method, 1, "wrong", error) : EM_OK;
}

TEST(invalidation_discards_a_compile_in_progress)
{
    mock_open(THREE_STEPS);
    struct mock_method *method = mock_start(0, 0);
    vm.on_compile = invalidate_below;
    for (int i = 0; i < 2; i++) {
        mock_run(method, 100, 0);
        mock_settle();
    }
    CHECK(method->level == 0 && method->discards == 1);
    mock_close();
}

static em_status read_profiles(em_job *job, em_error *error)
{
    if (job->level != 2)
        return EM_OK;
    const uint32_t keys[] = {BACKEDGE, 99, 0};
    uint64_t counts[3];
    uint64_t entries = 0;
    em_values values;
    EQUAL(em_job_counts(job, job->method, CHECKSUM + 1, keys, 3, counts, &entries, NULL),
          EM_ERROR_STALE);
    EQUAL(em_job_counts(job, &vm.methods[9], CHECKSUM, keys, 3, counts, &entries, NULL),
          EM_ERROR_NOT_FOUND);
    OK(em_job_counts(job, job->method, CHECKSUM, keys, 3, counts, &entries, error));
    CHECK(entries == 100 && counts[0] == 7 && counts[1] == 0 && counts[2] == 100);
    EQUAL(em_job_values(job, job->method, 8, &values, NULL), EM_ERROR_NOT_FOUND);
    OK(em_job_values(job, job->method, SITE, &values, error));
    CHECK(values.total == 1 && values.top[0].value == (uintptr_t)&vm.loaders[3]);
    OK(em_loader_unload(vm.em, &vm.loaders[3], NULL));
    EQUAL(vm.loaders[3].releases, 0);
    return EM_OK;
}

TEST(a_compiler_reads_profiles_and_their_values_stay_alive)
{
    mock_open(THREE_STEPS);
    struct mock_method *method = mock_start(0, 0);
    vm.on_compile = read_profiles;
    mock_run(method, 10, 0);
    mock_settle();
    mock_run(method, 100, 7);
    em_value_record(em_value_site_find(method->profiles[1][EM_COLLECTOR_VALUE], SITE),
                    (uintptr_t)&vm.loaders[3]);
    mock_settle();
    CHECK(method->level == 2 && vm.loaders[3].releases == 1);
    mock_close();
}

static em_status note_statistics(em_job *job, em_error *error)
{
    static const uint32_t noted[EM_INLINE_EVENTS] = {20, 12, 2, 1, 6, 2, 7, 5};
    (void)error;
    if (job->level == 0)
        return EM_OK;
    const char *phases[] = {"parse", "emit", "parse"};
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        em_job_phase(job, phases[i]);
        vm.now += 100;
    }
    for (em_inline_event event = 0; event < EM_INLINE_EVENTS; event++) {
        for (uint32_t i = 0; i < noted[event]; i++)
            em_job_inline(job, event);
    }
    return EM_OK;
}

TEST(the_compile_csv_has_one_header_and_a_row_for_each_compile)
{
#define HEADER                                                                                     \
    "Method,Step,BytecodeSize,Phases,TotalNs,InlineCalls,InlineCandidates,InlineAlways,"           \
    "InlineForce,InlineDiscretionary,InlineUnprofitable,InlineEarlyFail,InlineImport,"             \
    "InlineLateFail,InlineSuccess\n"
#define ROW "\"demo/Mock.m0(I)I\",\"OPT\",21,\"parse:200;emit:100\",300,20,12,2,1,6,2,5,7,2,5\n"
    char config[1024];
    snprintf(config, sizeof config, TWO_STEPS "em.compile.csv=%s\n", temporary("compiles.csv"));
    for (int run = 0; run < 2; run++) {
        mock_open(config);
        vm.on_compile = note_statistics;
        mock_run(mock_start(0, 0), 100, 0);
        mock_settle();
        SAME_TEXT(report_text(snapshot_now(), EM_REPORT_COMPILES, NULL), HEADER ROW);
        mock_close();
    }
    SAME_TEXT(read_text(temporary("compiles.csv")), HEADER ROW ROW);
}

static em_status name_callees(em_job *job, em_error *error)
{
    (void)error;
    for (uint32_t i = 0; job->level > 0 && i < 515; i++) {
        char refusal[32];
        snprintf(refusal, sizeof refusal, "reason %u", i);
        em_job_inline_callee(job, job->method, i % 2, 100 + i, i % 2 ? refusal : NULL);
    }
    return EM_OK;
}

TEST(a_compile_keeps_its_first_callees_and_counts_the_rest)
{
    mock_open(TWO_STEPS);
    vm.on_compile = name_callees;
    mock_run(mock_start(0, 0), 100, 0);
    mock_settle();
    const em_event *event = em_snapshot_event(snapshot_now(), 2);
    EQUAL(event->callee_count, 512);
    EQUAL(event->callees_lost, 3);
    SAME_TEXT(event->callees[0].name, "demo/Mock.m0(I)I");
    CHECK(!event->callees[0].refusal);
    SAME_TEXT(event->callees[511].refusal, "reason 511");
    EQUAL(event->callees[511].depth, 1);
    EQUAL(event->callees[511].line, 611);
    mock_close();
}

TEST(a_plugin_is_loaded_at_its_first_job)
{
    mock_reset();
    vm.host.plugin_directory = PLUGIN_DIRECTORY;
    vm.host.context = &vm.methods[0];
    OK(mock_create("-XX:OPT.file=mockplugin\n" TWO_STEPS, NULL));
    struct mock_method *method = mock_start(0, 0);
    SAME_TEXT(method->name, "m0");
    mock_run(method, 100, 0);
    mock_settle();
    SAME_TEXT(method->name, "compiled by OPT");
    mock_close();
    SAME_TEXT(method->name, "closed");
}

TEST(a_plugin_that_does_not_load_is_one_warning)
{
    mock_open("-XX:em.OPT.jitPath=/no/such/lib.so\n" TWO_STEPS);
    mock_run(mock_start(0, 0), 100, 0);
    mock_run(mock_start(1, 0), 100, 0);
    mock_settle();
    CONTAINS(vm.warnings, "step OPT is left out: /no/such/lib.so");
    CHECK(strchr(vm.warnings, '\n')[1] == '\0');
    CONTAINS(why(&vm.methods[1]), "gave up, as OPT cannot compile it: /no/such/lib.so");
    mock_close();
}

TEST(invalidated_onto_a_blind_step_climbs_again)
{
    mock_open(BLIND_MIDDLE);
    struct mock_method *method = mock_start(0, 0);
    mock_run(method, 10, 0);
    mock_settle();
    EQUAL(method->level, 2);
    OK(em_method_invalidate(vm.em, method, 2, "guard", NULL));
    mock_run(method, 1000000, 0);
    mock_settle();
    EQUAL(method->level, 2);
    mock_close();
}

static em_status lose_dependency(em_job *job, em_error *error)
{
    (void)error;
    if (job->level == 2 && em_job_depend(job, &vm.loaders[1], NULL) == EM_OK)
        em_loader_unload(vm.em, &vm.loaders[1], NULL);
    return EM_OK;
}

TEST(cancelled_above_a_blind_step_climbs_again)
{
    mock_open(BLIND_MIDDLE);
    vm.on_compile = lose_dependency;
    struct mock_method *method = mock_start(0, 0);
    mock_run(method, 1000000, 0);
    mock_settle();
    EQUAL(method->level, 2);
    mock_close();
}

static void invalidate_the_top_once(const em_job *job)
{
    if (job->level == 2 && job->invalidations == 0)
        OK(em_method_invalidate(vm.em, job->method, 2, "an assumption broke", NULL));
}

TEST(invalidated_from_install_above_a_blind_step_climbs_again)
{
    mock_open(BLIND_MIDDLE);
    vm.on_install = invalidate_the_top_once;
    struct mock_method *method = mock_start(0, 0);
    mock_run(method, 10, 0);
    mock_settle();
    CHECK(method->reverts == 1 && method->level == 2);
    mock_close();
}

static em_status invalidate_in_osr_then_depend(em_job *job, em_error *error)
{
    if (job->reason == EM_JOB_OSR)
        invalidate_the_top_once(job);
    return job->invalidations == 1 ? em_job_depend(job, &vm.loaders[1], error) : EM_OK;
}

TEST(the_job_after_an_invalidated_osr_job_is_a_whole_one_and_its_dependency_holds)
{
    mock_open(BLIND_MIDDLE);
    vm.on_compile = invalidate_in_osr_then_depend;
    struct mock_method *method = mock_start(0, 0);
    mock_run(method, 10, 0);
    mock_settle();
    mock_run_at(method, 0, 0, 100);
    mock_settle();
    CHECK(method->discards == 1 && method->level == 2 && method->job.reason == EM_JOB_HOT);
    CONTAINS(why(method), "recompiled by OPT");
    OK(em_loader_unload(vm.em, &vm.loaders[1], NULL));
    CHECK(method->level == 1 && vm.loaders[1].releases == 1);
    mock_close();
}

#define TWO_COUNT_EDGES "EB.profilerType=EDGE_PROFILER\n" THREE_STEPS

static uint64_t entries_read, backedges_read;

static em_status read_the_backedge(em_job *job, em_error *error)
{
    return job->level < 2 ? EM_OK
                          : em_job_counts(job, job->method, CHECKSUM, &(uint32_t){BACKEDGE}, 1,
                                          &backedges_read, &entries_read, error);
}

TEST(a_snapshot_adds_up_a_chain_s_edge_collectors_and_a_compile_those_that_it_uses)
{
    for (uint64_t uses_both = 0; uses_both < 2; uses_both++) {
        mock_open(uses_both ? "OPT.useProfile=EB,P\n" TWO_COUNT_EDGES : TWO_COUNT_EDGES);
        vm.on_compile = read_the_backedge;
        struct mock_method *method = mock_start(0, 0);
        mock_run(method, 10, 30);
        mock_settle();
        mock_run(method, 100, 500);
        mock_settle();
        EQUAL(entries_read, 100 + 10 * uses_both);
        EQUAL(backedges_read, 500 + 30 * uses_both);
        const em_method_record *record = record_of(snapshot_now(), method);
        CHECK(record->calls == 110 && record->edges[BACKEDGE].count == 530);
        mock_close();
    }
}

static em_status quick_compile(void *context, em_job *job, void **code, em_error *error)
{
    (void)context, (void)code, (void)error;
    em_profile *profile;
    em_profile_create(em_job_collector(job, EM_COLLECTOR_EDGE), job->method, NULL, &profile, NULL);
    return EM_OK;
}

TEST(a_hot_loop_reaches_the_osr_step_past_one_without_osr)
{
    mock_open("-XX:MID.file=quick\n" THREE_STEPS);
    OK(em_step_register(vm.em, "quick", &(em_step){sizeof(em_step), NULL, quick_compile}, NULL));
    struct mock_method *method = mock_start(0, 0);
    mock_run_at(method, 0, 1, 0);
    for (int i = 0; i < 50; i++) {
        mock_run_at(method, 0, 0, 1000000);
        mock_settle();
    }
    CHECK(stat_of("osr_compiles") > 0);
    mock_close();
}

static em_status plant_and_fail(em_job *job, em_error *error)
{
    quick_compile(NULL, job, NULL, error);
    return EM_ERROR_UNSUPPORTED;
}

TEST(a_skipped_method_has_no_complete_counts)
{
    mock_open("-XX:main.jits=BASE\n" TWO_STEPS);
    vm.on_compile = plant_and_fail;
    EQUAL(mock_try_start(0, 0, NULL), EM_ERROR_UNSUPPORTED);
    EQUAL(record_of(snapshot_now(), &vm.methods[0])->counts, EM_COUNTS_NONE);
    mock_close();
}
