#include "profilers/kinds/kinds.h"

const struct kind *const emi_kinds[] = {
    [EM_COLLECTOR_EDGE] = &emi_edge_kind,
    [EM_COLLECTOR_ENTRY_BACKEDGE] = &emi_entry_backedge_kind,
    [EM_COLLECTOR_VALUE] = &emi_value_kind,
    [EM_COLLECTOR_BLOCK] = &emi_block_kind,
    [EM_COLLECTOR_TRACE] = &emi_trace_kind,
};
