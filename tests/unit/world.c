#include "tests/unit/world.h"

struct world world;

static em_status compile(em_job *job, em_error *error)
{
    (void)error;
    vm.now += world.compile_time[job->level];
    return EM_OK;
}

void open_world(const char *config)
{
    mock_open(config);
    vm.on_compile = compile;
    world = (struct world){{US, US / 10}, {0, 9 * MS}};
}

uint64_t call_at_once(struct mock_method *method, uint64_t calls)
{
    const uint64_t began = vm.now;
    const uint64_t period = em_sample_period(vm.em);
    mock_run(method, calls, 0);
    vm.now += calls * world.call_time[method->level];
    world.unsampled += calls * world.call_time[method->level];
    for (; period && world.unsampled >= period; world.unsampled -= period)
        em_sample(vm.em, method, method->level, period);
    OK(em_tick(vm.em, NULL, NULL));
    OK(em_drain(vm.em, EM_FOREVER, NULL));
    return vm.now - began;
}

uint64_t call(struct mock_method *method, uint64_t calls)
{
    uint64_t time = 0;
    for (; calls >= 50; calls -= 50)
        time += call_at_once(method, 50);
    return time;
}

uint64_t calls_until_compiled(size_t index, uint64_t most)
{
    struct mock_method *method = mock_start(index, 0);
    uint64_t calls = 0;
    for (; method->level == 0 && calls < most; calls += 50)
        call(method, 50);
    return calls;
}

uint64_t learned(const char *name)
{
    const em_snapshot *snapshot = snapshot_now();
    const em_named_count *figure = NULL;
    for (size_t i = 0; (figure = em_snapshot_stat(snapshot, i)); i++) {
        if (strncmp(figure->name, "learned.", 8) == 0 && strcmp(figure->name + 8, name) == 0)
            return figure->count;
    }
    return 0;
}
