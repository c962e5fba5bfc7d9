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

void callees_profile(const struct steered_method *method, const char *step)
{
    const uint64_t least = counts_of(method) / RARE_DIVISOR;
    for (size_t at = 0; at + CALL_LENGTH <= method->code_length; at++) {
        struct steered_method *callee = callee_at(method->code + at);
        if (callee && callee->tier == TIER_COUNTING && !callee->is_wanting &&
            callee->info.bytecode_size <= LARGEST_INLINED && counts_of(callee) > least)
            em_method_force(agent.em, callee, step, NULL);
    }
}
