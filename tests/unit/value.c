#include "tests/unit/mock.h"

#include <pthread.h>

static const char *const algorithms[] = {"TNV_FIRST_N", "TNV_DIVIDED"};
static const char *const strategies[] = {"LOCKED", "LOCKED_INSERT", "FLAGGED_ALL", "FLAGGED_INSERT",
                                         "UNSAFE"};
static em_value_site *site;

enum {
    VARIANTS = COUNT_OF(algorithms) * COUNT_OF(strategies)
};

static void open_variant(size_t variant, const char *more)
{
    char config[1024];
    snprintf(config, sizeof config, EVERY_KIND "V.vpalgo=%s\nV.updateStrategy=%s\n%s",
             algorithms[variant % 2], strategies[variant / 2], more);
    mock_open(config);
    site = em_value_site_find(mock_start(0, 0)->profiles[0][EM_COLLECTOR_VALUE], SITE);
}

static em_values read_site(void)
{
    em_values values;
    OK(em_value_read(vm.methods[0].profiles[0][EM_COLLECTOR_VALUE], SITE, &values, NULL));
    uint64_t sum = values.other;
    for (uint32_t i = 0; i < values.count; i++)
        sum += values.top[i].count;
    EQUAL(sum, values.total);
    return values;
}

TEST(an_early_leader_stays_on_top_with_exact_counts)
{
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        open_variant(variant, "");
        for (int i = 0; i < 3500; i++)
            em_value_record(site, i < 1500 ? 'A' : 'B' + (uintptr_t)i % 2);
        const em_values values = read_site();
        CHECK(values.count == 3 && values.top[0].value == 'A' && values.top[0].count == 1500);
        CHECK(values.top[1].count == 1000 && values.top[2].count == 1000 && values.other == 0);
        mock_close();
    }
}

TEST(counting_the_first_slot_in_line_gives_the_same_counts)
{
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        open_variant(variant, "");
        em_value_count *first = em_value_site_first(site);
        EQUAL(first == NULL, variant / 2 == 0 || variant / 2 == 2);
        for (uintptr_t i = 0; first && i < 300; i++) {
            const uintptr_t value = i % 3 == 2 ? 'B' : 0;
            if (first->value == value)
                first->count++;
            else
                em_value_record(site, value);
        }
        const em_values values = read_site();
        CHECK(!first || (values.total == 300 && values.top[0].count == 200 && first->count == 200));
        mock_close();
    }
    open_variant(VARIANTS - 1, "V.counters=ATOMIC\n");
    CHECK(!em_value_site_first(site) && !em_value_site_first(NULL));
    mock_close();
}

TEST(a_late_value_with_half_the_samples_gets_to_the_top)
{
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        open_variant(variant, "");
        for (uintptr_t i = 0; i < 20000; i++)
            em_value_record(site, i >= 8 && i % 2 ? 'A' : 1000 + i);
        const em_values values = read_site();
        CHECK(values.total == 20000 && values.top[0].value == 'A' && values.top[0].count > 8000);
        CHECK(values.other >= 9990);
        mock_close();
    }
}

TEST(no_count_is_above_the_truth_and_no_sample_is_lost)
{
    uint64_t seed = setting("SEED", 1);
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        uint64_t truth[33] = {0};
        open_variant(variant, "V.vpSteadySize=2\nV.vpClearInterval=100\n");
        for (int i = 0; i < 10000; i++) {
            const uintptr_t value = (uintptr_t)__builtin_ctz(next_random(&seed) | 1U << 30);
            truth[value]++;
            em_value_record(site, value);
        }
        const em_values values = read_site();
        CHECK(values.total == 10000 && values.top[0].value == 0);
        for (uint32_t i = 0; i < values.count; i++)
            CHECK(values.top[i].count <= truth[values.top[i].value]);
        mock_close();
    }
}

static void *record_much(void *argument)
{
    for (uintptr_t i = 0; i < 20000; i++)
        em_value_record(site, i % 2 ? 'A' : i % 14);
    return argument;
}

TEST(racing_threads_lose_no_sample_with_atomic_counters)
{
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        pthread_t threads[4];
        open_variant(variant, "V.counters=ATOMIC\n");
        for (size_t t = 0; t < COUNT_OF(threads); t++)
            pthread_create(&threads[t], NULL, record_much, NULL);
        for (size_t t = 0; t < COUNT_OF(threads); t++)
            pthread_join(threads[t], NULL);
        const em_values values = read_site();
        CHECK(values.total == 80000 && values.top[0].value == 'A');
        mock_close();
    }
}

static void check_moved(struct mock_loader *loader)
{
    if (loader != &vm.loaders[1] || vm.loaders[0].releases)
        return;
    const em_values values = read_site();
    CHECK(values.count == 1 && values.other == 3 &&
          values.top[0].value == (uintptr_t)&vm.loaders[2]);
}

TEST(a_value_of_an_unloaded_loader_moves_to_other_before_the_release)
{
    open_variant(0, "");
    for (int i = 0; i < 4; i++)
        em_value_record(site, (uintptr_t)&vm.loaders[i < 3 ? 1 : 2]);
    SAME_TEXT(record_of(snapshot_now(), &vm.methods[0])->sites[0].values[0].name, "loader1");
    vm.on_release = check_moved;
    OK(em_loader_unload(vm.em, &vm.loaders[1], NULL));
    EQUAL(vm.loaders[1].releases, 1);
    OK(em_loader_unload(vm.em, &vm.loaders[0], NULL));
    mock_close();
}

TEST(an_unknown_value_key_is_an_error)
{
    em_values values;
    open_variant(0, "");
    const em_profile *profile = vm.methods[0].profiles[0][EM_COLLECTOR_VALUE];
    CHECK(!em_value_site_find(profile, SITE + 1));
    EQUAL(em_value_read(profile, SITE + 1, &values, NULL), EM_ERROR_NOT_FOUND);
    mock_close();
}

static em_loader count_questions(void *questions, uintptr_t value)
{
    *(uint32_t *)questions += value == UINTPTR_MAX;
    return NULL;
}

TEST(the_largest_value_is_other_and_neither_reaches_the_host_nor_takes_a_slot)
{
    static uint32_t questions;
    mock_reset();
    vm.host.context = &questions;
    vm.host.value_loader = count_questions;
    OK(mock_create("V.vpSteadySize=1\n" EVERY_KIND, NULL));
    const em_profile *profile = mock_start(0, 0)->profiles[0][EM_COLLECTOR_VALUE];
    for (int i = 0; i < 110; i++)
        em_value_record(em_value_site_find(profile, SITE), i < 10 ? 0x1000 : UINTPTR_MAX);
    em_values read;
    OK(em_value_read(profile, SITE, &read, NULL));
    CHECK(questions == 0 && read.count == 1 && read.top[0].count == 10 && read.other == 100);
    mock_close();
}
