/* The cost-benefit policy's choices. */
#include "tests/unit/world.h"

TEST(a_short_run_compiles_nothing_a_long_one_does_and_both_say_why_in_figures)
{
    open_world(PLAIN);
    struct mock_method *method = mock_start(0, 0);
    call(method, 4000);
    SAME_TEXT(why(method),
              "cold: ran 4 ms so far; OPT would cost about 9 ms and save about 3.6 ms");
    call(method, 5950);
    EQUAL(method->level, 0);
    call(method, 200);
    EQUAL(method->level, 1);
    SAME_TEXT(em_snapshot_event(snapshot_now(), 0)->detail,
              "ran 10 ms so far; OPT would cost about 9 ms and save about 9 ms");
    EQUAL(em_snapshot_event(snapshot_now(), 0)->expected_cost / MS, 9);
    EQUAL(em_snapshot_event(snapshot_now(), 0)->expected_saving / MS, 9);
    mock_close();
}

TEST(with_true_estimates_it_is_never_worse_than_twice_the_best_choice_in_hindsight)
{
    uint64_t seed = setting("SEED", 1);
    double worst = 0;
    for (int round = 0; round < 120; round++) {
        const uint64_t speed = 2 + next_random(&seed) % 9;
        const uint64_t cost = (2 + next_random(&seed) % 10) * MS;
        /* Most runs end near the point at which the compile pays, where the bound is tight. */
        const uint64_t calls = cost / US * (50 + next_random(&seed) % 200) / 100 / 50 * 50;
        char config[1024];
        snprintf(config, sizeof config, "OPT.speed=%d\nOPT.compileTime=%dus\n%s" PLAIN, (int)speed,
                 (int)(cost / US), round % 2 ? SAMPLES : "");
        open_world(config);
        world.call_time[1] = US / speed;
        world.compile_time[1] = cost;
        const uint64_t never = calls * US;
        const uint64_t at_once = cost + calls * world.call_time[1];
        const double ratio =
            (double)call(mock_start(0, 0), calls) / (double)(never < at_once ? never : at_once);
        worst = ratio > worst ? ratio : worst;
        mock_close();
    }
    printf("# at worst %.2f times\n", worst);
    CHECK(worst <= 2);
}

/* The most that any run so far has taken, over the best choice for it in hindsight. */
static double worst_with_three_steps(const uint64_t speeds[3], const uint64_t costs[3])
{
    char config[2048];
    snprintf(config, sizeof config,
             "MID.speed=%d\nOPT.speed=%d\nMID.compileTime=%dus\nOPT.compileTime=%dus\n"
             "MID.compileTimePerByte=0\nOPT.useProfile=\nBASE.countTime=10us\n"
             "EB.tbsTimeout=1us\nP.tbsTimeout=1us\n" POLICY THREE_STEPS,
             (int)speeds[1], (int)speeds[2], (int)(costs[1] / US), (int)(costs[2] / US));
    open_world(config);
    for (size_t level = 0; level < 3; level++) {
        world.call_time[level] = 10 * US / speeds[level];
        world.compile_time[level] = costs[level];
    }
    struct mock_method *method = mock_start(0, 0);
    double worst = 0;
    uint64_t time = 0;
    for (uint64_t calls = 0; method->level < 2;) {
        const uint64_t more = 50 * (1 + calls / 25000);
        time += call_at_once(method, more);
        calls += more;
        uint64_t best = UINT64_MAX;
        for (size_t level = 0; level < 3; level++) {
            const uint64_t at_once = costs[level] + calls * world.call_time[level];
            best = at_once < best ? at_once : best;
        }
        worst = (double)time / (double)best > worst ? (double)time / (double)best : worst;
    }
    mock_close();
    return worst;
}

/* No rule can do better than 2.47, with each step far faster than the last, and MID at 0.68 of
 * OPT's cost. */
TEST(with_three_steps_it_stays_within_two_and_a_half_times_the_best_choice_in_hindsight)
{
    static const uint64_t gains[] = {2, 4, 5, 10, 25, 100};
    uint64_t seed = setting("SEED", 1);
    double worst = 0;
    for (uint64_t round = 0; round < 120; round++) {
        const uint64_t mid = round < 30 ? 100 : gains[next_random(&seed) % 6];
        const uint64_t gain = round < 30 ? 100 : gains[next_random(&seed) % 6];
        const uint64_t share = round < 30 ? 40 + 2 * round : 5 + next_random(&seed) % 120;
        const double ratio = worst_with_three_steps((uint64_t[]){1, mid, mid * gain},
                                                    (uint64_t[]){0, share * 2 * MS, 200 * MS});
        worst = ratio > worst ? ratio : worst;
    }
    printf("# at worst %.2f times\n", worst);
    CHECK(worst > 2.4 && worst <= 2.5);
}

TEST(after_a_change_of_phase_the_new_methods_go_first_and_the_old_are_dropped)
{
    open_world("em.queue.coldAfter=25ms\n" PLAIN);
    mock_run(mock_start(0, 0), 1000000, 0);
    mock_tick();
    struct mock_method *late = mock_start(1, 0);
    for (int i = 0; i < 3; i++) {
        mock_run(late, 11000, 0);
        mock_tick();
    }
    OK(em_drain(vm.em, EM_FOREVER, NULL));
    CHECK(vm.compiled_count == 1 && late->level == 1);
    CONTAINS(why(&vm.methods[0]), "it went cold");
    mock_close();
}

TEST(the_queue_goes_by_gain_for_cost_across_levels)
{
    for (uint64_t rate = 1; rate <= 100; rate *= 100) {
        open_world(THREE THREE_STEPS);
        world.compile_time[1] = MS;
        struct mock_method *upper = mock_start(0, 0);
        OK(em_method_force(vm.em, upper, "MID", NULL));
        mock_settle();
        mock_run(upper, 100000 * rate, 0);
        mock_run(mock_start(1, 0), 2000, 0);
        mock_settle();
        CHECK(vm.compiled_count == 3 && (vm.compiled[1] == upper) == (rate == 100));
        mock_close();
    }
}

TEST(it_passes_over_a_step_unless_a_later_one_reads_its_profile)
{
    const char *configs[] = {THREE THREE_STEPS, "OPT.useProfile=\n" THREE THREE_STEPS};
    for (uint32_t i = 0; i < 2; i++) {
        open_world(configs[i]);
        mock_run(mock_start(0, 0), 1000000, 0);
        mock_settle();
        CHECK(vm.methods[0].level == 1 + i && vm.compiled_count == 1);
        mock_close();
    }
}

#define PROFILING "MID.onlyProfiles=true\nMID.speed=0.5\n"

TEST(a_step_that_only_profiles_is_on_the_way_and_gets_no_forecast_of_another_s)
{
    open_world(PROFILING THREE THREE_STEPS);
    world = (struct world){{US, 2 * US, US / 10}, {0, MS, 9 * MS}};
    ABOUT(calls_until_compiled(0, 100000), 10000);
    EQUAL(vm.methods[0].level, 1);
    const em_event *promotion = em_snapshot_event(snapshot_now(), 0);
    SAME_TEXT(promotion->detail,
              "ran 10 ms so far; OPT would cost about 9 ms and save about 9 ms, by way of MID");
    EQUAL(promotion->expected_cost, 0);
    EQUAL(promotion->expected_saving, 0);
    call(&vm.methods[0], 10000);
    EQUAL(vm.methods[0].level, 2);
    mock_close();
}

static em_status refuse_the_last(em_job *job, em_error *error)
{
    snprintf(error->message, sizeof error->message, "too large");
    return job->level == 2 ? EM_ERROR_UNSUPPORTED : EM_OK;
}

TEST(a_method_does_not_end_in_code_that_only_profiles)
{
    open_world(PROFILING THREE THREE_STEPS);
    world = (struct world){{US, 2 * US, US / 10}, {0, MS, 9 * MS}};
    vm.on_compile = refuse_the_last;
    struct mock_method *method = mock_start(0, 0);
    call(method, 200000);
    CHECK(method->level == 0 && method->reverts == 1 && method->installs == 2);
    SAME_TEXT(why(method), "gave up, as OPT cannot compile it: too large");
    mock_close();
}

TEST(a_step_that_gains_nothing_does_not_block_the_one_that_reads_its_profile)
{
    open_world("MID.speed=1.001\nP.tbsTimeout=100us\n" THREE THREE_STEPS);
    world = (struct world){{US, US, US / 10}, {0, MS, 9 * MS}};
    ABOUT(calls_until_compiled(0, 100000), 10000);
    EQUAL(vm.methods[0].level, 1);
    call(&vm.methods[0], 11000);
    EQUAL(vm.methods[0].level, 2);
    mock_close();
}

TEST(only_its_mark_makes_a_step_one_that_only_profiles)
{
    open_world("MID.onlyProfiles=true\n" THREE THREE_STEPS); /* with a speed of 5 */
    ABOUT(calls_until_compiled(0, 100000), 10000);
    mock_close();
    open_world("MID.speed=0.5\nEB.tbsTimeout=100us\n" THREE THREE_STEPS);
    ABOUT(calls_until_compiled(0, 100000), 2000);
    mock_close();
}

TEST(a_method_that_was_forced_to_be_profiled_must_meet_the_whole_bar)
{
    open_world(PROFILING THREE THREE_STEPS);
    world = (struct world){{US, 2 * US, US / 10}, {0, MS, 9 * MS}};
    struct mock_method *method = mock_start(0, 0);
    OK(em_method_force(vm.em, method, "MID", NULL));
    call(method, 4000);
    mock_settle();
    EQUAL(method->level, 1);
    SAME_TEXT(strstr(why(method), "OPT would"), "OPT would cost about 9 ms and save about 7.5 ms");
    call(method, 1500);
    mock_settle();
    EQUAL(method->level, 2);
    mock_close();
}

TEST(a_slow_step_that_only_profiles_does_not_lower_the_guess_of_the_next)
{
    open_world(SAMPLES PROFILING THREE THREE_STEPS);
    world = (struct world){{US, 20 * US, US / 10}, {0, MS, 9 * MS}};
    call(mock_start(0, 0), 20000);
    EQUAL(vm.methods[0].level, 2);
    ABOUT(calls_until_compiled(1, 100000), 10000);
    mock_close();
}

TEST(an_unspent_allowance_lowers_the_bar_until_a_compile_has_used_it)
{
    open_world(SAMPLES "em.compileAllowance=40\n" PLAIN);
    em_sample(vm.em, NULL, 0, 80 * MS);
    struct mock_method *method = mock_start(0, 0);
    call(method, 4000);
    CONTAINS(why(method), "about 9 ms (counted as 4.7 ms, as little has been compiled lately)");
    call(method, 1500);
    EQUAL(method->level, 1);
    ABOUT(calls_until_compiled(1, 100000), 9100);
    mock_close();
}

TEST(the_allowance_is_whole_in_a_long_run_and_saves_up_no_more_than_a_second)
{
    open_world(SAMPLES "em.compileAllowance=1\n" PLAIN);
    em_sample(vm.em, NULL, 0, 7200 * MS);
    struct mock_method *method = mock_start(0, 0);
    call(method, 10);
    CONTAINS(why(method), "about 9 ms (counted as 1 ms,");
    em_sample(vm.em, NULL, 0, 3600000 * MS);
    call(method, 10);
    CONTAINS(why(method), "about 9 ms (counted as 80 us,");
    mock_close();
}

TEST(a_long_call_gets_a_way_into_the_new_code_and_short_ones_do_not)
{
    open_world(PLAIN);
    mock_run(mock_start(0, 0), 1, 11000);
    mock_run(mock_start(1, 0), 1000, 10000);
    mock_settle();
    CHECK(vm.methods[0].job.osr && vm.methods[0].job.backedge == BACKEDGE);
    CHECK(vm.methods[1].level == 1 && !vm.methods[1].job.osr);
    mock_run_at(&vm.methods[1], 0, 0, 9000);
    mock_settle();
    EQUAL(vm.methods[1].compiles, 2);
    mock_run_at(&vm.methods[1], 0, 0, 3000);
    mock_settle();
    EQUAL(vm.methods[1].job.reason, EM_JOB_OSR);
    mock_close();
}

TEST(an_invalidation_doubles_the_bar)
{
    open_world(PLAIN);
    struct mock_method *method = mock_start(0, 0);
    call(method, 11000);
    OK(em_method_invalidate(vm.em, method, 1, "a guard failed", NULL));
    call(method, 19000);
    CONTAINS(why(method), "about 9 ms (counted as 18 ms, after a setback) and save about 17 ms");
    call(method, 2000);
    EQUAL(method->level, 1);
    mock_close();
}

TEST(running_code_may_ask_at_any_count_without_a_tick)
{
    open_world("P.profilerType=EB_PROFILER\nP.mode=SYNC\n" PLAIN);
    struct mock_method *method = mock_start(0, 0);
    for (int i = 1; i <= 4; i++) {
        mock_run(method, 3000, 0);
        OK(em_profile_reached(method->profiles[0][EM_COLLECTOR_ENTRY_BACKEDGE], EM_NO_KEY, NULL));
        EQUAL(state_of(method), i < 4 ? EM_STATE_COLD : EM_STATE_QUEUED);
    }
    mock_close();
}

static uint64_t time_of_a_seeded_run(void)
{
    uint64_t seed = 3;
    open_world("-XX:EB.tbsTimeout=1ms\n" SAMPLES THREE THREE_STEPS);
    world = (struct world){{US, US / 5, US / 10}, {0, MS, 9 * MS}};
    for (size_t i = 0; i < 40; i++)
        mock_start(i, 0);
    for (int i = 0; i < 1000; i++)
        call(&vm.methods[next_random(&seed) % (1 + next_random(&seed) % 40)], 2000);
    CHECK(vm.methods[0].level == 2 && stat_of("recompiled") < 70);
    const uint64_t time = vm.now;
    mock_close();
    return time;
}

TEST(under_the_host_s_clock_every_run_is_the_same)
{
    const uint64_t first = time_of_a_seeded_run();
    EQUAL(time_of_a_seeded_run(), first);
}

static atomic_bool may_go_on;

static em_status block_optimiser(em_job *job, em_error *error)
{
    (void)error;
    AWAIT(job->level < 2 || may_go_on);
    return EM_OK;
}

TEST(a_short_compile_does_not_wait_for_a_long_one)
{
    mock_reset();
    vm.host.now = NULL;
    vm.on_compile = block_optimiser;
    OK(mock_create("em.shortCompile=2ms\n" THREE THREE_STEPS, NULL));
    OK(em_start(vm.em, NULL));
    OK(em_method_force(vm.em, mock_start(0, 0), NULL, NULL));
    AWAIT(vm.methods[0].compiles == 2);
    mock_run(mock_start(1, 0), 2000, 0);
    AWAIT(vm.methods[1].level == 1);
    EQUAL(vm.methods[0].level, 0);
    may_go_on = true;
    mock_close();
}
