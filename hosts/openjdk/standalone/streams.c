/* Lets the agent hold static libraries that were compiled for programs, as Debian's are. Their code
 * expects stdin, stdout and stderr to lie within its own file, which the linker can arrange only
 * for a program. So the agent has copies of the three pointers, and `ld --wrap` redirects to them.
 */
#include <stdio.h>

#define HIDDEN __attribute__((visibility("hidden")))

extern FILE *real_input __asm__("__real_stdin");
extern FILE *real_output __asm__("__real_stdout");
extern FILE *real_errors __asm__("__real_stderr");

HIDDEN FILE *own_input __asm__("__wrap_stdin");
HIDDEN FILE *own_output __asm__("__wrap_stdout");
HIDDEN FILE *own_errors __asm__("__wrap_stderr");

/* 101 is the earliest priority, ahead of the libraries' own constructors. */
__attribute__((constructor(101))) static void copy_streams(void)
{
    own_input = real_input;
    own_output = real_output;
    own_errors = real_errors;
}
