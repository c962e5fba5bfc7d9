/* A host says how much more a method will run. */
#include "tests/unit/world.h"

static uint64_t time_with(uint64_t calls, uint64_t more, uint32_t sureness)
{
    open_world(PLAIN);
    struct mock_method *method = mock_start(0, 0);
    OK(em_method_expect(vm.em, method, more, sureness, NULL));
    const uint64_t time = call(method, calls);
    mock_close();
    return time;
}

TEST(a_sure_horizon_compiles_at_once_what_will_pay_and_leaves_what_will_not)
{
    CHECK(time_with(15000, 15000, 100) < 10800 * US); /* at once would be 10.5 ms */
    CHECK(time_with(15000, 0, 0) > 19 * MS);
    EQUAL(time_with(9500, 9500, 100), 9500 * US);
}

TEST(a_method_that_is_about_to_end_is_left_and_says_why)
{
    open_world(PLAIN);
    struct mock_method *method = mock_start(0, 0);
    call(method, 9000);
    OK(em_method_expect(vm.em, method, 5000, 90, NULL));
    call(method, 3000);
    SAME_TEXT(why(method), "cold: ran 12 ms so far, with 2 ms taken to be left; OPT would cost "
                           "about 9 ms and save about 1.8 ms");
    OK(em_method_expect(vm.em, method, 0, 0, NULL));
    call(method, 100);
    EQUAL(method->level, 1);
    mock_close();
}

TEST(a_method_that_outruns_its_horizon_is_compiled_after_all)
{
    open_world(PLAIN);
    struct mock_method *method = mock_start(0, 0);
    OK(em_method_expect(vm.em, method, 5000, 100, NULL));
    call(method, 14000);
    EQUAL(method->level, 0);
    call(method, 3000);
    EQUAL(method->level, 1);
    mock_close();
}

TEST(a_horizon_that_is_always_too_near_delays_a_compile_only_as_far_as_its_sureness_allows)
{
    open_world(PLAIN);
    struct mock_method *method = mock_start(0, 0);
    uint64_t calls = 0;
    for (; method->level == 0 && calls < 100000; calls += 50) {
        OK(em_method_expect(vm.em, method, 100, 75, NULL));
        call(method, 50);
    }
    ABOUT(calls, 40000);
    mock_close();
}

TEST(any_horizon_stays_within_its_bound_of_having_none)
{
    uint64_t seed = setting("SEED", 1);
    for (int round = 0; round < 100; round++) {
        const uint32_t sureness = (uint32_t)(next_random(&seed) % 96);
        const uint64_t calls = UINT64_C(50) << next_random(&seed) % 11;
        const uint64_t more = round % 10 ? UINT64_C(1) << next_random(&seed) % 24 : UINT64_MAX;
        const double bound = 1 + 100.0 / (100 - sureness);
        CHECK((double)time_with(calls, more, sureness) <= bound * (double)time_with(calls, 0, 0));
    }
}

TEST(thresholds_take_no_notice_of_a_horizon_and_a_bad_one_is_an_error)
{
    mock_open(TWO_STEPS);
    EQUAL(em_method_expect(vm.em, vm.methods, 1, 50, NULL), EM_ERROR_NOT_FOUND);
    struct mock_method *method = mock_start(0, 0);
    EQUAL(em_method_expect(vm.em, method, 1, 101, NULL), EM_ERROR_ARGUMENT);
    OK(em_method_expect(vm.em, method, 1000000, 100, NULL));
    mock_run(method, 99, 0);
    mock_settle();
    EQUAL(method->level, 0);
    mock_close();
}
