#include "hosts/openjdk/flush.h"

#include "hosts/openjdk/probes.h"

#include <stdatomic.h>

/* Costs, in runs of a probe, each of which is about half a nanosecond. */
enum {
    PAUSE_COST = 40000000, /* stopping all threads to retransform a class */
    BYTE_COST = 40000,     /* interpreting one byte of hot bytecode, and compiling it twice */
    /* Each flush doubles the price of the next, so that a trickle of promotions causes few. */
    MAX_DOUBLINGS = 6
};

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
    static uint32_t doublings;
    static bool has_failed;
    if (has_failed || stale_hits >> doublings < PAUSE_COST + (uint64_t)hot_bytes * BYTE_COST)
        return;
    doublings += doublings < MAX_DOUBLINGS;
    stale_hits = 0;
    has_failed = !probes_flush();
    if (has_failed)
        agent_warn(
            "the JVM would not retransform the probe class, so compiled code keeps its probes");
}
