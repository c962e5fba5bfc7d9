/* The abrupt end of the process. */
#ifndef EMVM_FATAL_H
#define EMVM_FATAL_H

#include "hosts/emvm/base/shared.h"

/* Other threads go on running, so this leaves out the libraries' destructors. */
__attribute__((noreturn)) void end_process(int status);

/* For what the VM cannot go on from. It prints the message and exits with 1. */
__attribute__((noreturn, format(printf, 1, 2))) void fatal(const char *format, ...);

#endif
