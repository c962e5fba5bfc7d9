/* All that the runtime and the interpreter know of libem. */
#ifndef EMVM_MANAGER_H
#define EMVM_MANAGER_H

#include "hosts/emvm/class.h"

#include <em/em.h>

/* Creates the EM and starts its threads. `overrides` are the -XX: options. */
void manager_start(const char *configuration, const char *const *overrides, size_t override_count);

/* Stops the EM, which writes the profile and the reports. False if it could not. */
bool manager_stop(int status);

/* For an exit status that is known only after that. */
void manager_report_exit(int status);

/* Lets the first step of the method's chain compile it. */
void manager_start_method(struct method *method);

void manager_add_loader(struct loader *loader);
void manager_unload(struct loader *loader);

struct cf_graph;

/* Makes or finds the profile of this kind that the job's step fills, with the keys that every step
 * uses. If the step has no such collector, `profile` is left as it is. */
em_status manager_open_profile(const em_job *job, em_collector_kind kind,
                               const struct cf_graph *graph, em_profile **profile, em_error *error);

/* Likewise for a trace collector, and adds a trace of the whole method. */
em_status manager_open_trace(const em_job *job, const struct cf_graph *graph, em_profile **profile,
                             em_trace **trace, em_error *error);

/* Reads a property that is on or off. */
em_status manager_read_switch(em_manager *em, const char *key, bool *is_on, em_error *error);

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
