/* Waiting for another thread's first run of a method. */
#include "tests/unit/mock.h"

#include <pthread.h>
#include <unistd.h>

static _Atomic em_status within, outcome;
static atomic_bool may_end;

static em_status compile_slowly(em_job *job, em_error *error)
{
    within = em_method_await(vm.em, job->method, EM_FOREVER, NULL);
    AWAIT(may_end);
    usleep(5000);
    snprintf(error->message, sizeof error->message, "no way");
    return outcome;
}

static void *start_first(void *unused)
{
    mock_try_start(0, 0, NULL);
    return unused;
}

TEST(a_racing_start_can_wait_for_the_first_and_learns_how_it_went)
{
    static const em_status outcomes[] = {EM_OK, EM_ERROR_UNSUPPORTED, EM_ERROR_COMPILE};
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        mock_open(TWO_STEPS);
        struct mock_method *method = &vm.methods[0];
        EQUAL(em_method_await(vm.em, method, EM_FOREVER, NULL), EM_ERROR_NOT_FOUND);
        vm.on_compile = compile_slowly;
        within = EM_OK;
        outcome = outcomes[i];
        may_end = false;
        pthread_t first;
        EQUAL(pthread_create(&first, NULL, start_first, NULL), 0);
        AWAIT(within != EM_OK);
        EQUAL(within, EM_ERROR_STATE);
        EQUAL(em_method_start(vm.em, &vm.loaders[0], method, NULL), EM_ERROR_EXISTS);
        EQUAL(em_method_await(vm.em, method, MS, NULL), EM_ERROR_TIMEOUT);
        may_end = true;
        em_error error = {EM_OK, "no way"};
        EQUAL(em_method_await(vm.em, method, EM_FOREVER, &error), outcomes[i]);
        EQUAL(method->installs, outcomes[i] == EM_OK);
        CONTAINS(error.message, "no way");
        pthread_join(first, NULL);
        mock_close();
    }
}
