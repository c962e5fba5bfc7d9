/* Processes, and the date. */
#ifndef PORT_PROCESS_H
#define PORT_PROCESS_H

#include <stdint.h>

uint32_t emi_process_id(void);

/* When a process began, in the kernel's own unit, which tells it from a later one of the same id.
 * It stays the same through an exec. 0 if the process has ended, or cannot be seen. */
uint64_t emi_process_birth(uint32_t id);

/* How many threads this process has; 0 if that cannot be seen. */
uint32_t emi_process_threads(void);

/* Nanoseconds since 1970. */
uint64_t emi_date(void);

#endif
