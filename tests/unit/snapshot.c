#include "tests/unit/mock.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static char saved[65536];
static char path[256];

/* Saves a profile that has something of every kind, and keeps its text. */
static void save_rich_profile(const char *name)
{
    mock_open(EVERY_KIND);
    struct mock_method *method = mock_start(0, 1);
    em_trace *trace = NULL;
    snprintf(method->name, sizeof method->name, "%s", name);
    OK(em_trace_add(method->profiles[0][EM_COLLECTOR_TRACE], 4, 16, 11, &trace, NULL));
    OK(em_profile_attach(method->profiles[0][EM_COLLECTOR_BLOCK], "B0\n", "ret\n", NULL));
    *em_trace_counter(trace) = 5;
    for (uintptr_t i = 0; i < 3; i++)
        em_value_record(em_value_site_find(method->profiles[0][EM_COLLECTOR_VALUE], SITE),
                        i ? (uintptr_t)&vm.loaders[3] : 42);
    mock_run(method, 100, 1000);
    mock_run(mock_start(1, 1), 1, 0);
    mock_settle();
    OK(em_loader_unload(vm.em, &vm.loaders[2], NULL));
    snprintf(path, sizeof path, "%s", temporary("rich.emprof"));
    remove(path);
    OK(em_snapshot_write(snapshot_now(), path, NULL));
    snprintf(saved, sizeof saved, "%s", read_text(path));
    mock_close();
}

static em_snapshot *read_back(void)
{
    em_snapshot *snapshot = NULL;
    em_error error = {0};
    em_snapshot_read(path, NULL, &snapshot, &error);
    SAME_TEXT(error.message, "");
    return snapshot;
}

static const char *refusal_of(const char *text, size_t length)
{
    static em_error error;
    em_snapshot *snapshot = NULL;
    write_text(path, text, length);
    EQUAL(em_snapshot_read(path, NULL, &snapshot, &error), EM_ERROR_FORMAT);
    CONTAINS(error.message, path);
    return error.message;
}

TEST(a_profile_comes_back_unchanged_whatever_its_names)
{
    const char *const names[] = {"plain", "caf\xC3\xA9 \"<a>,\n\\",
                                 "\xED\xA0\xBD\xED\xB8\x80\xC0\x80", "\xED\xA0\xBD", "\xFF"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        save_rich_profile(names[i]);
        em_snapshot *snapshot = read_back();
        const em_method_record *record = record_of(snapshot, &vm.methods[0]);
        CHECK(record->opcodes == 9900 && record->edges[BACKEDGE].backedge &&
              record->traces[0].count == 5);
        SAME_TEXT(record->sites[0].values[1].name, "42");
        OK(em_snapshot_write(snapshot, path, NULL));
        SAME_TEXT(read_text(path), saved);
        em_snapshot_free(snapshot);
    }
}

TEST(a_file_that_is_cut_or_has_any_byte_changed_is_refused)
{
    save_rich_profile("m0");
    const size_t length = strlen(saved);
    for (size_t cut = 0; cut < length - 1; cut += 7)
        CONTAINS(refusal_of(saved, cut), cut == 0   ? "empty"
                                         : cut < 31 ? "not a profile"
                                                    : "cut short");
    for (size_t at = 0; at < length - 1; at += 3) {
        saved[at] ^= 1;
        refusal_of(saved, length);
        saved[at] ^= 1;
    }
}

TEST(a_missing_line_a_second_profile_and_a_newer_version_are_named)
{
    static char text[2 * sizeof saved];
    save_rich_profile("m0");
    const char *third = strstr(saved, "{\"method\"");
    snprintf(text, sizeof text, "%.*s%s", (int)(third - saved), saved, strchr(third, '\n') + 1);
    CONTAINS(refusal_of(text, strlen(text)), "lines are missing");
    snprintf(text, sizeof text, "%s%s", saved, saved);
    CONTAINS(refusal_of(text, strlen(text)), "use emprof merge");
    strstr(saved, "\"version\":1")[10] = '2';
    CONTAINS(refusal_of(saved, strlen(saved)), "format version 2, from a newer libem");
}

TEST(a_byte_order_mark_and_crlf_change_nothing)
{
    static char text[2 * sizeof saved] = "\xEF\xBB\xBF";
    save_rich_profile("m0");
    char *end = text + 3;
    for (const char *at = saved; *at; at++)
        end = stpcpy(end, *at == '\n' ? " \r\n\r\n" : (char[]){*at, '\0'});
    write_text(path, text, strlen(text));
    em_snapshot *snapshot = read_back();
    EQUAL(record_of(snapshot, &vm.methods[0])->calls, 100);
    em_snapshot_free(snapshot);
}

/* A limit on file size stands for a full disk; with its signal left on, for a kill in mid-write. */
TEST(a_save_that_fails_or_is_killed_leaves_the_previous_profile_whole)
{
    save_rich_profile("m0");
    em_snapshot *snapshot = read_back();
    for (int is_killed = 0; is_killed < 2; is_killed++) {
        const pid_t child = fork();
        if (child == 0) {
            signal(SIGXFSZ, is_killed ? SIG_DFL : SIG_IGN);
            setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){500, 500});
            _exit(em_snapshot_write(snapshot, path, NULL));
        }
        int status = 0;
        EQUAL(waitpid(child, &status, 0), child);
        CHECK(is_killed ? WIFSIGNALED(status) : WEXITSTATUS(status) == EM_ERROR_SYSTEM);
        SAME_TEXT(read_text(path), saved);
    }
    em_error error;
    EQUAL(em_snapshot_write(snapshot, "/dev/full", &error), EM_ERROR_SYSTEM);
    SAME_TEXT(error.message, "cannot write /dev/full: No space left on device");
    em_snapshot_free(snapshot);
}

TEST(merging_adds_with_weights_in_flat_memory_and_keeps_checksums_apart)
{
    save_rich_profile("m0");
    em_snapshot *run = read_back();
    em_snapshot *sum = NULL;
    mock_open(TWO_STEPS);
    OK(em_snapshot_create(&vm.allocator, &sum, NULL));
    OK(em_snapshot_merge(sum, run, 0.5, NULL));
    const int64_t bytes = vm.bytes;
    for (int i = 0; i < 1000; i++)
        OK(em_snapshot_merge(sum, run, 2, NULL));
    EQUAL(vm.bytes, bytes);
    EQUAL(em_snapshot_merge(sum, run, -1, NULL), EM_ERROR_ARGUMENT);
    const em_method_record *record = em_snapshot_find(sum, "demo/Mock.m0(I)I", 0);
    CHECK(record->calls == 200050 && record->edges[BACKEDGE].count == 2000500 &&
          record->top_backedge == 2000500);
    CHECK(record->sites[0].values[0].count == 4001 && record->traces[0].count == 10003);

    vm.methods[0] = (struct mock_method){.name = "m0", .loader = vm.loaders, .checksum = 1};
    OK(em_method_start(vm.em, vm.loaders, vm.methods, NULL));
    OK(em_snapshot_merge(sum, snapshot_now(), 1, NULL));
    CHECK(em_snapshot_find(sum, "demo/Mock.m0(I)I", 1) && record->calls == 200050);
    em_snapshot_free(sum);
    em_snapshot_free(run);
    mock_close();
}

static bool has_name(void *wanted, const char *name)
{
    return strcmp(wanted, name) == 0;
}

TEST(a_filter_keeps_a_charged_method_and_its_events_through_a_save)
{
    static char kept[] = "demo/Mock.m0(I)I";
    save_rich_profile("m0");
    em_snapshot *snapshot = read_back();
    const em_method_record *record = em_snapshot_find(snapshot, kept, 0);
    em_method_record other = *em_snapshot_find(snapshot, "demo/Mock.m1(I)I", 0);
    OK(em_snapshot_charge(snapshot, record, 100, 24, 8, NULL));
    OK(em_snapshot_charge(snapshot, record, 1, UINT64_MAX, 8, NULL));
    OK(em_snapshot_filter(snapshot, has_name, kept, NULL));
    CHECK(em_snapshot_find(snapshot, kept, 0) == record && record->allocated == UINT64_MAX);
    CHECK(!em_snapshot_find(snapshot, other.name, 0) && !em_snapshot_method(snapshot, 1));
    EQUAL(em_snapshot_charge(snapshot, &other, 1, 0, 0, NULL), EM_ERROR_ARGUMENT);
    EQUAL(em_snapshot_filter(snapshot, NULL, NULL, NULL), EM_ERROR_ARGUMENT);
    OK(em_snapshot_write(snapshot, path, NULL));
    em_snapshot_free(snapshot);

    snapshot = read_back();
    record = em_snapshot_method(snapshot, 0);
    CHECK(record->opcodes == 9900 + 101 && record->charged == 101 && record->copied == 16);
    CHECK(em_snapshot_event(snapshot, 0));
    OK(em_snapshot_filter(snapshot, has_name, path, NULL));
    EQUAL(em_snapshot_event(snapshot, 0)->kind, EM_EVENT_PURGED);
    CHECK(!em_snapshot_event(snapshot, 1) && !em_snapshot_method(snapshot, 0));
    em_snapshot_free(snapshot);
}

static em_status read_saved(em_job *job, em_error *error)
{
    uint64_t count = 0;
    uint64_t entries = 0;
    em_values values;
    if (job->level == 0)
        return EM_OK;
    OK(em_job_counts(job, job->method, CHECKSUM, &(uint32_t){BACKEDGE}, 1, &count, &entries,
                     error));
    OK(em_job_values(job, job->method, SITE, &values, error));
    CHECK(entries == 100 && count == 1000 && values.total == 3 && values.other == 1);
    CHECK(values.count == 1 && values.top[0].value == (uintptr_t)&vm.loaders[3]);
    return EM_OK;
}

static void open_with(const char *key, const char *more)
{
    char config[1024];
    snprintf(config, sizeof config, THREE_STEPS "%s=%s\n%s", key, path, more);
    mock_open(config);
}

TEST(a_saved_profile_sends_hot_methods_straight_to_the_optimiser)
{
    save_rich_profile("m0");
    open_with("em.profile.in", "");
    vm.on_compile = read_saved;
    mock_start(0, 0);
    mock_start(1, 0);
    OK(em_drain(vm.em, EM_FOREVER, NULL));
    CHECK(vm.methods[0].level == 2 && vm.methods[0].job.reason == EM_JOB_PRELOADED);
    CHECK(vm.methods[1].level == 0 && stat_of("profiles_preloaded") == 2);
    mock_close();
}

TEST(a_stale_method_is_ignored_and_a_damaged_file_is_a_warning)
{
    save_rich_profile("m0");
    open_with("em.profile.in", "");
    vm.methods[0] = (struct mock_method){.name = "m0", .loader = vm.loaders, .checksum = 1};
    OK(em_method_start(vm.em, vm.loaders, vm.methods, NULL));
    OK(em_drain(vm.em, EM_FOREVER, NULL));
    CONTAINS(why(vm.methods), "its saved profile is stale");
    CHECK(stat_of("queue_length") == 0 && stat_of("profiles_stale") == 1);
    mock_close();
    write_text(path, saved, 300);
    open_with("em.profile.in", "");
    OK(em_drain(vm.em, EM_FOREVER, NULL));
    CONTAINS(vm.warnings, "starting cold: ");
    EQUAL(state_of(mock_start(0, 0)), EM_STATE_COLD);
    mock_close();
}

TEST(the_em_saves_at_intervals_and_reports_as_it_stops)
{
    char more[512];
    snprintf(path, sizeof path, "%s", temporary("interval.emprof"));
    snprintf(more, sizeof more,
             "em.profile.interval=20ms\nem.report=top,traces\nem.report.out=%s\n",
             temporary("at-stop"));
    open_with("em.profile.out", more);
    mock_run(mock_start(0, 0), 3, 0);
    mock_settle();
    CHECK(access(path, F_OK) != 0);
    mock_settle();
    CONTAINS(read_text(path), "\"calls\":3");
    mock_close();
    CONTAINS(read_text(temporary("at-stop")), "3 calls; no opcodes were counted");
    CONTAINS(read_text(temporary("at-stop")), " -     3 complete");
    CONTAINS(read_text(temporary("at-stop")), "0 entries into compiled code");
}

TEST(top_gives_the_total_then_shares_and_says_how_far_to_trust_them)
{
    save_rich_profile("m0\n");
    em_snapshot *snapshot = read_back();
    SAME_TEXT(report_text(snapshot, EM_REPORT_TOP, NULL),
              "9,909 opcodes executed\n"
              " share  cumul opcodes calls counts   method\n"
              " 99.9%  99.9%   9,900   100 stopped  demo/Mock.m0\\u000A(I)I\n"
              "  0.1% 100.0%       9     1 complete demo/Mock.m1(I)I\n"
              "stopped: 1 of the methods stopped counting when they were promoted or inlined\n");
    const em_report_options options = {.size = sizeof options, .minimum = 10};
    CHECK(!strstr(report_text(snapshot, EM_REPORT_TOP, &options), "m1"));
    em_snapshot_free(snapshot);
}

TEST(a_name_is_shortened_to_the_terminal_with_wide_characters_counted_twice)
{
#define WIDE "\xE6\xBC\xA2\xE6\xBC\xA2\xE6\xBC\xA2\xE6\xBC\xA2"
    save_rich_profile(WIDE WIDE WIDE);
    em_snapshot *snapshot = read_back();
    const em_report_options options = {.size = sizeof options, .width = 61};
    CONTAINS(report_text(snapshot, EM_REPORT_TOP, &options), "stopped  ..." WIDE WIDE "(..)\n");
    em_snapshot_free(snapshot);
}

static uint64_t seen;
static em_status read_entries(em_job *job, em_error *error)
{
    (void)error;
    if (job->level == 1)
        em_job_counts(job, job->method, CHECKSUM, NULL, 0, NULL, &seen, NULL);
    return EM_OK;
}

TEST(a_profile_that_is_read_and_rewritten_keeps_its_counts)
{
    char config[1024];
    const char *path = temporary("same");
    snprintf(config, sizeof config, TWO_STEPS "em.profile.in=%s\nem.profile.out=%s\n", path, path);
    for (int run = 0; run < 3; run++) {
        mock_open(config);
        vm.on_compile = read_entries;
        struct mock_method *method = mock_start(0, 0);
        OK(em_drain(vm.em, EM_FOREVER, NULL));
        mock_run(method, 5000, 0);
        mock_settle();
        mock_close();
    }
    EQUAL(seen, 5000);
}

static em_status refuse_early(em_job *job, em_error *error)
{
    (void)error;
    return job->level == 2 && job->reason == EM_JOB_PRELOADED ? EM_ERROR_STATE : EM_OK;
}

TEST(a_preloaded_compile_that_is_too_early_steps_back_and_returns_soon)
{
    save_rich_profile("m0");
    open_with("em.profile.in", "");
    vm.on_compile = refuse_early;
    struct mock_method *method = mock_start(0, 0);
    mock_settle();
    mock_run(method, 6, 0);
    mock_settle();
    SAME_TEXT(why(method), "recompiled by MID; since then 6 of 7 entries, below the threshold");
    mock_run(method, 1, 0);
    mock_settle();
    CHECK(method->level == 2 && stat_of("compiles_failed") == 0);
    mock_close();
}

static void take_long(struct mock_method *method)
{
    (void)method;
    vm.now += 100 * MS;
}

TEST(the_interval_between_saves_runs_from_the_end_of_the_last)
{
    snprintf(path, sizeof path, "%s", temporary("slow.emprof"));
    open_with("em.profile.out", "em.profile.interval=20ms\n");
    mock_start(0, 0);
    vm.on_describe = take_long;
    mock_settle();
    mock_settle();
    EQUAL(remove(path), 0);
    mock_settle();
    CHECK(access(path, F_OK) != 0);
    mock_settle();
    EQUAL(access(path, F_OK), 0);
    mock_close();
}
