/* A method's call sites, checkpoints and supertypes: what em_graph_details gives to its record. */
#ifndef REPORTS_DETAILS_H
#define REPORTS_DETAILS_H

#include "reports/shape.h"

/* What is wrong with the record's details, or NULL. */
const char *emi_details_fault(const em_method_record *record);

/* Checks a host's details, and gives the record a copy that is in `arena`. */
em_status emi_details_copy(struct arena *arena, const em_graph_details *details,
                           em_method_record *record, em_error *error);

/* For two records of the same code, before their calls are added. False if memory runs out. */
bool emi_details_merge(struct arena *arena, em_method_record *into, const em_method_record *from);

#endif
