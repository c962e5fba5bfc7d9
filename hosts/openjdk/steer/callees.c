/* A call that has had one target is read from the method's machine code, where HotSpot has bound
 * it. A byte that only looks like a call leads to no method's entry. The code may have been freed
 * since, but the code cache never gives memory back.
 *
 * The targets of other calls are written nowhere. So any method that is called very often just now
 * is taken for one. */
#include "hosts/openjdk/steer/callees.h"

#include <string.h>

enum {
    CALL_OPCODE = 0xE8,
    CALL_LENGTH = 5,
    LAST_ENTRY = 96,       /* a call may skip this many bytes, which check the receiver's class */
    LARGEST_INLINED = 325, /* bytes of bytecode: C2's FreqInlineSize */
    /* A callee with less than this part of its caller's counts is not on the caller's hot path. */
    RARE_DIVISOR = 20,
    BUSY_GAP = 1000,    /* nanoseconds from call to call */
    MATURE_CALLS = 1000 /* C2 ignores a profile of fewer */
};

static const char profiling_step[] = "profiling";

static LIST_HEAD(, steered_method) busy;

void callees_note(struct steered_method *method, uint64_t calls, uint64_t now)
{
    method->calls += calls;
    if (now < method->calls_from + MILLISECOND)
        return;
    const bool is_busy = (method->tier == TIER_COUNTING || method->tier == TIER_PROFILING) &&
                         method->info.bytecode_size <= LARGEST_INLINED &&
                         method->calls * BUSY_GAP > now - method->calls_from;
    if (is_busy && !method->is_busy)
        LIST_INSERT_HEAD(&busy, method, in_busy);
    else if (!is_busy && method->is_busy)
        LIST_REMOVE(method, in_busy);
    method->is_busy = is_busy;
    method->calls = 0;
    method->calls_from = now;
}

static uint64_t counts_of(const struct steered_method *method)
{
    const em_profile *profile = method->profiles[LEVEL_HELD];
    return *em_profile_entries(profile) + *em_profile_backedges(profile);
}

static struct steered_method *callee_at(const uint8_t *instruction)
{
    int32_t distance = 0;
    em_code code;
    if (*instruction != CALL_OPCODE)
        return NULL;
    memcpy(&distance, instruction + 1, sizeof distance);
    const uintptr_t target = (uintptr_t)instruction + CALL_LENGTH + (uintptr_t)(intptr_t)distance;
    return hotspot_is_generated(target) && em_code_find(agent.em, (const void *)target, &code) &&
                   target - (uintptr_t)code.start <= LAST_ENTRY
               ? code.method
               : NULL;
}

static void send(struct steered_method *callee)
{
    static bool has_warned;
    if (callee->tier == TIER_COUNTING && !callee->is_wanting &&
        em_method_force(agent.em, callee, profiling_step, NULL) == EM_ERROR_NOT_FOUND &&
        !has_warned) {
        agent_warn("C2 will inline badly, since a chain has no step called '%s'", profiling_step);
        has_warned = true;
    }
}

void callees_profile(const struct steered_method *method)
{
    for (struct steered_method *callee = LIST_FIRST(&busy); callee;
         callee = LIST_NEXT(callee, in_busy))
        send(callee);
    if (method->tier != TIER_COUNTING)
        return;
    const uint64_t least = counts_of(method) / RARE_DIVISOR;
    for (size_t at = 0; at + CALL_LENGTH <= method->code_length; at++) {
        struct steered_method *callee = callee_at(method->code + at);
        if (callee && callee->info.bytecode_size <= LARGEST_INLINED && counts_of(callee) > least)
            send(callee);
    }
}

bool callees_are_awaited(void)
{
    for (const struct steered_method *callee = LIST_FIRST(&busy); callee;
         callee = LIST_NEXT(callee, in_busy)) {
        const em_profile *profile = callee->profiles[LEVEL_PROFILING];
        if (callee->tier == TIER_COUNTING && callee->is_wanting)
            return true;
        if (callee->tier == TIER_PROFILING && profile &&
            *em_profile_entries(profile) < MATURE_CALLS)
            return true;
    }
    return false;
}
