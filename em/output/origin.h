/* What a snapshot says of its process: who it is, how it ended, and what it knows against its own
 * counts. */
#ifndef EM_OUTPUT_ORIGIN_H
#define EM_OUTPUT_ORIGIN_H

#include "em/state/manager.h"

em_status emi_origin_init(em_manager *em, em_error *error);
void emi_origin_destroy(em_manager *em);

/* Needs the lock. */
void emi_origin_note_first_run(struct origin *origin);

/* The rest are never called under the lock. */

em_process emi_origin_process(em_manager *em);

/* Brings `may_race` up to date, by the host's word or else by the threads that have been seen. */
void emi_origin_look_for_races(em_manager *em);

/* In the child of a fork, puts aside what the parent had counted. */
em_status emi_origin_follow_fork(em_manager *em, em_error *error);

/* Adds the process to a snapshot, and a note if its threads may have lost counts. */
em_status emi_origin_add(em_manager *em, em_snapshot *snapshot, em_error *error);

/* Takes what a parent had counted out of a snapshot that is to be saved. */
em_status emi_origin_leave_own(em_manager *em, em_snapshot *snapshot, em_error *error);

#endif
