#include "tests/unit/mock.h"

TEST(the_highest_recent_rate_goes_first)
{
    mock_open(TWO_STEPS);
    const uint64_t at_first[] = {9000, 100, 500};
    const uint64_t lately[] = {1, 300, 20};
    for (size_t i = 0; i < 3; i++)
        mock_run(mock_start(i, 0), at_first[i], 0);
    mock_tick();
    for (size_t i = 0; i < 3; i++)
        mock_run(&vm.methods[i], lately[i], 0);
    mock_settle();
    CHECK(vm.compiled[0] == &vm.methods[1] && vm.compiled[1] == &vm.methods[2]);
    mock_close();
}

TEST(overdue_work_gets_every_other_turn)
{
    mock_open(TWO_STEPS "em.queue.maxWait=15ms\n");
    mock_run(mock_start(0, 0), 100, 0);
    mock_tick();
    mock_tick();
    for (size_t i = 1; i < 5; i++)
        mock_run(mock_start(i, 0), 10000, 0);
    mock_settle();
    CHECK(vm.compiled[0] == &vm.methods[0]);
    mock_close();
}

TEST(thresholds_rise_with_the_length_of_the_queue)
{
    mock_open(TWO_STEPS "em.queue.loadFactor=2\n");
    for (size_t i = 0; i < 4; i++)
        mock_run(mock_start(i, 0), 100, 0);
    mock_tick();
    struct mock_method *late = mock_start(4, 0);
    mock_run(late, 299, 0);
    mock_tick();
    SAME_TEXT(why(late), "cold: 299 of 300 entries, below the threshold (raised for a queue of 4)");
    OK(em_drain(vm.em, EM_FOREVER, NULL));
    mock_settle();
    EQUAL(late->level, 1);
    mock_close();
}

TEST(work_that_goes_cold_is_dropped_and_can_come_back)
{
    mock_open(TWO_STEPS "em.queue.coldAfter=20ms\n");
    struct mock_method *method = mock_start(0, 0);
    mock_run(method, 100, 0);
    for (int i = 0; i < 4; i++)
        mock_tick();
    CONTAINS(why(method),
             "0 of 100 entries, below the threshold; dropped from the queue: it went cold");
    mock_run(method, 100, 0);
    mock_settle();
    SAME_TEXT(story(), "promoted queued dropped promoted queued compiled");
    EQUAL(method->hot_calls, 1);
    mock_close();
}

TEST(forcing_takes_a_method_to_any_later_step)
{
    mock_open(THREE_STEPS "em.queue.size=2\n");
    struct mock_method *top = mock_start(0, 0);
    struct mock_method *middle = mock_start(1, 0);
    EQUAL(em_method_force(vm.em, top, "NONE", NULL), EM_ERROR_NOT_FOUND);
    OK(em_method_force(vm.em, top, NULL, NULL));
    OK(em_method_force(vm.em, middle, "MID", NULL));
    EQUAL(em_method_force(vm.em, mock_start(2, 0), NULL, NULL), EM_ERROR_LIMIT);
    OK(em_drain(vm.em, EM_FOREVER, NULL));
    CHECK(top->level == 2 && top->compiles == 2 && top->job.reason == EM_JOB_FORCED);
    EQUAL(middle->level, 1);
    OK(em_method_force(vm.em, top, "MID", NULL));
    EQUAL(stat_of("queue_length"), 0);
    mock_close();
}

static em_status force_from_compile(em_job *job, em_error *error)
{
    return job->level == 1 ? em_method_force(vm.em, job->method, NULL, error) : EM_OK;
}

TEST(forcing_during_a_compile_takes_effect_after_it)
{
    mock_open(THREE_STEPS);
    vm.on_compile = force_from_compile;
    mock_run(mock_start(0, 0), 10, 0);
    mock_settle();
    EQUAL(vm.methods[0].level, 2);
    mock_close();
}

static uint64_t order_of_a_seeded_run(void)
{
    uint64_t seed = 7;
    uint64_t order = 0;
    mock_open(THREE_STEPS);
    for (size_t i = 0; i < 300; i++)
        mock_start(i, i % 3);
    for (int round = 0; round < 40; round++) {
        for (int i = 0; i < 100; i++)
            mock_run(&vm.methods[next_random(&seed) % 300], next_random(&seed) % 30, 5);
        mock_settle();
    }
    CHECK(vm.compiled_count > 400);
    for (size_t i = 0; i < vm.compiled_count; i++)
        order = order * 31 + (uint64_t)(vm.compiled[i] - vm.methods);
    mock_close();
    return order;
}

TEST(without_threads_every_run_makes_the_same_decisions)
{
    const uint64_t first = order_of_a_seeded_run();
    EQUAL(order_of_a_seeded_run(), first);
}

TEST(the_event_log_keeps_the_newest)
{
    mock_open(TWO_STEPS "em.events=2\n");
    mock_run(mock_start(0, 0), 100, 0);
    mock_settle();
    SAME_TEXT(story(), "queued compiled");
    EQUAL(stat_of("events_lost"), 1);
    mock_close();
}

TEST(a_forced_method_backs_off_after_invalidation)
{
    mock_open(TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    mock_run(method, 99, 0);
    OK(em_method_force(vm.em, method, NULL, NULL));
    mock_settle();
    OK(em_method_invalidate(vm.em, method, 1, "guard", NULL));
    mock_run(method, 1, 0);
    mock_settle();
    EQUAL(method->level, 0);
    mock_close();
}

TEST(a_lower_force_does_not_cancel_a_higher_one)
{
    mock_open(THREE_STEPS);
    struct mock_method *method = mock_start(0, 0);
    OK(em_method_force(vm.em, method, "OPT", NULL));
    OK(em_method_force(vm.em, method, "MID", NULL));
    mock_settle();
    EQUAL(method->level, 2);
    mock_close();
}

static em_status fail_once(em_job *job, em_error *error)
{
    (void)job, (void)error;
    return vm.methods[0].compiles == 2 ? EM_ERROR_COMPILE : EM_OK;
}

TEST(a_forced_compile_that_fails_once_is_tried_again)
{
    mock_open(TWO_STEPS);
    vm.on_compile = fail_once;
    struct mock_method *method = mock_start(0, 0);
    OK(em_method_force(vm.em, method, NULL, NULL));
    for (int i = 0; i < 500; i++)
        mock_settle();
    EQUAL(method->level, 1);
    mock_close();
}

TEST(a_method_on_a_lower_level_goes_before_a_faster_one_above)
{
    mock_open(THREE_STEPS);
    mock_run(mock_start(0, 0), 10, 0);
    mock_settle();
    mock_run(&vm.methods[0], 100000, 0);
    mock_run(mock_start(1, 0), 10, 0);
    mock_settle();
    CHECK(vm.compiled[1] == &vm.methods[1] && vm.compiled[2] == &vm.methods[0]);
    mock_close();
}

static em_status force_and_fail_once(em_job *job, em_error *error)
{
    if (vm.methods[0].compiles != 2)
        return EM_OK;
    OK(em_method_force(vm.em, job->method, "OPT", error));
    return EM_ERROR_COMPILE;
}

TEST(a_force_to_the_level_being_compiled_outlasts_that_compile_s_failure)
{
    mock_open(TWO_STEPS);
    vm.on_compile = force_and_fail_once;
    mock_run(mock_start(0, 0), 100, 0);
    mock_settle();
    CHECK(vm.methods[0].level == 1 && vm.methods[0].job.reason == EM_JOB_FORCED);
    mock_close();
}

TEST(a_dropped_method_is_not_called_cold_and_an_old_drop_is_no_reason)
{
    mock_open("em.queue.coldAfter=20ms\n" TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    mock_run(method, 130, 0);
    for (int i = 0; i < 4; i++)
        mock_tick();
    CONTAINS(why(method), "130 entries");
    CONTAINS(why(method), "dropped from the queue: it went cold while it waited");
    CHECK(state_of(method) != EM_STATE_COLD);
    mock_run(method, 100, 0);
    mock_settle();
    OK(em_method_invalidate(vm.em, method, 1, "a guard failed", NULL));
    CONTAINS(why(method), "a guard failed");
    CHECK(!strstr(why(method), "dropped"));
    mock_close();
}

TEST(a_flood_of_purges_leaves_the_promotions_in_the_event_log)
{
    mock_open("em.events=8\n" TWO_STEPS);
    mock_run(mock_start(0, 0), 100, 0);
    mock_settle();
    for (uintptr_t i = 0; i < 100; i++) {
        OK(em_loader_unload(vm.em, &vm.loaders[1], NULL));
        OK(em_loader_add(vm.em, &vm.loaders[1], NULL, NULL));
    }
    SAME_TEXT(story(), "promoted queued compiled purged purged purged purged purged");
    EQUAL(stat_of("events_lost"), 95);
    mock_close();
}
