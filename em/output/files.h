/* The files and reports that the configuration asks for. None of this runs under the lock. */
#ifndef EM_OUTPUT_FILES_H
#define EM_OUTPUT_FILES_H

#include <em/host.h>
#include <em/snapshot.h>

/* Prepares em.profile.out. Opens em.compile.csv, and gives it its header if it has none. */
em_status emi_files_open(em_manager *em, em_error *error);

void emi_files_compile_row(em_manager *em, const em_event *event, const em_method_info *method);

/* The time until the next save at an interval, after one that took `cost`; or EM_FOREVER. It may be
 * called under the lock. */
uint64_t emi_files_save_interval(const em_manager *em, uint64_t cost);

/* Saves em.profile.out while the program runs. `is_asked` is as in struct save. */
em_status emi_files_save(em_manager *em, bool is_asked, em_error *error);

/* Writes all that is due when the EM stops. */
em_status emi_files_finish(em_manager *em, em_error *error);

#endif
