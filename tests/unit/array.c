/* Profiles whose counters are one array, as an interpreter wants them. */
#include "tests/unit/mock.h"

/* The exported function, as another language would declare it. */
uint64_t exported_count(em_counter *counter, uint64_t amount, em_counter_layout layout,
                        uint32_t thread) __asm__("em_count");

static em_status create(const char *config, const uint8_t *marks, uint32_t count,
                        em_profile **profile, em_error *error)
{
    mock_open(config);
    vm.plants_nothing = true;
    const em_profile_spec spec = {sizeof spec, NULL, marks, count, CHECKSUM};
    return em_profile_create(em_collector_find(vm.em, "P"), mock_start(0, 0), &spec, profile,
                             error);
}

TEST(each_key_is_an_index_and_only_a_backedge_makes_it_hot)
{
    static const char *const configs[] = {TWO_STEPS, TWO_STEPS "P.counters=STRIPED\n"};
    static const uint32_t sizes[] = {3, 9, 600, 70000};
    static const uint8_t marks[70000] = {1, 1};
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        const uint32_t size = sizes[i / 2];
        em_profile *profile = NULL;
        OK(create(configs[i % 2], marks, size, &profile, NULL));
        const em_counter_layout layout = em_profile_layout(profile);
        em_counter *counters = em_profile_counter(profile, 0);
        for (uint32_t key = 0; key < size; key++) {
            CHECK(em_profile_counter(profile, key) == counters + key);
            exported_count(counters + key, key < 2 ? 999 : 5000, layout, key);
        }
        mock_settle();
        EQUAL(vm.methods[0].level, 0);
        EQUAL(exported_count(counters + 1, 1, layout, 1), 1000);
        mock_settle();
        CHECK(vm.methods[0].level == 1 && vm.methods[0].job.backedge == 1);
        em_profile_info info = {.size = sizeof info};
        OK(em_profile_describe(profile, &info, NULL));
        EQUAL(info.total, 1999 + 5000 * (uint64_t)(size - 2));
        mock_close();
    }
}

TEST(backedges_that_do_not_come_first_are_refused)
{
    em_profile *profile = NULL;
    em_error error;
    EQUAL(create(TWO_STEPS, (const uint8_t[]){1, 0, 1}, 3, &profile, &error), EM_ERROR_ARGUMENT);
    CONTAINS(error.message, "the backedges must come first");
    mock_close();
}

TEST(a_profile_with_listed_keys_is_not_given_out_as_an_array)
{
    mock_open(TWO_STEPS);
    const em_profile_spec spec = {sizeof spec, NULL, NULL, 4, CHECKSUM};
    em_profile *profile = NULL;
    EQUAL(em_profile_create(em_collector_find(vm.em, "P"), mock_start(0, 0), &spec, &profile, NULL),
          EM_ERROR_STALE);
    mock_close();
}
