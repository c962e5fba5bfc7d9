#include "tests/unit/mock.h"

#include <unistd.h>

struct mock vm;
static em_snapshot *latest;

static void *allocate(void *context, size_t bytes)
{
    (void)context;
    if (vm.fail_in > 0 && --vm.fail_in == 0)
        return NULL;
    vm.bytes += (int64_t)bytes;
    return malloc(bytes);
}

static void release(void *context, void *block, size_t bytes)
{
    (void)context;
    vm.bytes -= (int64_t)bytes;
    free(block);
}

static struct mock_method *use(em_method handle)
{
    struct mock_method *method = handle;
    vm.misuses += method->loader->is_released;
    return method;
}

static void describe(void *context, em_method handle, em_method_info *info)
{
    (void)context;
    if (vm.on_describe)
        vm.on_describe(handle);
    const struct mock_method *method = use(handle);
    *info = (em_method_info){"demo/Mock", method->name,       "(I)I",
                             "Mock.java", 21 + vm.more_bytes, method->checksum};
}

static void graph(void *context, em_method method, em_graph_sink *sink)
{
    static const em_block blocks[] = {{0, 4, 4}, {4, 6, 3}, {10, 10, 6}, {20, 2, 2}};
    static const em_edge edges[] = {{0, 0, 1}, {1, 1, 2}, {2, 1, 3}, {3, 2, 1}};
    static const em_line lines[] = {{0, 10}, {10, 11}, {20, 12}};
    (void)context;
    use(method);
    em_graph_put(sink, &(em_graph){blocks, edges, lines, 4, 4, 3}, NULL);
}

static void release_loader(void *context, em_loader handle)
{
    struct mock_loader *loader = handle;
    (void)context;
    loader->releases++;
    if (vm.on_release)
        vm.on_release(loader);
    loader->is_released = true;
}

static void revert(void *context, em_method handle, uint32_t level)
{
    (void)context;
    use(handle)->level = level;
    if (vm.on_revert)
        vm.on_revert(handle);
    use(handle)->reverts++;
}

static void collect(void *context)
{
    (void)context;
    vm.collects++;
}

static void counting_changed(void *context, em_collector *collector, bool counting)
{
    (void)context;
    vm.misuses += em_collector_is_counting(collector) != counting;
    vm.unchains++;
}

static struct mock_loader *as_loader(uintptr_t value)
{
    return value - (uintptr_t)vm.loaders < sizeof vm.loaders ? (struct mock_loader *)value : NULL;
}

static em_loader value_loader(void *context, uintptr_t value)
{
    (void)context;
    return as_loader(value);
}

static const char *value_name(void *context, uintptr_t value)
{
    const struct mock_loader *loader = as_loader(value);
    (void)context;
    vm.misuses += loader && loader->is_released;
    return loader ? loader->name : NULL;
}

static bool find_value(void *context, em_method method, const char *name, uintptr_t *value)
{
    (void)context, (void)method;
    for (size_t i = 0; i < MOCK_LOADERS; i++) {
        *value = (uintptr_t)&vm.loaders[i];
        if (strcmp(vm.loaders[i].name, name) == 0)
            return true;
    }
    return false;
}

static void thread_started(void *context, em_thread_kind kind)
{
    (void)context, (void)kind;
    vm.threads_started++;
}

static void thread_ending(void *context, em_thread_kind kind)
{
    (void)context, (void)kind;
    vm.threads_ended++;
}

static uint64_t now(void *context)
{
    (void)context;
    return vm.now;
}

static void warn(void *context, const char *message)
{
    const size_t used = strlen(vm.warnings);
    (void)context;
    snprintf(vm.warnings + used, sizeof vm.warnings - used, "%s\n", message);
}

static em_status plant(em_job *job, struct mock_method *method, em_collector_kind kind,
                       em_error *error)
{
    static const uint32_t keys[] = {3, 0, 2, 1};
    static const uint32_t site = SITE;
    em_profile_spec spec = {.size = sizeof spec, .checksum = method->checksum};
    if (kind == EM_COLLECTOR_EDGE || kind == EM_COLLECTOR_BLOCK)
        spec = (em_profile_spec){sizeof spec, keys, (const uint8_t *)"\1\0\0", 4, method->checksum};
    if (kind == EM_COLLECTOR_VALUE)
        spec = (em_profile_spec){sizeof spec, &site, NULL, 1, method->checksum};
    em_collector *collector = vm.plants_nothing ? NULL : em_job_collector(job, kind);
    em_profile *profile = NULL;
    const em_status status =
        collector ? em_profile_create(collector, method, &spec, &profile, error) : EM_OK;
    method->profiles[job->level][kind] = profile;
    return status == EM_ERROR_EXISTS ? EM_OK : status;
}

static em_status compile(void *context, em_job *job, void **code, em_error *error)
{
    struct mock_method *method = use(job->method);
    (void)context;
    method->job = *job;
    if (job->reason != EM_JOB_FIRST_RUN && !vm.threads_started && vm.compiled_count < MOCK_METHODS)
        vm.compiled[vm.compiled_count++] = method;
    method->compiles++;
    em_status status = vm.on_compile ? vm.on_compile(job, error) : EM_OK;
    for (em_collector_kind kind = 0; status == EM_OK && kind <= EM_COLLECTOR_TRACE; kind++)
        status = plant(job, method, kind, error);
    *code = use(method);
    return status;
}

static void install(void *context, const em_job *job, void *code)
{
    (void)context;
    use(code)->level = job->level;
    if (vm.on_install)
        vm.on_install(job);
    use(code)->installs++;
}

static void discard(void *context, const em_job *job, void *code)
{
    (void)context, (void)job;
    use(code)->discards++;
}

static void profile_hot(void *context, em_method method, em_profile *profile)
{
    (void)context, (void)profile;
    use(method)->hot_calls++;
    if (vm.on_hot)
        vm.on_hot(method);
    use(method);
}

static void close_step(void *context)
{
    (void)context;
    vm.closes++;
}

static bool threads_race(void *context)
{
    (void)context;
    return vm.threads_race;
}

void mock_reset(void)
{
    latest = NULL;
    memset(&vm, 0, sizeof vm);
    vm.now = 1000 * MS;
    vm.allocator = (em_allocator){sizeof(em_allocator), NULL, allocate, release};
    vm.host = (em_host){.size = sizeof(em_host),
                        .allocator = &vm.allocator,
                        .describe_method = describe,
                        .graph = graph,
                        .release_loader = release_loader,
                        .revert = revert,
                        .collect = collect,
                        .counting_changed = counting_changed,
                        .value_loader = value_loader,
                        .value_name = value_name,
                        .find_value = find_value,
                        .thread_started = thread_started,
                        .thread_ending = thread_ending,
                        .now = now,
                        .warn = warn,
                        .threads_race = threads_race};
    for (size_t i = 0; i < MOCK_LOADERS; i++)
        snprintf(vm.loaders[i].name, sizeof vm.loaders[i].name, "loader%zu", i);
}

em_status mock_create(const char *config, em_error *error)
{
    static const em_step step = {sizeof step, NULL,        compile,    install,
                                 discard,     profile_hot, close_step, true};
    const em_config_source source = {sizeof source, "mock.emconf", config, NULL, 0, &vm.allocator};
    em_config *loaded = NULL;
    em_status status = em_config_load(&source, &loaded, error);
    if (status == EM_OK)
        status = em_create(&vm.host, loaded, &vm.em, error);
    if (status == EM_OK)
        status = em_step_register(vm.em, "mock", &step, error);
    for (size_t i = 0; status == EM_OK && i < MOCK_LOADERS; i++)
        status = em_loader_add(vm.em, &vm.loaders[i], vm.loaders[i].name, error);
    return status;
}

void mock_open(const char *config)
{
    em_error error = {0};
    mock_reset();
    mock_create(config, &error);
    SAME_TEXT(error.message, "");
}

void mock_close(void)
{
    em_snapshot_free(latest);
    latest = NULL;
    OK(em_destroy(vm.em, NULL));
    EQUAL(vm.bytes, 0);
    EQUAL(vm.misuses, 0);
    EQUAL(vm.threads_ended, vm.threads_started);
}

em_status mock_try_start(size_t index, size_t loader, em_error *error)
{
    struct mock_method *method = memset(&vm.methods[index], 0, sizeof *method);
    snprintf(method->name, sizeof method->name, "m%zu", index);
    method->loader = &vm.loaders[loader];
    method->checksum = CHECKSUM;
    return em_method_start(vm.em, method->loader, method, error);
}

struct mock_method *mock_start(size_t index, size_t loader)
{
    OK(mock_try_start(index, loader, NULL));
    return &vm.methods[index];
}

static void count(const em_profile *profile, em_counter *counter, uint64_t amount)
{
    if (counter)
        em_count(counter, amount, em_profile_layout(profile), 0);
}

void mock_run_at(const struct mock_method *method, uint32_t level, uint64_t calls, uint64_t loops)
{
    const uint64_t edges[] = {calls, loops, calls, loops};
    const uint64_t blocks[] = {calls, calls + loops, loops, calls};
    for (em_collector_kind kind = 0; kind <= EM_COLLECTOR_TRACE; kind++) {
        const em_profile *profile = method->profiles[level][kind];
        count(profile, em_profile_entries(profile), calls);
        count(profile, em_profile_backedges(profile), loops);
        for (uint32_t key = 0; key < 4; key++)
            count(profile, em_profile_counter(profile, key),
                  kind == EM_COLLECTOR_BLOCK ? blocks[key] : edges[key]);
    }
}

void mock_run(const struct mock_method *method, uint64_t calls, uint64_t loops)
{
    mock_run_at(method, method->level, calls, loops);
}

void mock_tick(void)
{
    vm.now += 10 * MS;
    OK(em_tick(vm.em, NULL, NULL));
}

void mock_settle(void)
{
    mock_tick();
    OK(em_drain(vm.em, EM_FOREVER, NULL));
}

uint64_t stat_of(const char *name)
{
    uint64_t value = 0;
    OK(em_stat(vm.em, name, &value, NULL));
    return value;
}

static const em_explanation *explain(struct mock_method *method)
{
    static em_explanation explanation = {.size = sizeof explanation};
    OK(em_method_explain(vm.em, method, &explanation, NULL));
    return &explanation;
}

const char *why(struct mock_method *method)
{
    return explain(method)->text;
}

em_state state_of(struct mock_method *method)
{
    return explain(method)->state;
}

const em_snapshot *snapshot_now(void)
{
    em_snapshot_free(latest);
    OK(em_snapshot_take(vm.em, 0, &latest, NULL));
    return latest;
}

const em_method_record *record_of(const em_snapshot *snapshot, const struct mock_method *method)
{
    char name[128];
    snprintf(name, sizeof name, "demo/Mock.%s(I)I", method->name);
    const em_method_record *record = em_snapshot_find(snapshot, name, 0);
    CHECK(record);
    return record;
}

const char *story(void)
{
    static char text[4096];
    const em_snapshot *snapshot = snapshot_now();
    const em_event *event = NULL;
    text[0] = '\0';
    for (size_t i = 0; (event = em_snapshot_event(snapshot, i)); i++) {
        const size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s%s", used ? " " : "",
                 em_event_name(event->kind));
    }
    return text;
}

const char *report_text(const em_snapshot *snapshot, em_report_kind kind,
                        const em_report_options *options)
{
    const char *path = temporary("report");
    FILE *file = fopen(path, "w");
    const em_status status = em_report(snapshot, kind, options, file, NULL);
    fclose(file);
    OK(status);
    return read_text(path);
}

void mock_pause(uint32_t pauses, const char *condition)
{
    if (pauses == 600000) {
        fprintf(stderr, "not ok - waited in vain for %s\n", condition);
        abort();
    }
    usleep(100);
}
