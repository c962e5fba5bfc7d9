/* Taking code back: at the host's word, or because a loader that it depends on has gone.
 * Everything here needs the lock. */
#ifndef EM_INVALIDATE_H
#define EM_INVALIDATE_H

#include "em/history.h"

/* Ends an install, and does the reverts that came meanwhile. Unlocks. */
void emi_switch_end(struct history *history);

/* The running job has ended: its dependencies become those of installed code, or go. */
void emi_dependencies_end(struct history *history, bool is_installed);

/* The method's own loader is purged, so its code depends on nothing. */
void emi_dependencies_forget(struct history *history);

/* Cancels or reverts all code that depends on this purged loader. Unlocks. */
void emi_dependents_invalidate(struct loader *loader, uint64_t now);

#endif
