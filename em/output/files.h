/* The files and reports that the configuration asks for. None of this runs under the lock. */
#ifndef EM_OUTPUT_FILES_H
#define EM_OUTPUT_FILES_H

#include <em/host.h>
#include <em/snapshot.h>

/* Prepares em.profile.out. Opens em.compile.csv, and gives it its header if it has none. */
em_status emi_files_open(em_manager *em, em_error *error);

void emi_files_compile_row(em_manager *em, const em_event *event, const em_method_info *method);

/* Writes all that is due when the EM stops. */
em_status emi_files_finish(em_manager *em, em_error *error);

#endif
