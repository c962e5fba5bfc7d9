/* The end of the process. */
#include "hosts/emvm/manager.h"
#include "hosts/emvm/memory.h"

#include <stdio.h>
#include <unistd.h>

struct vm vm;

/* Other threads go on running, so the process ends without the libraries' destructors. */
__attribute__((noreturn)) static void end_process(int status)
{
    fflush(NULL);
    _exit(status);
}

void fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("emvm: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    end_process(EXIT_FAILURE);
}

static void report_exit(int status, void *unused)
{
    (void)unused;
    if (status != 0)
        manager_report_exit(status);
}

/* It is the launcher that chooses the status, afterwards. */
void vm_stop(void)
{
    if (!manager_stop(0))
        end_process(EXIT_FAILURE);
    on_exit(report_exit, NULL);
}

void vm_exit(int status)
{
    end_process(manager_stop(status) || status ? status : EXIT_FAILURE);
}
