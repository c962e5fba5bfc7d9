/* The callees are read from the method's machine code, where HotSpot has bound each call that has
 * had one target. A byte that only looks like a call leads to no method's entry. The code may have
 * been freed since, but the code cache never gives memory back. */
#include "hosts/openjdk/steer/callees.h"

#include <string.h>

enum {
    CALL_OPCODE = 0xE8,
    CALL_LENGTH = 5,
    LAST_ENTRY = 96,       /* a call may skip this many bytes, which check the receiver's class */
    LARGEST_INLINED = 325, /* bytes of bytecode: C2's FreqInlineSize */
    /* A callee with less than this part of its caller's counts is not on the caller's hot path. */
    RARE_DIVISOR = 20
};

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

static LIST_HEAD(, steered_method) busy;

#include <stdlib.h>
void callees_note(struct steered_method *method, uint64_t calls, uint64_t now)
{
    static uint64_t gap;
    if (!gap)
        gap = getenv("GAP") ? atol(getenv("GAP")) : 1000;
    method->calls += calls;
    if (now - method->calls_from < MILLISECOND)
        return;
    const bool is_busy = method->tier != TIER_OPTIMISED && method->tier != TIER_PLAIN &&
                         method->info.bytecode_size <= LARGEST_INLINED &&
                         method->calls * gap > now - method->calls_from;
    if (is_busy && !method->is_busy)
        LIST_INSERT_HEAD(&busy, method, in_busy);
    else if (!is_busy && method->is_busy)
        LIST_REMOVE(method, in_busy);
    method->is_busy = is_busy;
    method->calls = 0;
    method->calls_from = now;
}

bool callees_are_awaited(void)
{
    for (const struct steered_method *method = LIST_FIRST(&busy); method;
         method = LIST_NEXT(method, in_busy)) {
        const em_profile *profile = method->profiles[LEVEL_PROFILING];
        if (method->tier == TIER_COUNTING ? method->is_wanting
                                          : method->tier == TIER_PROFILING && profile && *em_profile_entries(profile) < 1000)
            return true;
    }
    return false;
}

void callees_profile(const struct steered_method *method, const char *step)
{
    for (struct steered_method *callee = LIST_FIRST(&busy); callee;
         callee = LIST_NEXT(callee, in_busy)) {
        if (callee->tier == TIER_COUNTING && !callee->is_wanting)
            em_method_force(agent.em, callee, step, NULL);
    }
    if (method->tier != TIER_COUNTING || getenv("NOE8"))
        return;
    const uint64_t least = counts_of(method) / RARE_DIVISOR;
    for (size_t at = 0; at + CALL_LENGTH <= method->code_length; at++) {
        struct steered_method *callee = callee_at(method->code + at);
        if (callee && callee->tier == TIER_COUNTING && !callee->is_wanting &&
            callee->info.bytecode_size <= LARGEST_INLINED && counts_of(callee) > least)
            em_method_force(agent.em, callee, step, NULL);
    }
}
