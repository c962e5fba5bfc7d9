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

void vm_stop(void)
{
    if (!manager_stop())
        end_process(EXIT_FAILURE);
}

void vm_exit(int status)
{
    end_process(manager_stop() || status ? status : EXIT_FAILURE);
}
