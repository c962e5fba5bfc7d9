/* Threads load, count, look up, snapshot, invalidate, remove and unload, with reused handles, while
 * the EM's own threads take methods up a chain of four steps. Each thread owns two loaders, so it
 * knows what must be true of their methods. It also starts lasting methods, so that the index
 * splits under the others' look-ups; and as an index never shrinks, each round has a fresh EM. The
 * rounds take turns between the policies. SEED and UNLOADS, in the environment, change the run. */
#include "tests/unit/mock.h"

#include <inttypes.h>
#include <pthread.h>

/* BLIND counts nothing that could make a method hot. */
#define FOUR_STEPS                                                                                 \
    "chains=main\nmain.jits=BASE,BLIND,MID,OPT\nBASE.file=mock\nBLIND.file=mock\nMID.file=mock\n"  \
    "OPT.file=mock\nBASE.genProfile=P,V,B,T\nMID.genProfile=Q\nOPT.useProfile=P,Q,V\n"             \
    "P.profilerType=EDGE_PROFILER\nP.entryThreshold=100\nP.backedgeThreshold=100\n"                \
    "P.tbsTimeout=50us\nQ.profilerType=EDGE_PROFILER\nQ.tbsTimeout=50us\n"                         \
    "V.profilerType=VALUE_PROFILER\nB.profilerType=BLOCK_PROFILER\n"                               \
    "T.profilerType=TRACE_PROFILER\nT.counting=PERIODIC\nT.window=1ms\nT.interval=2ms\n"           \
    "em.compilerThreads=2\nem.queue.loadFactor=0\nem.queue.coldAfter=0\nem.events=64\n"            \
    "em.profile.keepUnloaded=20\n"

enum {
    THREADS = 4,
    METHODS = 4, /* of each loader */
    LEVELS = 4,
    CHURNED_LOADERS = 2 * THREADS,
    CHURNED = CHURNED_LOADERS * METHODS,
    LASTING = 500, /* of each thread; a segment of the index splits at 224 rows */
    ROUND_UNLOADS = 2000,
    MANY = 1 << 30
};

/* The sets of loaders have a bit for each. */
struct churned {
    bool is_hot;
    _Atomic uint32_t job_uses;
    _Atomic uint32_t code_uses[LEVELS];
};

static struct {
    uint64_t seed;
    bool has_thresholds;
    _Atomic int64_t unloads_left;
    atomic_bool is_live[CHURNED_LOADERS];
    struct churned methods[CHURNED];
    _Atomic uint32_t lasting[THREADS];
} run;

static _Atomic uint32_t wrong_line; /* of the first broken expectation */
static _Atomic uint64_t promotions_awaited, climbs_awaited;

#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0                                                                         \
                 : (void)atomic_compare_exchange_strong(&wrong_line, &(uint32_t){0}, __LINE__))

static size_t index_of(const struct mock_method *method)
{
    return (size_t)(method - vm.methods);
}

static em_status compile(em_job *job, em_error *error)
{
    if (job->level == 0)
        return EM_OK;
    const size_t index = index_of(job->method);
    em_values values;
    if (em_job_values(job, job->method, SITE, &values, error) == EM_OK) {
        for (uint32_t i = 0; i < values.count; i++)
            EXPECT(!((struct mock_loader *)values.top[i].value)->is_released);
    }
    const size_t other = (index + job->level) % CHURNED_LOADERS;
    run.methods[index].job_uses =
        em_job_depend(job, &vm.loaders[other], NULL) == EM_OK ? 1U << other : 0;
    const bool fails = index % 5 == job->level && job->level < LEVELS - 1;
    return fails && job->invalidations == 0 ? EM_ERROR_COMPILE : EM_OK;
}

static void install(const em_job *job)
{
    const size_t index = index_of(job->method);
    if (job->level > 0)
        run.methods[index].code_uses[job->level] |= run.methods[index].job_uses;
}

static void revert(struct mock_method *method)
{
    for (uint32_t level = method->level + 1; level < LEVELS; level++)
        run.methods[index_of(method)].code_uses[level] = 0;
}

static void check_that_no_code_uses(struct mock_loader *loader)
{
    for (size_t i = 0; i < CHURNED; i++) {
        for (size_t level = 0; level < LEVELS && run.is_live[i / METHODS]; level++)
            EXPECT(!(run.methods[i].code_uses[level] >> (loader - vm.loaders) & 1));
    }
}

static void expect_profile(const struct mock_method *method)
{
    EXPECT(em_profile_find(em_collector_find(vm.em, "P"), (em_method)method) ==
           method->profiles[0][EM_COLLECTOR_EDGE]);
}

static void start_lasting(size_t thread)
{
    if (run.lasting[thread] == LASTING)
        return;
    const size_t index = CHURNED + thread * LASTING + run.lasting[thread];
    EXPECT(mock_try_start(index, CHURNED_LOADERS + thread, NULL) == EM_OK);
    run.lasting[thread]++;
}

static void look_up_lasting(uint64_t *seed)
{
    const size_t thread = next_random(seed) % THREADS;
    const uint32_t count = run.lasting[thread];
    for (uint32_t i = 0; i < count; i += 1 + count / 32)
        expect_profile(&vm.methods[CHURNED + thread * LASTING + i]);
}

/* A snapshot of all the lasting methods is slow, so most are taken early in a round. */
static void take_snapshot(uint64_t *seed)
{
    em_snapshot *snapshot = NULL;
    if (next_random(seed) % (4 + 4 * run.lasting[0]) == 0)
        EXPECT(em_snapshot_take(vm.em, 0, &snapshot, NULL) == EM_OK);
    em_snapshot_free(snapshot);
}

static void act(struct mock_method *method, size_t sibling, uint64_t *seed)
{
    em_explanation explanation = {.size = sizeof explanation};
    em_code code;
    expect_profile(method);
    look_up_lasting(seed);
    switch (next_random(seed) % 9) {
    case 0:
        EXPECT(em_method_invalidate(vm.em, method, 1 + next_random(seed) % (LEVELS - 1), "stress",
                                    NULL) == EM_OK);
        break;
    case 1:
        EXPECT(em_method_force(vm.em, method, next_random(seed) % 2 ? "MID" : NULL, NULL) == EM_OK);
        break;
    case 2:
        EXPECT(em_method_explain(vm.em, method, &explanation, NULL) == EM_OK);
        break;
    case 3:
        EXPECT(em_code_find(vm.em, method, &code) && code.method == method);
        break;
    case 4:
        take_snapshot(seed);
        break;
    case 5: /* a frame that may be in old code */
        if (run.methods[index_of(method)].is_hot)
            mock_run_at(method, next_random(seed) % (method->level + 1), 0, MANY);
        break;
    case 6: /* it would teach the other policy that the counts take no time */
        if (run.has_thresholds)
            em_sample(vm.em, method, method->level, 1000);
        break;
    default:
        if (run.is_live[sibling])
            em_value_record(em_value_site_find(method->profiles[0][EM_COLLECTOR_VALUE], SITE),
                            (uintptr_t)&vm.loaders[sibling]);
    }
}

static void start(size_t index, uint64_t *seed)
{
    struct mock_method *method = &vm.methods[index];
    EXPECT(mock_try_start(index, index / METHODS, NULL) == EM_OK);
    revert(method);
    expect_profile(method);
    const em_counter *entries = em_profile_entries(method->profiles[0][EM_COLLECTOR_EDGE]);
    EXPECT(__atomic_load_n(entries, __ATOMIC_RELAXED) == 0);
    EXPECT(em_code_add(vm.em, &(em_code){method, method, 8, NULL}, NULL) == EM_OK);
    const bool is_hot = run.methods[index].is_hot = next_random(seed) % 2;
    const uint64_t count = run.has_thresholds ? 99 + is_hot : is_hot ? MANY : 0;
    const bool loops = next_random(seed) % 2;
    mock_run_at(method, 0, loops ? 0 : count, loops ? count : 0);
}

static void load(size_t loader, uint64_t *seed)
{
    for (size_t i = loader * METHODS; i < (loader + 1) * METHODS; i++)
        start(i, seed);
    run.is_live[loader] = true;
}

static void replace(size_t index, uint64_t *seed)
{
    run.is_live[index / METHODS] = false;
    EXPECT(em_code_remove(vm.em, &vm.methods[index], NULL) == EM_OK);
    EXPECT(em_method_remove(vm.em, &vm.methods[index], EM_FOREVER, NULL) == EM_OK);
    start(index, seed);
    run.is_live[index / METHODS] = true;
}

static bool runs_to_the_top(struct mock_method *method)
{
    em_explanation why = {.size = sizeof why};
    mock_run(method, MANY, 0);
    EXPECT(em_method_explain(vm.em, method, &why, NULL) == EM_OK);
    return method->level == LEVELS - 1 || why.state == EM_STATE_GAVE_UP;
}

/* Forcing may have taken a hot method past the step that counts it before any scan. */
static void await_hot_methods(size_t loader, bool to_the_top)
{
    for (size_t i = loader * METHODS; i < (loader + 1) * METHODS; i++) {
        if (!run.methods[i].is_hot)
            continue;
        AWAIT(vm.methods[i].hot_calls > 0 || (!run.has_thresholds && vm.methods[i].compiles > 1));
        AWAIT(!to_the_top || runs_to_the_top(&vm.methods[i]));
        promotions_awaited++;
        climbs_awaited += to_the_top;
    }
}

static void unload(size_t loader)
{
    run.is_live[loader] = false;
    EXPECT(em_loader_unload(vm.em, &vm.loaders[loader], NULL) == EM_OK);
    for (size_t i = loader * METHODS; i < (loader + 1) * METHODS; i++)
        EXPECT(!em_profile_find(em_collector_find(vm.em, "V"), &vm.methods[i]) &&
               !em_code_find(vm.em, &vm.methods[i], &(em_code){0}));
    AWAIT(vm.loaders[loader].is_released);
    /* Two of its profiles can become hot. */
    for (size_t i = loader * METHODS; i < (loader + 1) * METHODS; i++)
        EXPECT(vm.methods[i].hot_calls <= 2U * run.methods[i].is_hot);
    EXPECT(atomic_exchange(&vm.loaders[loader].releases, 0) == 1);
    vm.loaders[loader].is_released = false;
    EXPECT(em_loader_add(vm.em, &vm.loaders[loader], vm.loaders[loader].name, NULL) == EM_OK);
}

static void *churn(void *argument)
{
    const size_t thread = (uintptr_t)argument;
    uint64_t seed = run.seed * THREADS + thread;
    while (run.unloads_left > 0 && !wrong_line) {
        const size_t loader = 2 * thread + next_random(&seed) % 2;
        if (!run.is_live[loader]) {
            load(loader, &seed);
            start_lasting(thread);
        } else if (next_random(&seed) % 32 == 0) {
            replace(loader * METHODS + next_random(&seed) % METHODS, &seed);
        } else if (next_random(&seed) % 4) {
            act(&vm.methods[loader * METHODS + next_random(&seed) % METHODS], loader ^ 1, &seed);
        } else {
            if (next_random(&seed) % 8 == 0)
                await_hot_methods(loader, next_random(&seed) % 4 == 0);
            unload(loader);
            run.unloads_left--;
        }
    }
    return NULL;
}

static void run_round(uint64_t seed)
{
    run =
        (__typeof__(run)){.seed = seed, .has_thresholds = seed % 2, .unloads_left = ROUND_UNLOADS};
    mock_reset();
    vm.host.now = NULL;
    vm.on_compile = compile;
    vm.on_install = install;
    vm.on_revert = revert;
    vm.on_release = check_that_no_code_uses;
    OK(mock_create(run.has_thresholds ? FOUR_STEPS
                                      : "em.policy=COST_BENEFIT\nem.shortCompile=2us\n" FOUR_STEPS,
                   NULL));
    OK(em_start(vm.em, NULL));
    pthread_t threads[THREADS];
    for (uintptr_t t = 0; t < THREADS; t++)
        pthread_create(&threads[t], NULL, churn, (void *)t);
    for (size_t t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);
    OK(em_stop(vm.em, EM_FOREVER, NULL));
    EQUAL(wrong_line, 0);
    for (size_t i = 0; i < CHURNED; i++) {
        em_explanation why = {.size = sizeof why};
        if (run.is_live[i / METHODS] &&
            em_method_explain(vm.em, &vm.methods[i], &why, NULL) == EM_OK)
            EQUAL(why.level, vm.methods[i].level);
    }
    for (size_t loader = 0; loader < MOCK_LOADERS; loader++) {
        run.is_live[loader % CHURNED_LOADERS] = false;
        OK(em_loader_unload(vm.em, &vm.loaders[loader], NULL));
    }
    CHECK(stat_of("profiles_live") == 0 && stat_of("bytes_live") == 0 && wrong_line == 0);
}

TEST(nothing_is_promoted_twice_missed_or_used_after_its_release)
{
    const char *const figures[] = {"loaders_unloaded", "promoted",    "recompiled",
                                   "osr_compiles",     "invalidated", "compiles_failed"};
    uint64_t sums[COUNT_OF(figures)] = {0};
    const uint64_t unloads = setting("UNLOADS", 2 * ROUND_UNLOADS);
    for (uint64_t seed = setting("SEED", 1) << 32; sums[0] < unloads; seed++) {
        run_round(seed);
        for (size_t i = 0; i < COUNT_OF(figures); i++)
            sums[i] += stat_of(figures[i]);
        mock_close();
    }
    printf("# awaited %" PRIu64 " promotions and %" PRIu64 " climbs to the top", promotions_awaited,
           climbs_awaited);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        printf("; %s=%" PRIu64, figures[i], sums[i]);
    puts("");
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        CHECK(sums[i] > 0);
    CHECK(climbs_awaited > 0);
}
