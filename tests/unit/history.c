/* A host keeps a method's history between its lives, and limits how long a compile may take. */
#include "tests/unit/world.h"

static em_history history;
static uint64_t optimised_time;
static uint64_t compile_time;

static void forget(void)
{
    history = (em_history){0};
    optimised_time = US / 10;
    compile_time = 9 * MS;
}

/* One life, in an EM of its own that has compiled before. Returns the calls that it made in BASE.
 */
static uint64_t live_expecting(uint64_t calls, uint64_t more, uint32_t sureness)
{
    open_world(PLAIN);
    calls_until_compiled(1, 20000);
    world.call_time[1] = optimised_time;
    world.compile_time[1] = compile_time;
    struct mock_method *method = mock_start(0, 0);
    OK(em_method_recall(vm.em, method, &history, NULL));
    OK(em_method_expect(vm.em, method, more, sureness, NULL));
    OK(em_sample_runs(vm.em, method, 0, 100, 100 * US, NULL));
    uint64_t made = 0;
    for (; made < calls && method->level == 0; made += 50)
        call(method, 50);
    if (method->level > 0)
        OK(em_sample_runs(vm.em, method, 1, 100, 100 * optimised_time, NULL));
    OK(em_method_remember(vm.em, method, calls, &history, NULL));
    mock_close();
    return made;
}

static uint64_t live(uint64_t calls)
{
    return live_expecting(calls, 0, 0);
}

TEST(a_method_that_ran_long_before_is_compiled_earlier_each_time)
{
    forget();
    ABOUT(live(50000), 10000);
    ABOUT(live(50000), 1000);
    CHECK(live(50000) <= 150);
}

TEST(a_compile_that_the_end_of_a_life_would_not_repay_is_not_made_again)
{
    forget();
    optimised_time = US / 2;
    ABOUT(live(12000), 10000);
    EQUAL(live(12000), 12000);
}

TEST(a_history_recovers_when_lives_grow_shorter_or_longer)
{
    forget();
    for (int i = 0; i < 4; i++)
        live(50000);
    CHECK(live(3000) < 3000);
    EQUAL(live(3000), 3000);
    /* Having outrun the short lives, it is taken for one of the long. */
    ABOUT(live(50000), 4500);
    for (int i = 0; i < 4; i++)
        live(3000);
    ABOUT(live(50000), 10000);
}

TEST(the_surer_horizon_counts_and_of_two_alike_the_nearer)
{
    forget();
    live(50000);
    live(50000);
    CHECK(live_expecting(50000, 3000, 90) <= 150);
    EQUAL(live_expecting(3000, 3000, 99), 3000);
    EQUAL(live_expecting(2900, 50000, 99), 2900);
    /* A life that is a little longer than the last does not fall back on the far horizon. */
    EQUAL(live_expecting(3300, 50000, 99), 3300);
}

TEST(a_step_that_saved_this_method_nothing_is_left_until_that_is_forgotten)
{
    forget();
    optimised_time = US;
    ABOUT(live(30000), 10000);
    for (int i = 0; i < 16; i++)
        EQUAL(live(30000), 30000);
    CHECK(live(30000) <= 150);
}

TEST(a_compile_that_was_dear_for_this_method_is_priced_so_for_a_while)
{
    forget();
    compile_time = 90 * MS;
    ABOUT(live(50000), 10000);
    for (int i = 0; i < 16; i++)
        EQUAL(live(50000), 50000);
    CHECK(live(50000) <= 150);
}

TEST(no_compile_is_chosen_that_might_outlast_the_time_left)
{
    open_world(PLAIN);
    struct mock_method *method = mock_start(0, 0);
    em_limit_compiles(vm.em, 17 * MS);
    call(method, 20000);
    SAME_TEXT(why(method),
              "cold: ran 20 ms so far; OPT would cost about 9 ms and save about 18 ms, "
              "but might not end in the 17 ms that are left");
    em_limit_compiles(vm.em, 19 * MS);
    call(method, 20000);
    EQUAL(method->level, 1);
    mock_close();
}

static uint32_t first_level_with(uint64_t more, uint64_t time_left)
{
    open_world("-XX:EB.tbsTimeout=100us\n-XX:OPT.useProfile=\n" THREE THREE_STEPS);
    struct mock_method *method = mock_start(0, 0);
    em_limit_compiles(vm.em, time_left);
    OK(em_method_expect(vm.em, method, more, 99, NULL));
    while (method->level == 0)
        call_at_once(method, 250);
    const uint32_t level = method->level;
    mock_close();
    return level;
}

TEST(a_far_horizon_passes_over_the_cheap_step_unless_only_that_fits)
{
    EQUAL(first_level_with(20000, EM_FOREVER), 1);
    EQUAL(first_level_with(1000000, EM_FOREVER), 2);
    EQUAL(first_level_with(1000000, 10 * MS), 1);
}

/* Both steps pay, and MID the more. */
static uint32_t level_of_life(void)
{
    open_world("-XX:EB.tbsTimeout=100us\n-XX:OPT.useProfile=\n" THREE THREE_STEPS);
    world.compile_time[1] = MS;
    world.compile_time[2] = 9 * MS;
    struct mock_method *method = mock_start(0, 0);
    OK(em_method_recall(vm.em, method, &history, NULL));
    OK(em_method_expect(vm.em, method, 30000, 99, NULL));
    OK(em_sample_runs(vm.em, method, 0, 100, 100 * US, NULL));
    while (method->level == 0)
        call(method, 50);
    const uint32_t level = method->level;
    OK(em_sample_runs(vm.em, method, level, 100, level == 1 ? 20 * US : 10 * US, NULL));
    OK(em_method_remember(vm.em, method, 30000, &history, NULL));
    mock_close();
    return level;
}

TEST(a_later_step_that_would_pay_too_is_tried_once_and_then_the_better_is_kept)
{
    forget();
    EQUAL(level_of_life(), 1);
    EQUAL(level_of_life(), 2);
    EQUAL(level_of_life(), 1);
    EQUAL(level_of_life(), 1);
}

TEST(methods_that_wait_for_memory_in_their_new_code_do_not_shut_the_step_out)
{
    open_world(PLAIN);
    for (size_t i = 0; i < 10; i++) {
        ABOUT(calls_until_compiled(i, 20000), 10000);
        OK(em_sample_runs(vm.em, &vm.methods[i], 0, 100, 100 * US, NULL));
        OK(em_sample_runs(vm.em, &vm.methods[i], 1, 100, 400 * US, NULL));
    }
    mock_close();
}

TEST(a_steps_own_load_time_is_charged_until_it_has_compiled)
{
    open_world("OPT.loadTime=9ms\n" PLAIN);
    ABOUT(calls_until_compiled(0, 100000), 20000);
    ABOUT(calls_until_compiled(1, 100000), 10000);
    mock_close();
}

TEST(a_history_is_given_once_and_thresholds_keep_none)
{
    forget();
    live(100);
    em_history kept = history;
    open_world(PLAIN);
    EQUAL(em_method_recall(vm.em, vm.methods, &kept, NULL), EM_ERROR_NOT_FOUND);
    struct mock_method *method = mock_start(0, 0);
    EQUAL(em_method_recall(vm.em, method, NULL, NULL), EM_ERROR_ARGUMENT);
    OK(em_method_recall(vm.em, method, &kept, NULL));
    EQUAL(em_method_recall(vm.em, method, &kept, NULL), EM_ERROR_EXISTS);
    mock_close();

    mock_open(TWO_STEPS);
    method = mock_start(0, 0);
    OK(em_method_recall(vm.em, method, &kept, NULL));
    OK(em_method_remember(vm.em, method, 100, &kept, NULL));
    CHECK(memcmp(&kept, &history, sizeof kept) != 0);
    CHECK(memcmp(&kept, &(em_history){0}, sizeof kept) == 0);
    mock_close();
}

static bool may_estimate(const char *config)
{
    em_collector_info info = {.size = sizeof info};
    mock_open(config);
    OK(em_collector_describe(em_collector_find(vm.em, "P"), &info, NULL));
    mock_close();
    return info.may_estimate;
}

TEST(counts_may_be_estimated_only_if_nothing_needs_them_exact)
{
    CHECK(may_estimate(PLAIN));
    CHECK(!may_estimate(TWO_STEPS));
    CHECK(!may_estimate("em.profile.out=/dev/null\n" PLAIN));
}
