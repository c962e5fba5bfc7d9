#include "tests/unit/mock.h"

#include <pthread.h>
#include <signal.h>

static char memory[4096];

static em_status add(size_t method, size_t start, size_t length)
{
    return em_code_add(vm.em, &(em_code){&vm.methods[method], memory + start, length, NULL}, NULL);
}

TEST(the_map_agrees_with_a_plain_array)
{
    static size_t starts[sizeof memory]; /* of the range that holds each byte, plus 1 */
    uint64_t seed = setting("SEED", 1);
    mock_open(TWO_STEPS);
    mock_start(0, 1);
    for (int round = 0; round < 20000; round++) {
        const size_t start = next_random(&seed) % (sizeof memory - 16);
        const size_t length = 1 + next_random(&seed) % 16;
        em_code code;
        EQUAL(em_code_find(vm.em, memory + start, &code), starts[start] > 0);
        CHECK(!starts[start] || code.start == memory + starts[start] - 1);
        bool is_free = true;
        for (size_t i = start; i < start + length; i++)
            is_free &= !starts[i];
        EQUAL(add(0, start, length), is_free ? EM_OK : EM_ERROR_EXISTS);
        for (size_t i = start; is_free && i < start + length; i++)
            starts[i] = start + 1;
        const size_t gone = next_random(&seed) % (sizeof memory - 16);
        EQUAL(em_code_remove(vm.em, memory + gone, NULL),
              starts[gone] == gone + 1 ? EM_OK : EM_ERROR_NOT_FOUND);
        for (size_t i = gone; i < sizeof memory && starts[i] == gone + 1; i++)
            starts[i] = 0;
    }
    OK(em_loader_unload(vm.em, &vm.loaders[1], NULL));
    for (size_t i = 0; i < sizeof memory; i++)
        CHECK(!em_code_find(vm.em, memory + i, &(em_code){0}));
    mock_close();
}

static _Atomic uint32_t signals;
static _Atomic uint32_t found;

static void look_up(int number)
{
    em_code code;
    (void)number;
    /* NOLINTNEXTLINE(bugprone-signal-handler,cert-*): that it is safe is what this tests */
    found += em_code_find(vm.em, memory + 2050, &code) && code.method == &vm.methods[0];
    signals++;
}

static void *churn(void *argument)
{
    for (size_t i = 0; signals < 500; i++) {
        add(1, i % 256 * 16 + 8, 4);
        em_code_remove(vm.em, memory + (i + 100) % 256 * 16 + 8, NULL);
    }
    return argument;
}

TEST(a_signal_handler_finds_code_while_its_thread_changes_the_map)
{
    mock_open(TWO_STEPS);
    mock_start(0, 1);
    mock_start(1, 1);
    OK(add(0, 2048, 4));
    signal(SIGUSR1, look_up);
    pthread_t thread;
    pthread_create(&thread, NULL, churn, NULL);
    for (uint32_t sent = 0; sent < 500; sent++) {
        pthread_kill(thread, SIGUSR1);
        CHECK(em_code_find(vm.em, memory + 2048, &(em_code){0}));
        AWAIT(signals > sent);
    }
    pthread_join(thread, NULL);
    EQUAL(found, 500);
    mock_close();
}

static atomic_bool is_done, is_reading;
static void *find_code(void *argument)
{
    (void)argument;
    em_code code;
    while (!is_done) {
        em_code_find(vm.em, (void *)0x1000, &code);
        is_reading = true;
    }
    return NULL;
}

TEST(removed_code_ranges_are_freed_by_destroy)
{
    for (int round = 0; round < 100; round++) {
        mock_open(TWO_STEPS);
        for (size_t i = 1; i < MOCK_LOADERS; i++)
            OK(em_loader_unload(vm.em, &vm.loaders[i], NULL));
        OK(em_code_add(vm.em, &(em_code){mock_start(0, 0), (void *)0x1000, 16}, NULL));
        pthread_t thread;
        is_done = is_reading = false;
        pthread_create(&thread, NULL, find_code, NULL);
        AWAIT(is_reading);
        em_loader_unload(vm.em, &vm.loaders[0], NULL);
        is_done = true;
        pthread_join(thread, NULL);
        mock_close();
    }
}
