/* Trace profiles: a counter for each piece of compiled code, kept outside the code.
 * A piece has two entry points, one that counts and one that does not. */
#ifndef EM_TRACE_H
#define EM_TRACE_H

#include <em/base.h>
#include <em/profile.h>

EM_BEGIN_DECLS

typedef struct em_trace em_trace;

/* The piece of a method that starts at this bytecode offset, added if it is new. It lives until the
 * loader is released, so code that is compiled again goes on with the same counter. */
em_status em_trace_add(em_profile *profile, uint32_t offset, uint32_t length, uint32_t line,
                       em_trace **trace, em_error *error);

/* The counter that the counting entry adds to. It has the layout of the trace's profile. */
em_counter *em_trace_counter(const em_trace *trace);

/* Records the piece's entry points, once they are known. */
em_status em_trace_set_entries(em_trace *trace, void *counting, void *plain, em_error *error);

/* The entry point to link to now. It takes no lock. Ask again after `counting_changed`. */
void *em_trace_entry(const em_trace *trace);

EM_END_DECLS

#endif
