/* The transitions. */
#include "em/machine/machine.h"

struct step {
    struct machine *machine;
    const struct chain_facts *chain;
    struct actions actions;
};

static void act(struct step *step, enum action_kind kind, uint32_t level)
{
    step->actions.list[step->actions.count++] = (struct action){kind, level};
    if (kind < ACTION_REORDER)
        step->machine->last_logged = (uint8_t)kind;
}

static bool counts_now(const struct step *step)
{
    return step->chain->counting & level_bit(machine_level(step->machine));
}

/* The first level from `wish` on that has not refused the method, if the wish is not yet met. */
static uint8_t grant(const struct step *step, uint32_t wish)
{
    if (wish <= machine_level(step->machine))
        return NO_LEVEL;
    const uint64_t willing = step->chain->levels & ~step->machine->refused;
    return (uint8_t)lowest_level(willing & ~(level_bit(wish) - 1));
}

static void aim_at(struct machine *machine, uint32_t level, bool is_preloaded)
{
    machine->aim = (uint8_t)level;
    machine->is_preloaded = is_preloaded;
}

/* Drops the wishes that are met or cannot be, and builds a request for the rest. */
static struct request next_request(struct step *step)
{
    struct machine *machine = step->machine;
    machine->forced = grant(step, machine->forced);
    machine->aim = machine->is_held ? NO_LEVEL : grant(step, machine->aim);
    if (machine->aim == NO_LEVEL) {
        const bool must_climb = machine->was_hot && !counts_now(step);
        aim_at(machine,
               must_climb ? lowest_level(emi_machine_open_levels(machine, step->chain)) : NO_LEVEL,
               false);
    }
    const em_job_reason reason = machine->forced         ? EM_JOB_FORCED
                                 : machine->is_preloaded ? EM_JOB_PRELOADED
                                                         : EM_JOB_HOT;
    const uint8_t level = machine->forced > machine->aim ? machine->forced : machine->aim;
    return (struct request){level, (uint8_t)reason, machine->loop};
}

static void enqueue(struct step *step, struct request request)
{
    step->machine->request = request;
    step->machine->stage = STAGE_QUEUED;
    act(step, ACTION_ENQUEUE, request.level);
}

static void rest(struct machine *machine)
{
    machine->stage = STAGE_RESTING;
    machine->request = (struct request){0};
    machine->is_cancelled = false;
}

/* Code that only profiles is slower than what it replaced, so a method must not end in it. */
static void retire_if_in_vain(struct step *step)
{
    struct machine *machine = step->machine;
    const uint32_t level = machine_level(machine);
    if (!(step->chain->passing & level_bit(level)) || !machine_can_invalidate(machine, level) ||
        emi_machine_standing(machine, step->chain) != EM_STATE_GAVE_UP ||
        grant(step, machine->forced) != NO_LEVEL)
        return;
    machine->installed &= ~level_bit(level);
    machine->refused |= level_bit(level);
    machine->needs_revert = true;
    act(step, ACTION_RETIRE, level);
}

/* It follows every event. */
static void settle(struct step *step)
{
    struct machine *machine = step->machine;
    if (machine->stage == STAGE_RESTING && !machine->is_closed) {
        retire_if_in_vain(step);
        const struct request request = next_request(step);
        if (request.level != NO_LEVEL)
            enqueue(step, request);
        else
            machine->loop = (struct loop){0};
    }
    if (machine->needs_revert && !machine->is_reverting && machine->stage != STAGE_INSTALLING) {
        machine->needs_revert = false;
        machine->is_reverting = true;
        act(step, ACTION_REVERT, machine_level(machine));
    }
}

static void on_hot(struct step *step, struct event event)
{
    struct machine *machine = step->machine;
    const uint32_t level = machine_level(machine);
    machine->was_hot = true;
    if (machine->stage != STAGE_RESTING || machine->is_closed || event.from > level)
        return;
    if (event.from < level) {
        const uint32_t wanted = emi_machine_loop_level(machine, step->chain);
        if (!event.loop.is_hot || wanted == NO_LEVEL)
            return;
        machine->loop = event.loop;
        if (wanted == level) {
            if (next_request(step).level == NO_LEVEL)
                enqueue(step, (struct request){(uint8_t)level, EM_JOB_OSR, event.loop});
            return;
        }
    }
    const uint64_t open = emi_machine_open_levels(machine, step->chain);
    aim_at(machine, open & level_bit(event.level) ? event.level : lowest_level(open), false);
    machine->loop = event.loop;
    act(step, ACTION_PROMOTE, machine->aim);
}

static void on_forced(struct step *step, uint32_t level)
{
    struct machine *machine = step->machine;
    if (level <= machine_level(machine) || machine->is_closed)
        return;
    machine->refused &= ~level_bit(level);
    machine->forced = level > machine->forced ? (uint8_t)level : machine->forced;
    if (machine->stage == STAGE_QUEUED) {
        machine->request = next_request(step);
        act(step, ACTION_REORDER, machine->request.level);
    }
}

/* Gives up the request, wherever it is, and the policy's wish with it. */
static void withdraw(struct step *step)
{
    struct machine *machine = step->machine;
    aim_at(machine, NO_LEVEL, false);
    if (machine->stage == STAGE_QUEUED || machine->stage == STAGE_ASKED) {
        act(step, machine->stage == STAGE_QUEUED ? ACTION_DROP : ACTION_FORGET,
            machine->request.level);
        rest(machine);
    } else if (machine->stage == STAGE_COMPILING && !machine->is_cancelled) {
        machine->is_cancelled = true;
        act(step, ACTION_CANCEL, machine->request.level);
    }
}

static void rise(struct step *step, uint8_t level)
{
    struct machine *machine = step->machine;
    machine->installed |= level_bit(level);
    machine->highest = level > machine->highest ? level : machine->highest;
    machine->was_hot |= machine->aim != NO_LEVEL;
    machine->is_eager &= step->chain->levels >> level > 1;
    machine->forced = machine->forced > level ? machine->forced : NO_LEVEL;
    machine->failures = machine->failing_level = machine->loop_jobs = 0;
    machine->is_held = false;
    machine->setback = SETBACK_NONE;
}

static void on_compiled(struct step *step)
{
    struct machine *machine = step->machine;
    const struct request request = machine->request;
    machine->stage = STAGE_INSTALLING;
    if (request.reason == EM_JOB_OSR) {
        act(step, ACTION_INSTALL_LOOP, request.level);
        return;
    }
    rise(step, request.level);
    aim_at(machine, NO_LEVEL, false);
    act(step, ACTION_INSTALL, request.level);
}

static void on_failed(struct step *step, bool is_lasting)
{
    struct machine *machine = step->machine;
    const uint8_t level = machine->request.level;
    if (machine->request.reason == EM_JOB_OSR) {
        act(step, ACTION_FAIL_LOOP, level);
        return;
    }
    machine->failures = (uint8_t)(level == machine->failing_level ? machine->failures + 1 : 1);
    machine->failing_level = level;
    if (is_lasting || machine->failures >= step->chain->max_failures) {
        machine->refused |= level_bit(level);
        machine->failures = 0;
        machine->setback = is_lasting ? SETBACK_UNSUPPORTED : SETBACK_FAILED_TOO_OFTEN;
    } else {
        machine->setback = SETBACK_FAILED;
        /* Code that counts brings the method back by itself, after a longer while. */
        if (counts_now(step))
            aim_at(machine, NO_LEVEL, false);
    }
    act(step, ACTION_FAIL, level);
}

static void on_too_early(struct step *step)
{
    struct machine *machine = step->machine;
    const uint32_t below = machine->request.level - 1U;
    machine->is_eager = true;
    aim_at(machine, machine->refused & level_bit(below) ? NO_LEVEL : below, true);
    act(step, ACTION_POSTPONE, machine->request.level);
}

static void on_result(struct step *step, enum event_kind result)
{
    struct machine *machine = step->machine;
    if (result == EVENT_ASKED && !machine->is_cancelled) {
        machine->stage = STAGE_ASKED;
        /* A VM may compile only what runs, so to ask until it does could go on for ever. */
        if (machine->forced == machine->request.level)
            machine->forced = NO_LEVEL;
        act(step, ACTION_ASK, machine->request.level);
        return;
    }
    if (result == EVENT_ASKED && machine->last_logged == ACTION_ARRIVE) {
        /* The answer came before the step had returned. */
        act(step, ACTION_ASK, machine->request.level);
    } else if (machine->is_cancelled) {
        machine->stage = STAGE_DISCARDING;
        act(step, ACTION_ABANDON, machine->request.level);
    } else if (result == EVENT_COMPILED) {
        on_compiled(step);
    } else if (result == EVENT_TOO_EARLY && machine->request.reason == EM_JOB_PRELOADED) {
        on_too_early(step);
    } else {
        on_failed(step, result == EVENT_UNSUPPORTED);
    }
    if (result != EVENT_COMPILED)
        rest(machine);
}

/* A lost dependency is no fault of the compiler's, so it brings no back-off: a server may redeploy
 * for years. */
static void on_invalidated(struct step *step, uint32_t level, enum setback setback)
{
    struct machine *machine = step->machine;
    if (!machine_can_invalidate(machine, level))
        return;
    withdraw(step);
    machine->installed &= level_bit(level) - 1;
    machine->was_hot |= (machine->installed & (machine->installed - 1)) != 0;
    machine->loop_jobs = 0;
    machine->needs_revert = true;
    if (setback == SETBACK_INVALIDATED) {
        if (machine->invalidations < step->chain->max_invalidations)
            machine->invalidations++;
        machine->is_held = machine->invalidations == step->chain->max_invalidations;
    }
    machine->setback = (uint8_t)setback;
    act(step, ACTION_INVALIDATE, level);
}

/* The VM has limits of its own on how often it tries, so going down brings no back-off. */
static void descend(struct step *step, uint32_t level)
{
    struct machine *machine = step->machine;
    const uint32_t from = machine_level(machine);
    withdraw(step);
    machine->installed = (machine->installed & (level_bit(level) - 1)) | level_bit(level);
    machine->loop_jobs = 0;
    machine->setback = SETBACK_SENT_DOWN;
    act(step, ACTION_DESCEND, from);
}

static void on_reported(struct step *step, struct event event)
{
    struct machine *machine = step->machine;
    const uint32_t before = machine_level(machine);
    if (event.level < before) {
        descend(step, event.level);
        return;
    }
    if (event.level == before && !event.is_compile)
        return;
    if (event.level > before)
        rise(step, (uint8_t)event.level);
    const bool meets_request = event.level >= machine->request.level;
    if (meets_request && machine->stage == STAGE_ASKED)
        rest(machine);
    else if (meets_request)
        withdraw(step);
    act(step, ACTION_ARRIVE, event.level);
}

struct actions emi_machine_step(struct machine *machine, const struct chain_facts *chain,
                                struct event event)
{
    struct step step = {.machine = machine, .chain = chain};
    switch (event.kind) {
    case EVENT_STARTED:
        *machine = machine_started(event.level);
        break;
    case EVENT_HOT:
        on_hot(&step, event);
        break;
    case EVENT_PRELOADED:
        if (machine->stage == STAGE_RESTING && !machine->is_closed)
            aim_at(machine, event.level, true);
        break;
    case EVENT_FORCED:
        on_forced(&step, event.level);
        break;
    case EVENT_TAKEN:
        machine->stage = STAGE_COMPILING;
        if (machine->request.reason == EM_JOB_OSR)
            machine->loop_jobs++;
        break;
    case EVENT_COMPILED:
    case EVENT_ASKED:
    case EVENT_FAILED:
    case EVENT_UNSUPPORTED:
    case EVENT_TOO_EARLY:
        on_result(&step, event.kind);
        break;
    case EVENT_DELIVERED:
        rest(machine);
        break;
    case EVENT_INVALIDATED:
        on_invalidated(&step, event.level, SETBACK_INVALIDATED);
        break;
    case EVENT_LOST_DEPENDENCY:
        on_invalidated(&step, event.level, SETBACK_LOST_DEPENDENCY);
        break;
    case EVENT_REVERTED:
        machine->is_reverting = false;
        break;
    case EVENT_REPORTED:
        on_reported(&step, event);
        break;
    case EVENT_DECLINED:
        if (machine->stage == STAGE_ASKED) {
            on_failed(&step, false);
            rest(machine);
        }
        break;
    case EVENT_CLOSED:
        machine->is_closed = true;
        withdraw(&step);
        break;
    case EVENT_CANCELLED:
        /* A forced compile has had its turn; a wish that came during another has not. */
        if (machine->request.reason == EM_JOB_FORCED && !machine->is_cancelled &&
            machine->forced == machine->request.level)
            machine->forced = NO_LEVEL;
        withdraw(&step);
        break;
    case EVENT_WENT_COLD:
        withdraw(&step);
        break;
    }
    settle(&step);
    return step.actions;
}
