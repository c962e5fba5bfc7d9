/* A loader dies, and the VM ends. */
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/tiers/binding/binding.h"

#include <pthread.h>

#define STOP_TIMEOUT UINT64_C(10000000000)

/* The loader's memory and code stay until the EM calls release_loader. */
void binding_unload(struct loader *loader)
{
    em_loader_unload(vm.em, loader, NULL);
}

static void report_exit(int status)
{
    em_error error;
    if (em_report_exit(vm.em, vm.has_program_started, (uint8_t)status, &error) != EM_OK)
        fprintf(stderr, "emvm: warning: %s\n", error.message);
}

static bool stop(int status)
{
    em_error error;
    report_exit(status);
    if (em_stop(vm.em, STOP_TIMEOUT, &error) == EM_OK)
        return true;
    fprintf(stderr, "emvm: %s\n", error.message);
    return false;
}

static void report_failure(int status, void *unused)
{
    (void)unused;
    if (status != 0)
        report_exit(status);
}

/* It is the launcher that chooses the status, afterwards. */
void binding_stop(void)
{
    if (!stop(0))
        end_process(EXIT_FAILURE);
    on_exit(report_failure, NULL);
}

/* A second caller waits here, so that it cannot end the process while the first saves. */
void binding_exit(int status)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    end_process(stop(status) || status ? status : EXIT_FAILURE);
}
