/* Shared libraries, for plug-ins. */
#ifndef PORT_LIBRARY_H
#define PORT_LIBRARY_H

#include <em/base.h>

typedef void (*any_function)(void);

/* Loads a library, with its symbols kept to itself, and finds a function in it. */
em_status emi_library_open(const char *path, const char *symbol, void **library,
                           any_function *function, em_error *error);

/* NULL is allowed. */
void emi_library_close(void *library);

#endif
