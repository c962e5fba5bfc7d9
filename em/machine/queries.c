/* What follows from a state, and what must hold in every one. */
#include "em/machine/machine.h"

static uint64_t levels_above(const struct machine *machine, const struct chain_facts *chain)
{
    return chain->levels & ~(2 * level_bit(machine_level(machine)) - 1);
}

uint64_t emi_machine_open_levels(const struct machine *machine, const struct chain_facts *chain)
{
    return machine->is_held ? 0 : levels_above(machine, chain) & ~machine->refused;
}

uint32_t emi_machine_loop_level(const struct machine *machine, const struct chain_facts *chain)
{
    const uint32_t level = machine_level(machine);
    if (chain->enters_loops & level_bit(level))
        return machine->loop_jobs < chain->max_loop_jobs ? level : NO_LEVEL;
    return lowest_level(emi_machine_open_levels(machine, chain));
}

enum interest emi_machine_interest(const struct machine *machine, const struct chain_facts *chain,
                                   uint32_t level)
{
    if (machine->is_closed || level > machine_level(machine))
        return INTEREST_NONE;
    if (level < machine_level(machine))
        return emi_machine_loop_level(machine, chain) != NO_LEVEL ? INTEREST_LOOPS : INTEREST_NONE;
    return emi_machine_open_levels(machine, chain) ? INTEREST_ALL : INTEREST_NONE;
}

em_state emi_machine_standing(const struct machine *machine, const struct chain_facts *chain)
{
    if (machine->stage != STAGE_RESTING)
        return machine->stage == STAGE_QUEUED ? EM_STATE_QUEUED : EM_STATE_COMPILING;
    if (machine->setback != SETBACK_NONE && !emi_machine_open_levels(machine, chain))
        return EM_STATE_GAVE_UP;
    if (machine->installed & (machine->installed - 1))
        return EM_STATE_RECOMPILED;
    return machine->was_hot ? EM_STATE_HOT : EM_STATE_COLD;
}

static const char *request_fault(const struct machine *machine, const struct chain_facts *chain)
{
    const struct request *request = &machine->request;
    const uint32_t level = machine_level(machine);
    if (machine->is_closed)
        return "a closed method has a live request";
    if (request->reason == EM_JOB_OSR)
        return request->level == level ? NULL : "a job for a loop is not at the installed level";
    if (!(levels_above(machine, chain) & ~machine->refused & level_bit(request->level)))
        return "a request is for a level that it cannot go to";
    return NULL;
}

const char *emi_machine_fault(const struct machine *machine, const struct chain_facts *chain)
{
    if (!machine->installed || machine->installed & ~chain->levels)
        return "it has no code, or code of no level";
    if (machine->is_reverting && machine->stage == STAGE_INSTALLING)
        return "a revert overlaps an install";
    if (machine->needs_revert && !machine->is_reverting && machine->stage != STAGE_INSTALLING)
        return "a revert is due, and nothing will make it";
    if (machine->stage == STAGE_QUEUED || machine->stage == STAGE_ASKED ||
        (machine->stage == STAGE_COMPILING && !machine->is_cancelled))
        return request_fault(machine, chain);
    if (machine->stage != STAGE_RESTING || machine->is_closed)
        return NULL;
    if (machine->forced != NO_LEVEL || machine->aim != NO_LEVEL)
        return "it rests with a wish that is not met";
    if (machine->was_hot && emi_machine_open_levels(machine, chain) &&
        !(chain->counting & level_bit(machine_level(machine))))
        return "a hot method rests in code that counts nothing";
    return NULL;
}
