/* Running a request from the queue, and deciding what follows from its result. */
#ifndef EM_RECOMPILE_H
#define EM_RECOMPILE_H

#include "em/history.h"

/* `thread` is the compiler thread's number, for the event. Unlocks. */
void emi_recompile(struct history *history, uint32_t thread);

#endif
