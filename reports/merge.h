/* Adding one method's record to another. Memory is taken only for what is new to it. */
#ifndef REPORTS_MERGE_H
#define REPORTS_MERGE_H

#include "reports/shape.h"

/* For two records of one name: whether they are of the same code. */
bool emi_records_can_merge(const em_method_record *a, const em_method_record *b);

/* `into` and its parts are in `arena`. Returns false if memory runs out; `into` is then sound, but
 * has only some of the counts. A weight below zero takes counts away, and changes nothing else. */
bool emi_record_merge(struct arena *arena, em_method_record *into, const em_method_record *from,
                      double weight);

/* Whatever counts of a record that the caller owns are complete become sampled. */
void emi_record_doubt(em_method_record *record);

/* Multiplies the counts of a record that the caller owns. */
void emi_record_weigh(em_method_record *record, double weight);

#endif
