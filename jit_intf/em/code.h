/* The code map: which method a machine address belongs to. */
#ifndef EM_CODE_H
#define EM_CODE_H

#include <em/base.h>

EM_BEGIN_DECLS

/* It never grows: `data` leads to whatever else the host keeps. */
typedef struct em_code {
    em_method method;
    const void *start;
    size_t length;
    void *data; /* the host's own */
} em_code;

/* Adds a range, until it is removed or its method's loader unloads. One that overlaps another gives
 * EM_ERROR_EXISTS. */
em_status em_code_add(em_manager *em, const em_code *code, em_error *error);

/* Removes the range that begins at `start`. */
em_status em_code_remove(em_manager *em, const void *start, em_error *error);

/* Finds the range that holds an address. It takes no lock, and is safe in a signal handler. */
bool em_code_find(em_manager *em, const void *address, em_code *code);

EM_END_DECLS

#endif
