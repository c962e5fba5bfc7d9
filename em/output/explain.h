/* Where a method stands, in words. */
#ifndef EM_OUTPUT_EXPLAIN_H
#define EM_OUTPUT_EXPLAIN_H

#include "em/state/method.h"

/* Needs the lock. */
void emi_explain(const struct method *method, em_explanation *explanation);

#endif
