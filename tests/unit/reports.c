/* A VM whose compilers are its own: requests, and the reports that answer them. */
#include "tests/unit/mock.h"

#define ASKING "-XX:OPT.file=vm\n-XX:em.askTimeout=100ms\n" TWO_STEPS
#define PRICED                                                                                     \
    "em.policy=COST_BENEFIT\nBASE.countTime=1us\nOPT.compileTime=9ms\nOPT.compileTimePerByte=0\n"  \
    "OPT.speed=10\nem.spareCorePrice=10\n" ASKING

static uint32_t asks;
static em_status (*on_ask)(em_job *job);

static em_status ask(void *context, em_job *job, em_error *error)
{
    (void)context, (void)error;
    asks++;
    return on_ask ? on_ask(job) : EM_OK;
}

static struct mock_method *open_vm(const char *config)
{
    mock_open(config);
    asks = 0;
    on_ask = NULL;
    OK(em_step_register(vm.em, "vm", &(em_step){.size = sizeof(em_step), .ask = ask}, NULL));
    return mock_start(0, 0);
}

static em_status report(struct mock_method *method, uint32_t level, uint64_t cost,
                        const char *declined)
{
    return em_method_report(vm.em, method, &(em_outcome){sizeof(em_outcome), level, cost, declined},
                            NULL);
}

static void run(struct mock_method *method, uint64_t calls)
{
    mock_run_at(method, 0, calls, 0);
    mock_settle();
}

static const em_event *event_at(size_t index)
{
    const em_event *event = em_snapshot_event(snapshot_now(), index);
    CHECK(event);
    return event;
}

TEST(a_request_stays_open_until_the_vm_reports_its_level)
{
    struct mock_method *method = open_vm(ASKING);
    run(method, 100);
    run(method, 1000);
    EQUAL(asks, 1);
    EQUAL(stat_of("queue_length"), 1);
    SAME_TEXT(why(method), "the VM has been asked for OPT");
    OK(report(method, 1, 3 * MS, NULL));
    SAME_TEXT(why(method), "recompiled by OPT, the last step");
    SAME_TEXT(story(), "promoted queued compiled");
    EQUAL(event_at(2)->duration, 3 * MS);
    EQUAL(event_at(2)->waited, 7 * MS);
    CHECK(!event_at(2)->detail);
    EQUAL(stat_of("queue_length"), 0);
    EQUAL(method->installs + method->discards, 1);
    mock_close();
}

static em_status answer_at_once(em_job *job)
{
    return report(job->method, 1, MS, NULL);
}

TEST(the_answer_may_come_before_the_step_has_returned)
{
    struct mock_method *method = open_vm(ASKING);
    on_ask = answer_at_once;
    run(method, 100);
    SAME_TEXT(story(), "promoted queued compiled");
    EQUAL(state_of(method), EM_STATE_RECOMPILED);
    mock_close();
}

TEST(a_declined_request_is_made_again_with_back_off)
{
    struct mock_method *method = open_vm(ASKING);
    run(method, 100);
    OK(report(method, 0, 0, "the code cache is full"));
    CONTAINS(why(method), "OPT failed 1 of 4 times: the code cache is full");
    run(method, 199);
    EQUAL(asks, 1);
    run(method, 1);
    EQUAL(asks, 2);
    mock_close();
}

TEST(a_lost_request_fails_and_a_late_answer_still_counts)
{
    struct mock_method *method = open_vm(ASKING);
    run(method, 100);
    for (int ticks = 0; ticks < 9; ticks++)
        run(method, 1);
    EQUAL(state_of(method), EM_STATE_COMPILING);
    run(method, 1);
    CONTAINS(why(method), "OPT failed 1 of 4 times: the VM did not answer in time");
    OK(report(method, 1, MS, NULL));
    SAME_TEXT(why(method), "recompiled by OPT, the last step");
    mock_close();
}

TEST(a_request_ends_without_a_failure_when_its_method_goes_cold)
{
    struct mock_method *method = open_vm("em.queue.coldAfter=20ms\n" ASKING);
    run(method, 100);
    run(method, 0);
    run(method, 0);
    SAME_TEXT(story(), "promoted queued dropped");
    CONTAINS(why(method), "its request to the VM was dropped: it went cold");
    run(method, 100);
    EQUAL(asks, 2);
    mock_close();
}

TEST(a_forced_request_is_made_once_whether_it_goes_cold_or_is_lost)
{
    struct mock_method *method = open_vm("em.queue.coldAfter=20ms\n" ASKING);
    for (uint32_t calls = 0; calls < 2; calls++) {
        OK(em_method_force(vm.em, method, NULL, NULL));
        for (int ticks = 0; ticks < 30; ticks++)
            run(method, calls);
        EQUAL(asks, calls + 1);
        EQUAL(stat_of("queue_length"), 0);
    }
    SAME_TEXT(story(), "queued dropped queued failed");
    mock_close();
}

TEST(the_vm_may_overtake_the_queue_and_take_a_method_down_any_number_of_times)
{
    struct mock_method *method = open_vm("em.maxInvalidations=1\n" ASKING);
    mock_run(method, 100, 0);
    mock_tick();
    OK(report(method, 1, MS, NULL));
    SAME_TEXT(story(), "promoted queued dropped compiled");
    SAME_TEXT(event_at(3)->detail, "by the VM's own choice");
    for (uint32_t round = 1; round <= 3; round++) {
        OK(report(method, 0, 0, NULL));
        CONTAINS(why(method), "invalidated: the VM went back to earlier code");
        run(method, 100);
        EQUAL(asks, round);
        OK(report(method, 1, MS, NULL));
    }
    EQUAL(method->reverts, 0);
    mock_close();
}

TEST(an_unload_or_a_stop_ends_the_open_requests)
{
    struct mock_method *first = open_vm(ASKING);
    struct mock_method *second = mock_start(1, 1);
    run(first, 100);
    run(second, 100);
    OK(em_loader_unload(vm.em, &vm.loaders[0], NULL));
    EQUAL(vm.loaders[0].releases, 1);
    EQUAL(report(first, 1, MS, NULL), EM_ERROR_NOT_FOUND);
    EQUAL(stat_of("queue_length"), 1);
    OK(em_stop(vm.em, 0, NULL));
    EQUAL(stat_of("queue_length"), 0);
    mock_close();
}

TEST(the_counts_of_a_reported_method_are_never_called_complete)
{
    struct mock_method *method = open_vm(ASKING);
    run(method, 5);
    EQUAL(record_of(snapshot_now(), method)->counts, EM_COUNTS_COMPLETE);
    OK(report(method, 0, 0, NULL));
    EQUAL(record_of(snapshot_now(), method)->counts, EM_COUNTS_SAMPLED);
    SAME_TEXT(story(), "");
    mock_close();
}

TEST(reported_costs_and_a_spare_core_move_the_bar)
{
    struct mock_method *method = open_vm(PRICED);
    run(method, 5000);
    CONTAINS(why(method), "OPT would cost about 9 ms and save about 4.5 ms");
    struct mock_method *other = mock_start(1, 0);
    for (int compiles = 0; compiles < 3; compiles++)
        OK(report(other, 1, 40 * MS, NULL));
    CONTAINS(why(method), "OPT would cost about 40 ms and save");
    OK(em_report_spare_core(vm.em, 50, NULL));
    CONTAINS(why(method), "(counted as 22 ms, on a spare core)");
    run(method, 2000);
    EQUAL(asks, 0);
    OK(em_report_spare_core(vm.em, 100, NULL));
    run(method, 5000);
    EQUAL(asks, 1);
    mock_close();
}

static void report_during_install(const em_job *job)
{
    EQUAL(job->level == 0 ? EM_ERROR_STATE : report(job->method, 0, 0, NULL), EM_ERROR_STATE);
}

TEST(a_report_that_cannot_be_true_is_refused)
{
    struct mock_method *method = open_vm(TWO_STEPS);
    em_error error;
    EQUAL(em_method_report(vm.em, method, &(em_outcome){sizeof(em_outcome), 2}, &error),
          EM_ERROR_ARGUMENT);
    SAME_TEXT(error.message, "the method's levels are 0 to 1, and not 2");
    EQUAL(em_method_report(vm.em, method, &(em_outcome){0}, NULL), EM_ERROR_ARGUMENT);
    EQUAL(em_report_spare_core(vm.em, 101, NULL), EM_ERROR_ARGUMENT);
    EQUAL(em_step_register(vm.em, "neither", &(em_step){sizeof(em_step)}, NULL), EM_ERROR_ARGUMENT);
    vm.on_install = report_during_install;
    run(method, 100);
    EQUAL(method->level, 1);
    mock_close();
}

TEST(a_step_that_asks_takes_no_first_run)
{
    open_vm("-XX:BASE.file=vm\n" TWO_STEPS);
    EQUAL(asks, 0);
    EQUAL(vm.methods[0].level, 1);
    mock_close();
}

TEST(only_loops_after_the_vm_s_own_compile_show_a_frame_in_old_code)
{
    const em_step step = {.size = sizeof step, .ask = ask, .osr = true};
    mock_open(PRICED);
    asks = 0;
    on_ask = NULL;
    OK(em_step_register(vm.em, "vm", &step, NULL));
    run(mock_start(1, 0), 50000);
    struct mock_method *method = mock_start(0, 0);
    mock_run_at(method, 0, 1, 50000);
    OK(report(method, 1, 9 * MS, NULL));
    mock_settle();
    EQUAL(asks, 1);
    mock_run_at(method, 0, 0, 50000);
    mock_settle();
    EQUAL(asks, 2);
    mock_close();
}
