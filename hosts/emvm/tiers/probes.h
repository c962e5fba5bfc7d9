/* The counters that each step puts into its code, and the profiles that they belong to. All steps
 * use the same keys, so that one's profile serves another. */
#ifndef EMVM_PROBES_H
#define EMVM_PROBES_H

#include "hosts/emvm/runtime/class.h"

#include <em/em.h>
#include <stdio.h>

struct cf_graph;

/* A step's answer for a method that it cannot compile. */
static inline em_status refuse_job(const char *cause, em_error *error)
{
    snprintf(error->message, sizeof error->message, "%s", cause);
    return EM_ERROR_UNSUPPORTED;
}

/* Makes or finds the profile of this kind that the job's step fills. If the step has no such
 * collector, `profile` is left as it is. */
em_status profile_open(const em_job *job, em_collector_kind kind, const struct cf_graph *graph,
                       em_profile **profile, em_error *error);

/* Likewise for a trace collector, and adds a trace of the whole method. */
em_status trace_open(const em_job *job, const struct cf_graph *graph, em_profile **profile,
                     em_trace **trace, em_error *error);

/* The profiles that one step fills for one method. NULL stands for none. */
struct profiles;

/* Builds the graph of the job's method, which the caller frees unless this fails, and opens each
 * profile but that of traces. */
em_status profiles_open(const em_job *job, struct cf_graph *graph, struct profiles **profiles,
                        em_error *error);

/* The collector of this kind that they belong to, or NULL. */
em_collector *profiles_collector(const struct profiles *profiles, em_collector_kind kind);

enum event {
    EVENT_ENTRY,
    EVENT_BLOCK,
    EVENT_EDGE,
    EVENT_BACKEDGE
};

/* A counter, and how to add to it. */
struct probe {
    em_counter *counter;
    bool is_plain; /* counter_add_one is all that it takes */
    em_counter_layout layout;
    em_collector *collector;
    em_profile *profile;
    uint64_t threshold; /* at which to tell the EM, or 0 */
    uint32_t backedge;
};

enum {
    MAX_PROBES = EM_COLLECTOR_BLOCK + 1
};

/* Finds the counters of an event, and returns their number. `key` is an edge's or a block's. */
uint32_t profiles_probes(const struct profiles *profiles, enum event event, uint32_t key,
                         struct probe probes[MAX_PROBES]);

/* Where the call at `pc` records its receivers, or NULL. */
em_value_site *profiles_receiver_site(const struct profiles *profiles, uint32_t pc);

void probe_count(const struct probe *probe, uint32_t thread);

static inline void counter_add_one(em_counter *counter)
{
    em_count(counter, 1, (em_counter_layout){.mode = EM_COUNTERS_PLAIN}, 0);
}

static inline void receiver_site_record(em_value_site *site, const struct class *class)
{
    em_value_record(site, (uintptr_t) class);
}

#endif
