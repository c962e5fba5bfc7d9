#include "tests/unit/mock.h"

TEST(a_method_is_hot_at_the_entry_threshold_and_not_before)
{
    mock_open(TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    mock_run(method, 99, 999);
    mock_settle();
    EQUAL(method->level, 0);
    SAME_TEXT(why(method),
              "cold: 99 of 100 entries and 999 of 1,000 loop iterations, below the threshold");
    mock_run(method, 1, 0);
    mock_tick();
    EQUAL(method->hot_calls, 1);
    EQUAL(method->compiles, 1);
    SAME_TEXT(why(method), "queued for OPT, in a queue of 1");
    mock_settle();
    EQUAL(method->level, 1);
    CHECK(method->job.reason == EM_JOB_HOT && !method->job.osr);
    SAME_TEXT(why(method), "recompiled by OPT, the last step");
    SAME_TEXT(story(), "promoted queued compiled");
    EQUAL(em_snapshot_event(snapshot_now(), 0)->entries, 100);
    EQUAL(em_snapshot_event(snapshot_now(), 2)->waited, 10 * MS);
    mock_close();
}

TEST(a_profile_is_reported_once_and_stays_readable)
{
    mock_open(TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    for (int i = 0; i < 5; i++) {
        mock_run_at(method, 0, 1000, 0);
        mock_settle();
    }
    em_profile_info info = {.size = sizeof info};
    OK(em_profile_describe(em_profile_find(em_collector_find(vm.em, "P"), method), &info, NULL));
    CHECK(info.hot && info.entries == 5000 && info.checksum == CHECKSUM && info.counter_count == 4);
    CHECK(method->hot_calls == 1 && method->compiles == 2 && stat_of("promoted") == 1);
    mock_close();
}

TEST(one_call_with_a_hot_loop_gets_an_osr_request_that_names_the_backedge)
{
    mock_open(TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    mock_run(method, 1, 1000);
    mock_settle();
    CHECK(method->level == 1 && method->job.osr && method->job.backedge == BACKEDGE);
    EQUAL(stat_of("osr_compiles"), 1);
    mock_close();
}

TEST(a_frame_that_stays_in_old_code_gets_osr_jobs_but_not_for_ever)
{
    mock_open(TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    mock_run(method, 100, 0);
    mock_settle();
    for (int i = 0; i < 30; i++) {
        mock_run_at(method, 0, 0, 1000);
        mock_settle();
    }
    CHECK(method->job.reason == EM_JOB_OSR && method->job.level == 1);
    EQUAL(stat_of("osr_compiles"), 16);
    CHECK(stat_of("recompiled") == 1 && stat_of("promoted") == 1 && method->hot_calls == 1);
    mock_close();
}

TEST(an_edge_that_is_no_backedge_never_triggers)
{
    mock_open(TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    *em_profile_counter(method->profiles[0][EM_COLLECTOR_EDGE], 1) = 1000000;
    mock_settle();
    EQUAL(state_of(method), EM_STATE_COLD);
    mock_close();
}

TEST(scans_keep_to_the_first_delay_and_the_period)
{
    mock_open(TWO_STEPS "P.tbsInitialTimeout=25ms\n");
    mock_run(mock_start(0, 0), 100, 0);
    uint64_t next = 0;
    OK(em_tick(vm.em, &next, NULL));
    CHECK(next == 1025 * MS && vm.collects == 0 && stat_of("promoted") == 0);
    vm.now = next;
    OK(em_tick(vm.em, &next, NULL));
    CHECK(next == 1035 * MS && vm.collects == 1 && stat_of("promoted") == 1);
    mock_close();
}

TEST(a_sync_collector_promotes_when_the_code_calls_and_never_in_a_scan)
{
    mock_open(THREE_STEPS "EB.mode=SYNC\n");
    struct mock_method *method = mock_start(0, 0);
    em_profile *profile = method->profiles[0][EM_COLLECTOR_ENTRY_BACKEDGE];
    OK(em_profile_reached(profile, 5, NULL));
    mock_run(method, 1, 100);
    mock_settle();
    EQUAL(method->hot_calls, 0);
    OK(em_profile_reached(profile, 5, NULL));
    OK(em_profile_reached(profile, 5, NULL));
    CHECK(method->hot_calls == 1 && state_of(method) == EM_STATE_QUEUED);
    mock_settle();
    CHECK(method->level == 1 && method->job.osr && method->job.backedge == 5);
    mock_close();
}

TEST(a_method_climbs_a_chain_one_profile_at_a_time)
{
    mock_open(THREE_STEPS);
    struct mock_method *method = mock_start(0, 0);
    mock_run(method, 10, 0);
    mock_settle();
    mock_run(method, 99, 0);
    mock_settle();
    SAME_TEXT(why(method), "recompiled by MID; since then 99 of 100 entries, below the threshold");
    mock_run(method, 1, 0);
    mock_settle();
    CHECK(method->level == 2 && method->hot_calls == 2);
    EQUAL(record_of(snapshot_now(), method)->calls, 110);
    EQUAL(record_of(snapshot_now(), method)->counts, EM_COUNTS_STOPPED);
    mock_close();
}

TEST(a_hot_method_on_the_last_step_is_reported_and_stays)
{
    mock_open("-XX:main.jits=BASE\n" TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    mock_run(method, 100, 0);
    mock_settle();
    CHECK(method->hot_calls == 1 && state_of(method) == EM_STATE_HOT);
    CONTAINS(why(method), "no step comes next");
    mock_close();
}

TEST(steady_class_loading_does_not_postpone_promotion)
{
    mock_open(TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    for (size_t i = 1; i <= 10; i++) {
        for (size_t j = 0; j < 100; j++)
            mock_start(i * 100 + j, 1);
        mock_run(method, 10, 0);
        mock_settle();
    }
    EQUAL(method->level, 1);
    mock_close();
}

TEST(a_burst_larger_than_the_queue_loses_no_method)
{
    mock_open(TWO_STEPS "em.queue.size=100\n");
    for (size_t i = 0; i < 3000; i++)
        mock_run(mock_start(i, i % 4), 100, 0);
    for (int i = 0; i < 30; i++) {
        mock_tick();
        EQUAL(stat_of("queue_length"), 100);
        OK(em_drain(vm.em, EM_FOREVER, NULL));
    }
    for (size_t i = 0; i < 3000; i++)
        CHECK(vm.methods[i].level == 1 && vm.methods[i].hot_calls == 1);
    mock_close();
}

TEST(counts_decay_so_that_a_trickle_never_gets_hot)
{
    mock_open(TWO_STEPS "P.halfLife=10ms\n");
    struct mock_method *method = mock_start(0, 0);
    for (int i = 0; i < 50; i++) {
        mock_run(method, 40, 0);
        mock_settle();
    }
    EQUAL(method->level, 0);
    EQUAL(record_of(snapshot_now(), method)->counts, EM_COUNTS_DECAYED);
    mock_run(method, 70, 0);
    mock_settle();
    EQUAL(method->level, 1);
    mock_close();
}

TEST(running_code_is_told_at_which_count_to_ask_next)
{
    mock_open("P.profilerType=EB_PROFILER\nP.mode=SYNC\n" TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    const em_profile *profile = method->profiles[0][EM_COLLECTOR_ENTRY_BACKEDGE];
    EQUAL(em_profile_due(profile), 100);
    mock_run(method, 100, 0);
    EQUAL(em_profile_due(profile), 200);
    EQUAL(em_profile_due(NULL), UINT64_MAX);
    mock_close();
    mock_open("P.entryThreshold=never\n" TWO_STEPS);
    EQUAL(em_profile_due(mock_start(0, 0)->profiles[0][EM_COLLECTOR_EDGE]), UINT64_MAX);
    mock_close();
}

TEST(a_loop_of_short_calls_gets_a_way_in_only_once_a_frame_stays_in_it)
{
    mock_open("P.longLoop=500\n" TWO_STEPS);
    mock_run(mock_start(0, 0), 1, 1000);
    mock_run(mock_start(1, 0), 10, 1000);
    mock_settle();
    CHECK(vm.methods[0].job.osr && vm.methods[1].level == 1 && !vm.methods[1].job.osr);
    mock_run_at(&vm.methods[1], 0, 10, 1000);
    mock_settle();
    EQUAL(vm.methods[1].job.reason, EM_JOB_OSR);
    mock_close();
}
