/* HotSpot's own records of methods and code: the only place that reads or writes them.
 *
 * HotSpot has five tiers: the interpreter (0); C1, its quick compiler, without counters (1), with
 * call and loop counters (2) and with a full profile (3); and C2, its optimiser (4). Code of tiers
 * 2 and 3 asks HotSpot's policy what to do each time a counter reaches a multiple of a power of
 * two. */
#ifndef HOSTS_OPENJDK_STEER_HOTSPOT_H
#define HOSTS_OPENJDK_STEER_HOTSPOT_H

#include <jni.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum tier {
    TIER_INTERPRETER,
    TIER_PLAIN,
    TIER_COUNTING,
    TIER_PROFILING,
    TIER_OPTIMISED
};

enum counter {
    CALLS,
    LOOPS,
    COUNTERS
};

/* Looks up all that the rest needs; tables_missing says whether that worked. */
void hotspot_learn_layout(uint32_t version);

struct code_facts {
    enum tier tier;
    bool is_for_loop; /* a way in for a running frame: on-stack replacement */
};

/* Only for code that a CompiledMethodLoad event is reporting at this moment. */
struct code_facts hotspot_code_facts(const void *code);

/* Whether an address is in the code cache, and in the part of it that is the interpreter. Both are
 * safe in a signal handler. */
bool hotspot_is_generated(uintptr_t address);
bool hotspot_is_interpreter(uintptr_t address);

/* What follows is valid only while the method's class is held by a strong reference, and between
 * redefinition_exclude and redefinition_allow. */

/* Either is NULL until HotSpot has made it. */
struct counters {
    volatile uint32_t *counting; /* by enum counter: those of tier 2 */
    volatile uint32_t *profiling;
};

struct counters hotspot_counters(jmethodID method);

/* C1 notes whether a method has anything to profile, and one that has not skips tier 3. At tier 2
 * it overlooks virtual calls, so C2 would inline none of them. This takes the note back. */
void hotspot_insist_on_profile(struct counters counters);

/* The address by which the interpreter's frames name the method. */
uintptr_t hotspot_method_address(jmethodID method);

/* A counter's lowest bit says that it has overflowed. */
static inline uint32_t hotspot_count(const volatile uint32_t *counter)
{
    return *counter >> 1;
}

/* Running code adds without a lock, so it may undo this. */
static inline void hotspot_set_count(volatile uint32_t *counter, uint32_t count)
{
    *counter = count << 1 | (*counter & 1);
}

/* HotSpot judges a profile by how far each of its two counters has come since a start, which it
 * sets anew whenever it wants a fresh profile. The compilers never read a start. */
static inline volatile int32_t *hotspot_starts(struct counters counters)
{
    return (volatile int32_t *)counters.profiling + COUNTERS;
}

#endif
