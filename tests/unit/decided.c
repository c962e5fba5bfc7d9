/* The host's `decided` callback. */
#include "tests/unit/mock.h"

static char heard[4096];
static _Atomic uint32_t listeners, overlaps, compiles;

static void listen(void *context, const em_event *event)
{
    (void)context;
    overlaps += listeners++;
    compiles += event->kind == EM_EVENT_COMPILED;
    const size_t length = strlen(heard);
    snprintf(heard + length, sizeof heard - length, "%s %s; ", em_event_name(event->kind),
             event->method ? event->method : "-");
    /* It runs under no lock, and what it decides comes after it. */
    if (event->kind == EM_EVENT_INVALIDATED)
        em_loader_unload(vm.em, &vm.loaders[0], NULL);
    listeners--;
}

static void open_listening(const char *config)
{
    mock_reset();
    vm.host.decided = listen;
    OK(mock_create(config, NULL));
    heard[0] = '\0';
    overlaps = compiles = 0;
}

TEST(decisions_come_in_order_as_each_call_ends_even_if_none_are_kept)
{
    open_listening(TWO_STEPS "em.events=0\n");
    struct mock_method *method = mock_start(0, 0);
    mock_run(method, 100, 0);
    mock_tick();
    SAME_TEXT(heard, "promoted demo/Mock.m0(I)I; queued demo/Mock.m0(I)I; ");
    heard[0] = '\0';
    OK(em_drain(vm.em, EM_FOREVER, NULL));
    OK(em_method_invalidate(vm.em, method, 1, "a guess", NULL));
    SAME_TEXT(heard, "compiled demo/Mock.m0(I)I; invalidated demo/Mock.m0(I)I; purged -; ");
    EQUAL(overlaps, 0);
    mock_close();
}

TEST(a_stop_tells_of_the_work_that_it_drops)
{
    open_listening(TWO_STEPS);
    OK(em_method_force(vm.em, mock_start(0, 0), NULL, NULL));
    OK(em_stop(vm.em, EM_FOREVER, NULL));
    CONTAINS(heard, "dropped demo/Mock.m0(I)I");
    mock_close();
}

TEST(the_decisions_of_many_threads_come_once_each_and_one_at_a_time)
{
    open_listening(TWO_STEPS "em.compilerThreads=4\n");
    OK(em_start(vm.em, NULL));
    for (size_t i = 0; i < 500; i++)
        OK(em_method_force(vm.em, mock_start(i, 0), NULL, NULL));
    OK(em_drain(vm.em, EM_FOREVER, NULL));
    mock_close();
    CHECK(compiles == 500 && overlaps == 0);
}
