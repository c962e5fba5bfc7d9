/* The five invariants of docs/architecture.md, through the public interface. Each seed makes a
 * chain of two to four steps under either policy, and makes random calls, also from inside
 * callbacks and while allocations fail. Under a third of the seeds, the VM has compilers of its
 * own: it answers, declines, loses and overtakes requests, and moves methods unasked. SEED and
 * SEEDS, in the environment, change the run. */
#include "tests/unit/harness.h"

#include <inttypes.h>

enum {
    LEVELS = 4,
    LOADERS = 4,
    METHODS = 6,
    LIMIT = 3 /* of failures, and of invalidations */
};

struct loader {
    bool is_live;
    bool awaits_release;
};

struct method {
    char name[16];
    uint32_t serial;       /* of this use of the handle */
    struct loader *loader; /* NULL unless it has been started, and its loader not released */
    bool is_running;
    uint32_t level;
    uint32_t uses[LEVELS]; /* a bit for each loader that the code of a level refers to */
    uint64_t code_ids[LEVELS];
    em_profile *profiles[LEVELS];
    uint32_t failures[LEVELS];
    uint32_t invalidations;
    uint32_t results; /* that are neither installed nor discarded */
    uint32_t asked;   /* the level that the VM was last asked for, or 0 */
    uint32_t first_level;
    bool is_switching;
    bool has_been_hot;
};

static struct {
    uint64_t first_seed, seed, now, told_until;
    em_manager *em;
    uint32_t last_level, counting, depth, names;
    bool is_calm, is_being_told, has_own_compilers;
    int64_t bytes;
    struct loader loaders[LOADERS];
    struct method methods[METHODS];
} host;

static uint64_t explanations_checked, ends_checked, reports_made;

#define EXPECT(condition)                                                                          \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : harness_fail(__FILE__, __LINE__, "SEED=%" PRIu64 ": %s", host.first_seed, #condition))

static uint32_t below(uint32_t limit)
{
    return next_random(&host.seed) % limit;
}

static bool sometimes(uint32_t one_in)
{
    return !host.is_calm && below(one_in) == 0;
}

static void act(struct method *method);

/* From inside a callback, and mostly on the method that it is for. */
static void meddle(struct method *method)
{
    while (host.depth < 3 && sometimes(3)) {
        host.depth++;
        act(method && below(4) ? method : &host.methods[below(METHODS)]);
        host.depth--;
    }
}

static void *allocate(void *context, size_t bytes)
{
    (void)context;
    if (host.first_seed % 4 == 0 && sometimes(12))
        return NULL;
    host.bytes += (int64_t)bytes;
    return malloc(bytes);
}

static void release_memory(void *context, void *block, size_t bytes)
{
    (void)context;
    host.bytes -= (int64_t)bytes;
    free(block);
}

static uint64_t now(void *context)
{
    (void)context;
    return host.now;
}

static void describe(void *context, em_method handle, em_method_info *info)
{
    const struct method *method = handle;
    (void)context;
    EXPECT(method->loader);
    *info = (em_method_info){"T", method->name, "()V"};
}

static bool is_live(const struct method *method)
{
    return method->is_running && method->loader->is_live;
}

static void release_loader(void *context, em_loader handle)
{
    struct loader *loader = handle;
    (void)context;
    EXPECT(loader->awaits_release);
    for (struct method *method = host.methods; method < host.methods + METHODS; method++) {
        for (uint32_t level = 0; is_live(method) && level < LEVELS; level++)
            EXPECT(!(method->uses[level] >> (loader - host.loaders) & 1));
        if (method->loader == loader) {
            EXPECT(method->results == 0 && !method->is_switching);
            *method = (struct method){0};
        }
    }
    loader->awaits_release = false;
    meddle(NULL);
}

static void revert(void *context, em_method handle, uint32_t level)
{
    struct method *method = handle;
    (void)context;
    EXPECT(!method->is_switching && level < method->level);
    method->is_switching = true;
    meddle(method);
    method->level = level;
    while (++level < LEVELS)
        method->uses[level] = 0;
    method->is_switching = false;
}

static em_status plant(struct method *method, uint32_t level, em_error *error)
{
    static const uint32_t key = 0;
    em_collector *edges = em_collector_find(host.em, (char[]){'P', (char)('A' + level), 0});
    if (!edges || method->profiles[level])
        return EM_OK;
    return em_profile_create(edges, method,
                             &(em_profile_spec){sizeof(em_profile_spec), &key, NULL, 1},
                             &method->profiles[level], error);
}

static em_status ask(void *context, em_job *job, em_error *error)
{
    struct method *method = job->method;
    (void)context, (void)error;
    const em_status status = sometimes(8)    ? EM_ERROR_COMPILE
                             : sometimes(25) ? EM_ERROR_UNSUPPORTED
                                             : EM_OK;
    method->failures[job->level] += status == EM_OK                  ? 0
                                    : status == EM_ERROR_UNSUPPORTED ? LIMIT
                                                                     : 1;
    method->asked = status == EM_OK ? job->level : 0;
    meddle(method);
    return status;
}

/* The VM moves a method. One that is told of a failure tries again later, so here nothing happens.
 */
static void report(struct method *method, uint32_t level, const char *declined)
{
    if (level < method->first_level || plant(method, level, NULL) != EM_OK)
        return;
    const struct method before = *method;
    const em_outcome outcome = {sizeof outcome, level, host.is_calm ? 1000 : below(2) * 1000,
                                declined};
    method->level = level;
    for (uint32_t above = level + 1; above < LEVELS; above++)
        method->uses[above] = 0;
    method->failures[method->asked] += declined != NULL;
    method->asked = declined || level >= method->asked ? 0 : method->asked;
    const em_status status = em_method_report(host.em, method, &outcome, NULL);
    EXPECT(status == EM_OK || status == EM_ERROR_MEMORY || before.is_switching);
    EXPECT(status != EM_OK || !before.is_switching);
    *method = status == EM_OK ? *method : before;
    reports_made += status == EM_OK;
}

static void act_as_vm(struct method *method, uint32_t level)
{
    const uint32_t choice = below(8);
    if (choice < 4 && method->asked)
        report(method, method->asked, NULL);
    else if (choice == 4)
        report(method, method->level, "too busy");
    else
        report(method, level, NULL);
}

static em_status compile(void *context, em_job *job, void **code, em_error *error)
{
    struct method *method = job->method;
    const uint32_t level = job->level;
    uintptr_t uses = 0;
    (void)context;
    EXPECT(method->results == 0);
    meddle(method);
    for (uint32_t i = 0; i < LOADERS; i++) {
        if (sometimes(6) && em_job_depend(job, &host.loaders[i], NULL) == EM_OK)
            uses |= 1U << i;
    }
    meddle(method);
    em_status status = sometimes(8)    ? EM_ERROR_COMPILE
                       : sometimes(25) ? EM_ERROR_UNSUPPORTED
                                       : EM_OK;
    if (status == EM_OK)
        status = plant(method, level, error);
    method->failures[level] += status == EM_OK ? 0 : status == EM_ERROR_UNSUPPORTED ? LIMIT : 1;
    method->results += status == EM_OK;
    *code = (void *)uses;
    /* The EM must read none of this back. */
    if (status != EM_OK)
        memset(job, 0xFF, sizeof *job);
    return status;
}

static void install(void *context, const em_job *job, void *code)
{
    struct method *method = job->method;
    (void)context;
    EXPECT(method->results == 1 && !method->is_switching && method->loader->is_live);
    EXPECT(job->reason == EM_JOB_OSR
               ? job->level == method->level
               : job->reason == EM_JOB_FIRST_RUN || job->level > method->level);
    method->is_switching = true;
    method->level = job->level;
    method->first_level = job->reason == EM_JOB_FIRST_RUN ? job->level : method->first_level;
    method->uses[job->level] |= (uint32_t)(uintptr_t)code;
    method->code_ids[job->level] = job->code_id;
    meddle(method);
    method->is_switching = false;
    method->results--;
}

static void discard(void *context, const em_job *job, void *code)
{
    struct method *method = job->method;
    (void)context, (void)code;
    EXPECT(method->results == 1);
    meddle(method);
    method->results--;
}

static void profile_hot(void *context, em_method handle, em_profile *profile)
{
    (void)context, (void)profile;
    ((struct method *)handle)->has_been_hot = true;
    meddle(handle);
}

static void decided(void *context, const em_event *event)
{
    (void)context;
    EXPECT(!host.is_being_told && event->time >= host.told_until);
    host.is_being_told = true;
    host.told_until = event->time;
    meddle(NULL);
    host.is_being_told = false;
}

static void count(const struct method *method, uint32_t level, uint64_t calls, uint64_t loops)
{
    if (method->profiles[level]) {
        *em_profile_entries(method->profiles[level]) += calls;
        *em_profile_counter(method->profiles[level], 0) += loops;
    }
}

static void tick(void)
{
    host.now += 10 * MS;
    /* Any request that is open may now be lost. */
    for (struct method *method = host.methods; method < host.methods + METHODS; method++)
        method->failures[method->asked] += !host.is_calm;
    EXPECT(em_tick(host.em, NULL, NULL) == EM_OK);
}

static void start(struct method *method)
{
    struct loader *loader = &host.loaders[below(LOADERS)];
    if (!loader->is_live && !loader->awaits_release)
        loader->is_live = em_loader_add(host.em, loader, NULL, NULL) == EM_OK;
    if (!loader->is_live)
        return;
    const uint32_t serial = method->serial = ++host.names;
    snprintf(method->name, sizeof method->name, "m%u", serial);
    method->loader = loader;
    const bool has_started = em_method_start(host.em, loader, method, NULL) == EM_OK;
    method->is_running |= has_started && method->serial == serial && loader->is_live;
}

static void remove_method(struct method *method)
{
    const uint32_t serial = method->serial;
    method->is_running = false;
    const em_status status = em_method_remove(host.em, method, 0, NULL);
    EXPECT(status == EM_OK || host.depth > 0);
    if (method->serial != serial)
        return;
    EXPECT(status != EM_OK || (method->results == 0 && !method->is_switching));
    *method = status == EM_OK ? (struct method){0} : *method;
    method->is_running = status != EM_OK;
}

static void unload(struct loader *loader)
{
    if (!loader->is_live)
        return;
    *loader = (struct loader){.awaits_release = true};
    EXPECT(em_loader_unload(host.em, loader, NULL) == EM_OK);
}

static void act(struct method *method)
{
    const uint32_t level = below(host.last_level + 1);
    const char step[] = {(char)('A' + level), 0};
    const uint32_t choice = below(33);
    if (!method->loader)
        start(method);
    else if (choice == 0)
        unload(&host.loaders[below(LOADERS)]);
    else if (choice < 8)
        tick();
    else if (choice < 14)
        em_drain(host.em, EM_FOREVER, NULL);
    else if (!is_live(method))
        return;
    else if (host.has_own_compilers && below(3) == 0)
        act_as_vm(method, level);
    else if (choice < 20)
        count(method, method->level, below(400), below(2) ? 0 : below(400));
    else if (choice < 25)
        count(method, below(method->level + 1), 0, 400);
    else if (choice < 27)
        em_method_force(host.em, method, step, NULL);
    else if (choice == 32)
        remove_method(method);
    else if (choice < 29)
        em_sample(host.em, method, method->level, below(1000));
    else if (method->invalidations += level > 0 && level <= method->level, choice == 29)
        em_method_invalidate_code(host.em, method, method->code_ids[level], "a guard", NULL);
    else
        em_method_invalidate(host.em, method, level, "a guard", NULL);
}

static em_explanation explain(struct method *method)
{
    em_explanation explanation = {.size = sizeof explanation};
    EXPECT(em_method_explain(host.em, method, &explanation, NULL) == EM_OK);
    return explanation;
}

static void check_levels_and_releases(void)
{
    for (size_t i = 0; i < LOADERS; i++)
        EXPECT(!host.loaders[i].awaits_release);
    for (struct method *method = host.methods; method < host.methods + METHODS; method++) {
        EXPECT(method->results == 0);
        EXPECT(!is_live(method) || explain(method).level == method->level);
    }
}

static void check_explanation(struct method *method, const em_snapshot *snapshot)
{
    char name[32];
    snprintf(name, sizeof name, "T.%s()V", method->name);
    const em_event *last = NULL;
    const em_event *event = NULL;
    bool was_promoted = false;
    for (size_t i = 0; (event = em_snapshot_event(snapshot, i)); i++) {
        last = event->method && strcmp(event->method, name) == 0 ? event : last;
        was_promoted |= last == event && event->kind == EM_EVENT_PROMOTED;
    }
    if (!last)
        return;
    const em_explanation why = explain(method);
    explanations_checked++;
    EXPECT(!was_promoted || (why.state != EM_STATE_COLD && !strstr(why.text, "cold:")));
    const bool waits = why.state == EM_STATE_QUEUED || strstr(why.text, "has been asked");
    /* The VM may compile a method that waits for a later step. */
    if (!host.has_own_compilers || last->kind != EM_EVENT_COMPILED)
        EXPECT((last->kind == EM_EVENT_QUEUED) == waits);
    EXPECT((last->kind == EM_EVENT_DROPPED) == (strstr(why.text, "dropped") != NULL));
    if (last->kind == EM_EVENT_DROPPED)
        EXPECT(strstr(why.text, last->detail));
    if (last->kind == EM_EVENT_INVALIDATED)
        EXPECT(strstr(why.text, "invalidat"));
    if (last->kind == EM_EVENT_FAILED && strcmp(last->step, why.step) > 0)
        EXPECT(strstr(why.text, "fail") || strstr(why.text, "cannot compile"));
    if (last->kind == EM_EVENT_COMPILED)
        EXPECT(strcmp(last->step, why.step) == 0);
}

static void check_explanations(void)
{
    em_snapshot *snapshot = NULL;
    uint64_t lost = 0;
    host.is_calm = true;
    EXPECT(em_snapshot_take(host.em, 0, &snapshot, NULL) == EM_OK);
    EXPECT(em_stat(host.em, "events_lost", &lost, NULL) == EM_OK);
    for (size_t i = 0; i < METHODS && !lost; i++) {
        if (is_live(&host.methods[i]))
            check_explanation(&host.methods[i], snapshot);
    }
    em_snapshot_free(snapshot);
    host.is_calm = false;
}

static void check_that_hot_methods_reach_the_top(void)
{
    host.is_calm = true;
    for (int round = 0; round < 4 * LEVELS; round++) {
        for (struct method *method = host.methods; method < host.methods + METHODS; method++) {
            if (!is_live(method))
                continue;
            count(method, method->level, UINT64_C(1) << 40, 0);
            em_sample(host.em, method, method->level, UINT64_C(1) << 44);
        }
        tick();
        EXPECT(em_drain(host.em, EM_FOREVER, NULL) == EM_OK);
        for (struct method *method = host.methods; method < host.methods + METHODS; method++) {
            if (is_live(method) && method->asked)
                report(method, method->asked, NULL);
        }
    }
    for (const struct method *method = host.methods; method < host.methods + METHODS; method++) {
        const bool can_be_hot = method->has_been_hot || host.counting >> method->level & 1;
        if (!is_live(method) || !can_be_hot || method->invalidations >= LIMIT)
            continue;
        ends_checked++;
        for (uint32_t level = method->level + 1; level <= host.last_level; level++)
            EXPECT(method->failures[level] >= LIMIT);
    }
}

static void create(void)
{
    static const em_allocator allocator = {sizeof allocator, NULL, allocate, release_memory};
    static const char *const names[2][2] = {{"plain", "asks"}, {"osr", "osr_asks"}};
    char text[2048];
    char *end = text;
    host.has_own_compilers = host.first_seed % 3 == 0;
    host.last_level = 1 + below(LEVELS - 1);
    host.counting = below(16) | (below(4) > 0);
    end += sprintf(
        end,
        "chains=c\nc.jits=%.*s\nem.maxFailures=%d\nem.maxInvalidations=%d\nem.queue.size=%d\n"
        "em.queue.coldAfter=20ms\nem.askTimeout=40ms\nem.policy=%s\nem.profile.keepUnloaded=%d\n",
        (int)(2 * host.last_level + 1), "A,B,C,D", LIMIT, LIMIT, below(2) ? 3 : 100,
        below(3) ? "THRESHOLDS" : "COST_BENEFIT", (int)below(2));
    for (int step = 'A'; step <= 'A' + (int)host.last_level; step++) {
        end += sprintf(end, "%c.file=%s\n%c.compileTime=5us\n", step,
                       names[below(2)][host.has_own_compilers && step > 'A' && below(4)], step);
        if (host.counting >> (step - 'A') & 1)
            end += sprintf(
                end,
                "%c.genProfile=P%c\nP%c.profilerType=EDGE_PROFILER\nP%c.entryThreshold=100\n"
                "P%c.backedgeThreshold=100\nP%c.tbsTimeout=10ms\n",
                step, step, step, step, step, step);
    }
    const em_host callbacks = {.size = sizeof callbacks,
                               .allocator = &allocator,
                               .describe_method = describe,
                               .release_loader = release_loader,
                               .revert = revert,
                               .now = now,
                               .decided = below(2) ? decided : NULL};
    em_step step = {sizeof step, NULL, compile, install, discard, profile_hot};
    em_config *config = NULL;
    host.is_calm = true;
    OK(em_config_load(&(em_config_source){sizeof(em_config_source), "model", text}, &config, NULL));
    OK(em_create(&callbacks, config, &host.em, NULL));
    OK(em_step_register(host.em, "plain", &step, NULL));
    step.osr = true;
    OK(em_step_register(host.em, "osr", &step, NULL));
    step = (em_step){.size = sizeof step, .profile_hot = profile_hot, .ask = ask};
    OK(em_step_register(host.em, "asks", &step, NULL));
    step.osr = true;
    OK(em_step_register(host.em, "osr_asks", &step, NULL));
    host.is_calm = false;
}

TEST(the_invariants_hold_whatever_the_host_does)
{
    const uint64_t first = setting("SEED", 1);
    for (uint64_t seed = first; seed < first + setting("SEEDS", 1500); seed++) {
        host = (__typeof__(host)){.first_seed = seed, .seed = seed * 7919};
        create();
        for (int turn = 1; turn <= 200; turn++) {
            act(&host.methods[below(METHODS)]);
            check_levels_and_releases();
            if (turn % 50 == 0)
                check_explanations();
        }
        check_that_hot_methods_reach_the_top();
        check_levels_and_releases();
        for (size_t i = 0; i < LOADERS; i++)
            unload(&host.loaders[i]);
        check_levels_and_releases();
        EXPECT(em_destroy(host.em, NULL) == EM_OK && host.bytes == 0);
    }
    printf("# %" PRIu64 " explanations and %" PRIu64 " final levels checked\n",
           explanations_checked, ends_checked);
    CHECK(explanations_checked > 0 && ends_checked > 0 && reports_made > 0);
}
