/* The code that fills the step's collectors. Each probe_ function writes nothing if no collector
 * wants it. */
#ifndef EMVM_OPTIMIZER_PROBES_H
#define EMVM_OPTIMIZER_PROBES_H

#include "hosts/emvm/tiers/optimizer/scope.h"

/* Makes or finds the method's profiles. unit->probes stays NULL if the step has none to fill. */
em_status probes_open(struct unit *unit, const struct outline *outline, em_error *error);

/* Whether the counts can make the method hot. */
bool probes_can_promote(const struct unit *unit);

void probe_entry(struct scope *scope);
void probe_block(struct scope *scope);
void probe_edge(struct scope *scope, uint32_t key);
void probe_receiver(struct scope *scope, LLVMValueRef receiver);

/* What em_count does. */
LLVMValueRef add_to_counter(struct unit *unit, const em_profile *profile, const em_counter *counter,
                            LLVMValueRef amount);

#endif
