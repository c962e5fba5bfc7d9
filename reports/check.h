/* The promises of <em/graph.h> and <em/snapshot.h>, checked where data comes in, so that no reader
 * has to. Each returns what is wrong, or NULL. */
#ifndef REPORTS_CHECK_H
#define REPORTS_CHECK_H

#include <em/snapshot.h>

const char *emi_graph_fault(const em_graph *graph);
const char *emi_method_fault(const em_method_record *record);
const char *emi_event_fault(const em_event *event);

#endif
