/* What the cost-benefit policy learns of costs and speeds, and carries to the next run. */
#include "tests/unit/world.h"

TEST(a_compiler_100_times_dearer_than_its_estimate_is_known_after_two_compiles)
{
    open_world("OPT.compileTime=90us\n" PLAIN);
    CHECK(calls_until_compiled(0, 50000) <= 200);
    calls_until_compiled(1, 50000);
    ABOUT(calls_until_compiled(2, 50000), 10000);
    mock_close();
}

TEST(a_dear_first_compile_is_soon_forgotten)
{
    open_world(PLAIN);
    world.compile_time[1] = 90 * MS;
    calls_until_compiled(0, 50000);
    world.compile_time[1] = 9 * MS;
    CHECK(calls_until_compiled(1, 50000) < 25000);
    ABOUT(calls_until_compiled(2, 50000), 10000);
    mock_close();
}

TEST(only_the_first_compile_must_repay_loading_the_compiler)
{
    open_world("em.compilerLoadTime=27ms\n" PLAIN);
    ABOUT(calls_until_compiled(0, 100000), 40000);
    ABOUT(calls_until_compiled(1, 100000), 10000);
    mock_close();
}

TEST(samples_correct_a_wrong_guess_at_the_time_of_a_count)
{
    open_world("BASE.countTime=50ns\n" SAMPLES PLAIN);
    ABOUT(calls_until_compiled(0, 500000), 10000);
    mock_close();
    open_world("BASE.countTime=20us\n" SAMPLES PLAIN);
    ABOUT(calls_until_compiled(0, 500000), 10000);
    mock_close();
}

TEST(a_count_may_take_longer_in_a_larger_method)
{
    open_world("BASE.countTime=160ns\nBASE.countTimePerByte=40ns\n" PLAIN); /* of 21 bytes */
    ABOUT(calls_until_compiled(0, 500000), 10000);
    mock_close();
}

TEST(a_step_that_gains_nothing_is_given_up)
{
    open_world("OPT.genProfile=AFTER\nAFTER.profilerType=EB_PROFILER\n" SAMPLES PLAIN);
    world.call_time[1] = US;
    for (size_t i = 0; i < 10; i++)
        call(mock_start(i, 0), 100000);
    EQUAL(stat_of("recompiled"), 2);
    mock_close();
}

TEST(with_no_hints_it_soon_decides_as_with_true_ones)
{
    open_world("OPT.genProfile=AFTER\nAFTER.profilerType=EB_PROFILER\n" SAMPLES BARE);
    for (size_t i = 0; i < 3; i++)
        call(mock_start(i, 0), 200000);
    ABOUT(calls_until_compiled(3, 500000), 10000);
    mock_close();
}

TEST(hints_that_are_ten_times_out_are_soon_forgotten)
{
    const char *hints[] = {"BASE.countTime=10us\nOPT.compileTime=90ms\nOPT.speed=100\n",
                           "BASE.countTime=100ns\nOPT.compileTime=900us\nOPT.speed=1\n"};
    for (size_t wrong = 0; wrong < 2; wrong++) {
        char config[1024];
        snprintf(config, sizeof config,
                 "%sOPT.genProfile=AFTER\nAFTER.profilerType=EB_PROFILER\n" SAMPLES PLAIN,
                 hints[wrong]);
        open_world(config);
        for (size_t i = 0; i < 3; i++)
            call(mock_start(i, 0), 200000);
        ABOUT(calls_until_compiled(3, 500000), 10000);
        mock_close();
    }
}

TEST(a_program_that_waits_must_earn_the_load_of_an_unknown_compiler_but_any_method_may_earn_it)
{
    open_world(SAMPLES BARE);
    ABOUT(calls_until_compiled(0, 500000), 185000);
    mock_close();
    open_world(SAMPLES BARE);
    em_sample(vm.em, NULL, 0, 1600 * MS);
    ABOUT(calls_until_compiled(0, 500000), 8000);
    mock_close();
}

/* As a host without samples would: it times 100 calls of each code that the method gets. */
static uint64_t timed_calls_until_compiled(size_t index, uint64_t most)
{
    struct mock_method *method = mock_start(index, 0);
    uint64_t calls = 0;
    OK(em_sample_runs(vm.em, method, 0, 100, 100 * world.call_time[0], NULL));
    for (; method->level == 0 && calls < most; calls += 50)
        call(method, 50);
    if (method->level == 1)
        OK(em_sample_runs(vm.em, method, 1, 100, 100 * world.call_time[1], NULL));
    return calls;
}

TEST(timed_runs_show_the_gain_of_a_last_step_that_counts_nothing)
{
    const uint64_t gains[] = {1250, 4000};
    for (size_t i = 0; i < 2; i++) {
        open_world("em.compilerLoadTime=0\n" BARE);
        world.call_time[1] = US * 1000 / gains[i];
        for (size_t method = 0; method < 40; method++)
            timed_calls_until_compiled(method, 500000);
        ABOUT(learned("OPT.gain_thousandths"), gains[i]);
        const uint64_t due = 9000 * gains[i] / (gains[i] - 1000);
        ABOUT(timed_calls_until_compiled(40, 500000), due);
        mock_close();
    }
}

TEST(a_timed_method_that_is_slow_for_its_size_is_not_believed)
{
    open_world(PLAIN);
    world.call_time[0] = 1000 * US; /* in what it calls */
    CHECK(timed_calls_until_compiled(0, 50000) > 1000);
    mock_close();
}

TEST(odd_timings_among_usual_ones_spoil_neither_the_time_nor_the_gain)
{
    open_world(PLAIN);
    for (size_t i = 0; i < 20; i++) {
        world.call_time[0] = i % 2 ? 1000 * US : US;
        world.call_time[1] = world.call_time[0] - 9 * US / 10;
        timed_calls_until_compiled(i, 50000);
    }
    OK(em_sample_runs(vm.em, mock_start(20, 0), 0, 100, 1, NULL));
    world = (struct world){{US, US / 10}, {0, 9 * MS}};
    ABOUT(timed_calls_until_compiled(21, 500000), 10000);
    mock_close();
}

TEST(a_host_that_measures_no_time_is_charged_no_load)
{
    open_world("BASE.countTime=1us\n" BARE);
    ABOUT(calls_until_compiled(0, 500000), 8000);
    mock_close();
}

TEST(a_timing_of_an_unknown_method_or_level_is_an_error_and_an_empty_one_teaches_nothing)
{
    open_world(PLAIN);
    EQUAL(em_sample_runs(vm.em, vm.methods, 0, 1, 1, NULL), EM_ERROR_NOT_FOUND);
    struct mock_method *method = mock_start(0, 0);
    EQUAL(em_sample_runs(vm.em, method, 2, 1, 1, NULL), EM_ERROR_ARGUMENT);
    OK(em_sample_runs(vm.em, method, 0, 0, US, NULL));
    OK(em_sample_runs(vm.em, method, 0, 100, 0, NULL));
    EQUAL(learned("BASE.counted_ns"), 0);
    mock_close();
}

TEST(a_gain_that_was_never_measured_is_not_among_the_figures)
{
    open_world(SAMPLES PLAIN);
    call(mock_start(0, 0), 50000);
    CHECK(learned("OPT.compiles") == 1 && learned("OPT.gains") == 0);
    mock_close();
}

TEST(the_next_run_starts_with_the_costs_the_gain_and_the_load_time_that_were_learned)
{
    char config[1024];
    const char *path = temporary("learned.emprof");
    snprintf(config, sizeof config, "em.profile.in=%s\nem.profile.out=%s\n" BARE, path, path);
    open_world(config);
    for (size_t i = 0; i < 20; i++) {
        world.compile_time[1] = i == 0 ? 36 * MS : 9 * MS;
        timed_calls_until_compiled(i, 10000000);
    }
    ABOUT(learned("OPT.load_ns"), 27 * MS);
    mock_close();
    open_world(config);
    ABOUT(timed_calls_until_compiled(0, 500000), 40000);
    EQUAL(vm.methods[0].job.reason, EM_JOB_HOT);
    ABOUT(timed_calls_until_compiled(1, 500000), 10000);
    mock_close();
}
