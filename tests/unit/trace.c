#include "tests/unit/mock.h"

static char counting_entry;
static char plain_entry;

static em_trace *add_trace(uint32_t offset, uint64_t count)
{
    em_trace *trace = NULL;
    OK(em_trace_add(vm.methods[0].profiles[0][EM_COLLECTOR_TRACE], offset, 10, 40 + offset, &trace,
                    NULL));
    OK(em_trace_set_entries(trace, &counting_entry, &plain_entry, NULL));
    *em_trace_counter(trace) += count;
    return trace;
}

TEST(a_change_of_mode_goes_through_the_queue_and_unchains)
{
    mock_open(EVERY_KIND);
    mock_start(0, 0);
    const em_trace *trace = add_trace(0, 0);
    em_collector *collector = em_collector_find(vm.em, "T");
    OK(em_collector_set_counting(collector, EM_COUNTING_DISABLED, NULL));
    CHECK(em_trace_entry(trace) == &counting_entry && vm.unchains == 0);
    mock_settle();
    CHECK(em_trace_entry(trace) == &plain_entry && vm.unchains == 1);
    OK(em_collector_set_counting(collector, EM_COUNTING_CONTINUOUS, NULL));
    mock_settle();
    CHECK(em_trace_entry(trace) == &counting_entry && vm.unchains == 2);
    mock_close();
}

TEST(periodic_counting_opens_short_windows)
{
    char seen[13] = "";
    mock_open(EVERY_KIND "T.counting=PERIODIC\nT.window=10ms\nT.interval=30ms\n");
    mock_start(0, 0);
    const em_trace *trace = add_trace(0, 0);
    for (size_t i = 0; i < 12; i++) {
        seen[i] = em_trace_entry(trace) == &counting_entry ? '#' : '.';
        mock_settle();
    }
    SAME_TEXT(seen, "#...#...#...");
    EQUAL(vm.unchains, 6);
    mock_close();
}

TEST(the_trace_report_sorts_by_count_and_can_reset_as_it_goes)
{
    mock_open(EVERY_KIND);
    mock_start(0, 0);
    const em_trace *trace = add_trace(0, 250);
    add_trace(4, 750);
    CHECK(add_trace(0, 0) == trace);
    em_snapshot *snapshot = NULL;
    OK(em_snapshot_take(vm.em, EM_SNAPSHOT_RESET_TRACES, &snapshot, NULL));
    SAME_TEXT(report_text(snapshot, EM_REPORT_TRACES, NULL),
              "1,000 entries into compiled code\n"
              " share count offset length  line counts   step       method\n"
              " 75.0%   750      4     10    44 complete BASE       demo/Mock.m0(I)I\n"
              " 25.0%   250      0     10    40 complete BASE       demo/Mock.m0(I)I\n");
    em_snapshot_free(snapshot);
    EQUAL(*em_trace_counter(trace), 0);
    mock_close();
}

static void count_trace(struct mock_method *method)
{
    em_trace *trace;
    OK(em_trace_add(method->profiles[0][EM_COLLECTOR_TRACE], 0, 4, 1, &trace, NULL));
    *em_trace_counter(trace) += 5;
}

TEST(sampled_traces_are_not_reported_complete)
{
    mock_open(EVERY_KIND "T.counting=PERIODIC\n");
    count_trace(mock_start(0, 0));
    const char *text = report_text(snapshot_now(), EM_REPORT_TRACES, NULL);
    CONTAINS(text, "sampled");
    mock_close();
}

TEST(reset_traces_are_not_reported_complete)
{
    mock_open("chains=c\nc.jits=A\nA.file=mock\nA.genProfile=T\nT.profilerType=TRACE_PROFILER\n");
    count_trace(mock_start(0, 0));
    em_snapshot *first;
    OK(em_snapshot_take(vm.em, EM_SNAPSHOT_RESET_TRACES, &first, NULL));
    em_snapshot_free(first);
    EQUAL(record_of(snapshot_now(), &vm.methods[0])->counts, EM_COUNTS_SAMPLED);
    mock_close();
}
