#include "tests/unit/mock.h"

#include <sys/wait.h>
#include <unistd.h>

/* The timeout thread must find the one method, and a compiler thread take both. */
static bool threads_promote(void)
{
    if (em_start(vm.em, NULL) != EM_OK)
        return false;
    mock_run(&vm.methods[0], 100, 0);
    vm.now += 1000 * MS;
    AWAIT(vm.methods[0].level == 1 && vm.methods[1].level == 1);
    return true;
}

TEST(after_a_pause_parent_and_child_each_have_threads_and_the_queued_work)
{
    mock_open(TWO_STEPS "em.compilerThreads=2\n");
    OK(em_start(vm.em, NULL));
    mock_start(0, 0);
    OK(em_pause(vm.em, NULL));
    CHECK(vm.threads_started == 3 && vm.threads_ended == 3);
    OK(em_method_force(vm.em, mock_start(1, 0), NULL, NULL));
    const pid_t child = fork();
    if (child == 0)
        _exit(threads_promote() && em_destroy(vm.em, NULL) == EM_OK ? (int)vm.threads_ended : 0);
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 6);
    EQUAL(state_of(&vm.methods[1]), EM_STATE_QUEUED);
    CHECK(threads_promote());
    mock_close();
}

static _Atomic em_status pause_within;

/* It goes on until the pause has ended the timeout thread. */
static em_status compile_into_a_pause(em_job *job, em_error *error)
{
    (void)job, (void)error;
    pause_within = em_pause(vm.em, NULL);
    AWAIT(vm.threads_ended == 1);
    return EM_OK;
}

TEST(a_pause_lets_a_compile_finish_but_cannot_come_from_one)
{
    mock_open(TWO_STEPS);
    struct mock_method *method = mock_start(0, 0);
    vm.on_compile = compile_into_a_pause;
    pause_within = EM_OK;
    OK(em_start(vm.em, NULL));
    OK(em_method_force(vm.em, method, NULL, NULL));
    AWAIT(pause_within != EM_OK);
    OK(em_pause(vm.em, NULL));
    CHECK(pause_within == EM_ERROR_STATE && method->level == 1);
    mock_close();
}

TEST(a_paused_em_works_as_one_without_threads)
{
    mock_open(TWO_STEPS);
    OK(em_pause(vm.em, NULL));
    OK(em_start(vm.em, NULL));
    OK(em_pause(vm.em, NULL));
    mock_run(mock_start(0, 0), 100, 0);
    mock_settle();
    EQUAL(vm.methods[0].level, 1);
    mock_close();
}
