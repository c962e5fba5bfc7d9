/* Threads load, count, look up, snapshot, invalidate and unload, with reused handles, while the
 * EM's own threads run. Each thread owns two loaders, so it knows what must be true of their
 * methods. SEED and UNLOADS, in the environment, change the run. */
#include "tests/unit/mock.h"

#include <pthread.h>
#include <sched.h>

enum {
    THREADS = 4,
    METHODS = 4 /* of each loader */
};

static _Atomic int64_t unloads_left;
static _Atomic uint32_t wrong_line; /* of the first broken expectation */
static _Atomic uint64_t checked_promotions;
static atomic_bool is_live[MOCK_LOADERS];

#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0                                                                         \
                 : (void)atomic_compare_exchange_strong(&wrong_line, &(uint32_t){0}, __LINE__))

static em_status compile(em_job *job, em_error *error)
{
    if (job->level == 0)
        return EM_OK;
    const size_t index = (size_t)((struct mock_method *)job->method - vm.methods);
    em_values values;
    if (em_job_values(job, job->method, SITE, &values, error) == EM_OK) {
        for (uint32_t i = 0; i < values.count; i++)
            EXPECT(!((struct mock_loader *)values.top[i].value)->is_released);
    }
    em_job_depend(job, &vm.loaders[(index + 3) % (2 * THREADS)], NULL);
    return index % 5 == 0 && job->invalidations == 0 ? EM_ERROR_COMPILE : EM_OK;
}

static void act(struct mock_method *method, size_t sibling, uint64_t *seed)
{
    em_explanation explanation = {.size = sizeof explanation};
    em_snapshot *snapshot = NULL;
    em_code code;
    switch (next_random(seed) % 8) {
    case 0:
        EXPECT(em_method_invalidate(vm.em, method, 1, "stress", NULL) == EM_OK);
        break;
    case 1:
        EXPECT(em_method_force(vm.em, method, NULL, NULL) == EM_OK);
        break;
    case 2:
        EXPECT(em_method_explain(vm.em, method, &explanation, NULL) == EM_OK);
        break;
    case 3:
        EXPECT(em_code_find(vm.em, method, &code) && code.method == method);
        break;
    case 4:
        EXPECT(next_random(seed) % 32 || em_snapshot_take(vm.em, 0, &snapshot, NULL) == EM_OK);
        em_snapshot_free(snapshot);
        break;
    default:
        em_profile_find(em_collector_find(vm.em, "P"), &vm.methods[next_random(seed) % 32]);
        if (is_live[sibling])
            em_value_record(em_value_site_find(method->profiles[0][EM_COLLECTOR_VALUE], SITE),
                            (uintptr_t)&vm.loaders[sibling]);
    }
}

static void load(size_t loader, uint64_t *seed, bool is_hot[METHODS])
{
    for (size_t i = 0; i < METHODS; i++) {
        struct mock_method *method = &vm.methods[loader * METHODS + i];
        EXPECT(mock_try_start(loader * METHODS + i, loader, NULL) == EM_OK);
        const em_profile *profile = em_profile_find(em_collector_find(vm.em, "P"), method);
        EXPECT(profile == method->profiles[0][EM_COLLECTOR_EDGE]);
        EXPECT(__atomic_load_n(em_profile_entries(profile), __ATOMIC_RELAXED) == 0);
        EXPECT(em_code_add(vm.em, &(em_code){method, method, 8, NULL}, NULL) == EM_OK);
        is_hot[i] = next_random(seed) % 2;
        mock_run_at(method, 0, is_hot[i] ? 100 : 99, 0);
    }
    is_live[loader] = true;
}

static void unload(size_t loader, const bool is_hot[METHODS], bool awaits_promotion)
{
    struct mock_method *methods = &vm.methods[loader * METHODS];
    for (size_t i = 0; awaits_promotion && i < METHODS; i++) {
        AWAIT(!is_hot[i] || methods[i].hot_calls > 0);
        checked_promotions += is_hot[i];
    }
    is_live[loader] = false;
    EXPECT(em_loader_unload(vm.em, &vm.loaders[loader], NULL) == EM_OK);
    for (size_t i = 0; i < METHODS; i++)
        EXPECT(!em_profile_find(em_collector_find(vm.em, "V"), &methods[i]) &&
               !em_code_find(vm.em, &methods[i], &(em_code){0}));
    while (!vm.loaders[loader].is_released)
        sched_yield();
    for (size_t i = 0; i < METHODS; i++)
        EXPECT(methods[i].hot_calls <= is_hot[i]);
    EXPECT(atomic_exchange(&vm.loaders[loader].releases, 0) == 1);
    vm.loaders[loader].is_released = false;
    EXPECT(em_loader_add(vm.em, &vm.loaders[loader], vm.loaders[loader].name, NULL) == EM_OK);
}

static void *churn(void *argument)
{
    const size_t first = 2 * (uintptr_t)argument;
    uint64_t seed = setting("SEED", 1) * 100 + first;
    bool is_hot[2][METHODS] = {{false}};
    while (unloads_left > 0 && !wrong_line) {
        const size_t side = next_random(&seed) % 2;
        const size_t loader = first + side;
        if (!is_live[loader]) {
            load(loader, &seed, is_hot[side]);
        } else if (next_random(&seed) % 4) {
            act(&vm.methods[loader * METHODS + next_random(&seed) % METHODS], first + !side, &seed);
        } else {
            unload(loader, is_hot[side], next_random(&seed) % 4 == 0);
            unloads_left--;
        }
    }
    return NULL;
}

TEST(nothing_is_promoted_twice_missed_or_used_after_its_release)
{
    mock_reset();
    vm.host.now = NULL;
    vm.on_compile = compile;
    unloads_left = (int64_t)setting("UNLOADS", 3000);
    OK(mock_create(
        "-XX:P.tbsTimeout=50us\nem.compilerThreads=2\nem.queue.loadFactor=0\nem.events=64\n"
        "em.profile.keepUnloaded=20\nT.counting=PERIODIC\nT.window=1ms\nT.interval="
        "2ms\n" EVERY_KIND,
        NULL));
    const uint64_t baseline = stat_of("bytes_live");
    OK(em_start(vm.em, NULL));
    pthread_t threads[THREADS];
    for (uintptr_t t = 0; t < THREADS; t++)
        pthread_create(&threads[t], NULL, churn, (void *)t);
    for (size_t t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);
    for (size_t loader = 0; loader < MOCK_LOADERS; loader++) {
        if (is_live[loader])
            unload(loader, (bool[METHODS]){true, true, true, true}, false);
    }
    OK(em_stop(vm.em, EM_FOREVER, NULL));
    printf("# %llu unloads, %llu promotions (%llu awaited), %llu recompiles, %llu invalidations\n",
           (unsigned long long)stat_of("loaders_unloaded"), (unsigned long long)stat_of("promoted"),
           (unsigned long long)checked_promotions, (unsigned long long)stat_of("recompiled"),
           (unsigned long long)stat_of("invalidated"));
    EQUAL(wrong_line, 0);
    CHECK(checked_promotions > 0 && stat_of("invalidated") > 0 && stat_of("profiles_live") == 0);
    EQUAL(stat_of("bytes_live"), baseline);
    mock_close();
}
