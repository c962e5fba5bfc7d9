/* What the process may use of the machine, within its container. */
#ifndef EMVM_LIMITS_H
#define EMVM_LIMITS_H

#include <stddef.h>
#include <stdint.h>

/* The options come first in both. */
size_t limits_heap(void);
uint32_t limits_processors(void);

#endif
