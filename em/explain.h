/* Where a method stands, in words. */
#ifndef EM_EXPLAIN_H
#define EM_EXPLAIN_H

#include "em/state.h"

/* Needs the lock. */
void emi_explain(const struct method *method, em_explanation *explanation);

#endif
