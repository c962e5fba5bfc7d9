#include "hosts/openjdk/count/flush.h"

#include "hosts/openjdk/count/probes.h"

#include <stdatomic.h>

/* What things take on HotSpot. */
#define PAUSE_TIME (20 * MILLISECOND) /* stopping all threads to retransform a class */
#define BYTE_TIME                                                                                  \
    UINT64_C(20000) /* interpreting one byte of hot bytecode, and compiling it twice */
#define PROBES_PER_NANOSECOND 2

static _Atomic int64_t hot_bytes;
static _Atomic uint64_t stale_hits;

void flush_add_hot_code(int64_t bytes)
{
    hot_bytes += bytes;
}

void flush_add_stale_hits(uint64_t hits)
{
    stale_hits += hits;
}

void flush_if_due(void)
{
    static bool has_failed;
    const uint64_t lost = atomic_exchange(&stale_hits, 0) / PROBES_PER_NANOSECOND;
    if (has_failed ||
        !em_report_stale_code(agent.em, lost, PAUSE_TIME + (uint64_t)hot_bytes * BYTE_TIME))
        return;
    has_failed = !probes_flush();
    if (has_failed)
        agent_warn(
            "the JVM would not retransform the probe class, so compiled code keeps its probes");
}
