#include "tests/unit/mock.h"

#include "profilers/scan.h"

#include <pthread.h>

static void open_unplanted(void)
{
    mock_open(TWO_STEPS);
    vm.plants_nothing = true;
}

static em_status create(size_t method, const uint32_t *keys, const char *marks, uint32_t count,
                        em_profile **profile)
{
    const em_profile_spec spec = {sizeof spec, keys, (const uint8_t *)marks, count, 9};
    return em_profile_create(em_collector_find(vm.em, "P"), &vm.methods[method], &spec, profile,
                             NULL);
}

TEST(any_keys_map_to_distinct_fixed_counters)
{
    uint64_t seed = setting("SEED", 1);
    mock_reset();
    vm.host.graph = NULL;
    vm.plants_nothing = true;
    OK(mock_create(TWO_STEPS, NULL));
    for (size_t method = 0; method < 100; method++) {
        static uint32_t keys[3000];
        static char marks[3000];
        const uint32_t count = next_random(&seed) % (method % 10 ? 20 : 3000);
        const uint32_t spacing = (uint32_t[]){1, 3, 700000}[method % 3];
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t other = next_random(&seed) % (i + 1);
            keys[i] = keys[other];
            keys[other] = i * spacing;
            marks[i] = (char)(next_random(&seed) % 2);
        }
        em_profile *profile = NULL;
        mock_start(method, 0);
        OK(create(method, keys, marks, count, &profile));
        for (uint32_t i = 0; i < count; i++)
            *em_profile_counter(profile, keys[i]) += keys[i] + 1;
        for (uint32_t i = 0; i < count; i++) {
            EQUAL(*em_profile_counter(profile, keys[i]), keys[i] + 1);
            CHECK(spacing == 1 || !em_profile_counter(profile, keys[i] + 1));
        }
        CHECK(!em_profile_counter(profile, count * spacing));
        const em_method_record *record = record_of(snapshot_now(), &vm.methods[method]);
        EQUAL(record->edge_count, count);
        for (uint32_t i = 0; i < count; i++) {
            const em_key_count *edge = &record->edges[keys[i] / spacing];
            CHECK(edge->key == keys[i] && edge->count == keys[i] + 1 && edge->backedge == marks[i]);
        }
        EQUAL(*em_profile_entries(profile), 0);
    }
    mock_close();
}

TEST(with_no_marks_every_key_is_a_backedge)
{
    em_profile *profile = NULL;
    open_unplanted();
    mock_start(0, 0);
    OK(create(0, (uint32_t[]){5, 6}, NULL, 2, &profile));
    *em_profile_counter(profile, 6) = 1000;
    mock_settle();
    CHECK(vm.methods[0].level == 1 && vm.methods[0].job.backedge == 6);
    mock_close();
}

TEST(duplicate_keys_and_second_profiles_are_errors)
{
    em_profile *first = NULL;
    em_profile *second = NULL;
    open_unplanted();
    EQUAL(create(0, NULL, NULL, 0, &first), EM_ERROR_NOT_FOUND);
    mock_start(0, 0);
    EQUAL(create(0, (uint32_t[]){5, 6, 5}, NULL, 3, &first), EM_ERROR_ARGUMENT);
    EQUAL(create(0, (uint32_t[]){EM_NO_KEY}, NULL, 1, &first), EM_ERROR_ARGUMENT);
    EQUAL(create(0, (uint32_t[]){5}, NULL, EM_MAX_KEYS + 1, &first), EM_ERROR_LIMIT);
    OK(create(0, (uint32_t[]){5}, NULL, 1, &first));
    EQUAL(create(0, (uint32_t[]){5}, NULL, 1, &second), EM_ERROR_EXISTS);
    CHECK(first == second);
    EQUAL(create(0, (uint32_t[]){5, 6}, NULL, 2, &second), EM_ERROR_STALE);
    EQUAL(em_method_start(vm.em, &vm.loaders[1], &vm.methods[0], NULL), EM_ERROR_EXISTS);
    mock_close();
}

TEST(sums_are_right_up_to_two_to_the_63)
{
    mock_open(TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    mock_run(method, UINT64_C(1) << 33, UINT64_C(1) << 59);
    const char *path = temporary("dump");
    FILE *out = fopen(path, "w");
    const em_status status = em_profile_dump(method->profiles[0][EM_COLLECTOR_EDGE], out, NULL);
    fclose(out);
    OK(status);
    SAME_TEXT(read_text(path), "demo/Mock.m0(I)I cold entries=8589934592 counters=4 "
                               "top_backedge=576460752303423488 total=1152921530376650752\n");
    EQUAL(record_of(snapshot_now(), method)->opcodes,
          9 * ((UINT64_C(1) << 33) + (UINT64_C(1) << 59)));
    mock_close();
}

TEST(sparse_probes_give_one_entry_to_a_method_that_never_returns)
{
    em_profile *profile = NULL;
    open_unplanted();
    mock_start(0, 0);
    OK(create(0, (uint32_t[]){BACKEDGE}, NULL, 1, &profile));
    *em_profile_entries(profile) = 1;
    *em_profile_counter(profile, BACKEDGE) = 10;
    const em_method_record *record = record_of(snapshot_now(), &vm.methods[0]);
    CHECK(record->calls == 1 && record->derived && record->edges[1].count == 10);
    CHECK(record->blocks[0].count == 1 && record->blocks[1].count == 11 && record->opcodes == 99);
    EQUAL(record->counts, EM_COUNTS_SAMPLED);
    mock_close();
}

TEST(the_vector_scan_and_the_portable_one_agree)
{
    static _Alignas(64) em_counter counters[4 * GROUP];
    uint64_t seed = setting("SEED", 1);
    for (int round = 0; round < 2000; round++) {
        const uint64_t threshold =
            (UINT64_C(1) << next_random(&seed) % 63) + next_random(&seed) % 2;
        uint64_t expected[4] = {0};
        for (size_t i = 0; i < COUNT_OF(counters); i++) {
            const uint64_t rare[] = {threshold, threshold + 1, INT64_MAX, INT64_MAX - 1};
            const uint32_t pick = next_random(&seed) % 200;
            counters[i] = pick < 4 ? rare[pick] : (threshold - 1) >> pick % 3;
            expected[i / GROUP] += counters[i] >= threshold ? counters[i] : 0;
        }
        uint64_t portable[4] = {0};
        uint64_t chosen[4] = {0};
        emi_scan_portable(counters, 4, threshold, portable);
        emi_scan_choose()(counters, 4, threshold, chosen);
        CHECK(memcmp(portable, expected, sizeof expected) == 0 &&
              memcmp(chosen, expected, sizeof expected) == 0);
    }
}

static void *count_much(void *thread)
{
    const em_profile *profile = vm.methods[0].profiles[0][EM_COLLECTOR_EDGE];
    for (int i = 0; i < 50000; i++)
        em_count(em_profile_counter(profile, BACKEDGE), 1, em_profile_layout(profile),
                 (uint32_t)(uintptr_t)thread);
    return NULL;
}

TEST(atomic_and_striped_counters_lose_nothing_and_trigger_on_their_sum)
{
    const char *configs[] = {
        "-XX:P.backedgeThreshold=400000\nP.counters=ATOMIC\n" TWO_STEPS,
        "-XX:P.backedgeThreshold=400000\nP.counters=STRIPED\nP.stripes=4\n" TWO_STEPS};
    for (size_t i = 0; i < COUNT_OF(configs); i++) {
        mock_open(configs[i]);
        const em_profile *profile = mock_start(0, 0)->profiles[0][EM_COLLECTOR_EDGE];
        pthread_t threads[8];
        for (uintptr_t t = 0; t < COUNT_OF(threads); t++)
            pthread_create(&threads[t], NULL, count_much, (void *)t);
        for (size_t t = 0; t < COUNT_OF(threads); t++)
            pthread_join(threads[t], NULL);
        em_profile_info info = {.size = sizeof info};
        OK(em_profile_describe(profile, &info, NULL));
        EQUAL(info.top_backedge, 400000);
        const em_counter_layout layout = em_profile_layout(profile);
        CHECK(i == 0 || (layout.stripes == 4 && layout.stride > 0 &&
                         layout.stride * sizeof(em_counter) % 64 == 0));
        mock_settle();
        EQUAL(vm.methods[0].level, 1);
        mock_close();
    }
}

TEST(the_block_dump_has_schedule_counts_and_code_between_banners)
{
    mock_open(EVERY_KIND);
    struct mock_method *method = mock_start(0, 0);
    OK(em_profile_attach(method->profiles[0][EM_COLLECTOR_BLOCK], "B0 B1\nB2 B3\n", "ret\x1b",
                         NULL));
    mock_run(method, 1, 10);
    SAME_TEXT(
        report_text(snapshot_now(), EM_REPORT_BLOCKS, NULL),
        "---- start of block counts ----\n\nmethod demo/Mock.m0(I)I\ncalls: 1; counts: complete\n"
        "schedule:\n  B0 B1\n  B2 B3\n"
        "  block           count  offset  instructions   line\n"
        "      0               1       0             4     10\n"
        "      1              11       4             3     10\n"
        "      2              10      10             6     11\n"
        "      3               1      20             2     12\n"
        "code:\n  ret\\u001B\n\n---- end of block counts ----\n");
    OK(em_collector_reset(em_collector_find(vm.em, "B"), NULL));
    const em_method_record *record = record_of(snapshot_now(), method);
    CHECK(record->blocks[1].count == 0 && record->counts == EM_COUNTS_SAMPLED);
    mock_close();
}

TEST(counts_that_too_few_probes_cannot_give_are_left_out_and_not_called_complete)
{
    open_unplanted();
    em_profile *profile = NULL;
    mock_start(0, 0);
    OK(create(0, &(uint32_t){0}, "", 1, &profile));
    *em_profile_entries(profile) = *em_profile_counter(profile, 0) = 10;
    const em_method_record *record = record_of(snapshot_now(), &vm.methods[0]);
    CHECK(record->counts == EM_COUNTS_SAMPLED && record->block_count == 0);
    CHECK(record->edge_count == 1 && record->edges[0].count == 10);
    mock_close();
}

TEST(one_key_out_of_order_and_any_nonzero_mark_are_seen_at_every_place)
{
    enum {
        COUNT = 19
    };
    open_unplanted();
    for (uint32_t place = 1; place < COUNT; place++) {
        uint32_t keys[COUNT];
        char marks[COUNT] = {0};
        em_profile *profile = NULL;
        for (uint32_t i = 0; i < COUNT; i++)
            keys[i] = i * 200000000U;
        const uint32_t before = keys[place - 1];
        const uint32_t own = keys[place];
        mock_start(place, 0);
        keys[place] = before;
        EQUAL(create(place, keys, marks, COUNT, &profile), EM_ERROR_ARGUMENT);
        keys[place - 1] = own;
        marks[place] = (char)(1U << place % 8);
        OK(create(place, keys, marks, COUNT, &profile));
        *em_profile_counter(profile, own) = 9;
        *em_profile_counter(profile, before) = 7;
        em_profile_info info = {.size = sizeof info};
        OK(em_profile_describe(profile, &info, NULL));
        CHECK(info.top_backedge == 7 && info.total == 16);
    }
    mock_close();
}
