/* Time samples: which method is running, and in which step's code. The EM keeps the time by method
 * and step, for snapshots and for the cost-benefit policy. */
#ifndef EM_SAMPLE_H
#define EM_SAMPLE_H

#include <em/base.h>

EM_BEGIN_DECLS

/* How often the host should take a sample: em.sample.period. With 0 it need take none, and any
 * time that it does give is taken as measured, not as a sample of chance. */
uint64_t em_sample_period(const em_manager *em);

/* Says that this method's code of this level has run for `time`, which is usually the period.
 * NULL stands for time outside any method, such as a garbage collection. It takes no lock, and is
 * safe in a signal handler.
 *
 * Up to 4,096 samples wait for the next tick, unload or snapshot. One more than that, or one of a
 * method or level that the EM does not know, is counted in the figure `samples_lost`. */
void em_sample(em_manager *em, em_method method, uint32_t level, uint64_t time);

/* For a host that can time some runs of a method now and then: this method's code of this level
 * took `time` for this many entries and loop turns. A hundred or so at each level tell the
 * cost-benefit policy how long the method has run and what each step gains, even one whose code
 * counts nothing. Snapshots do not have this time. It takes the EM's lock. */
em_status em_sample_runs(em_manager *em, em_method method, uint32_t level, uint64_t counts,
                         uint64_t time, em_error *error);

EM_END_DECLS

#endif
