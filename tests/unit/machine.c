/* Walks every state that the machine can reach, for every sort of chain of up to four steps, beside
 * a model of the host. The five invariants are those of docs/architecture.md. */
#include "em/machine/machine.h"
#include "tests/unit/harness.h"

#include <stdio.h>

typedef struct actions step_function(struct machine *, const struct chain_facts *, struct event);

struct world {
    struct machine machine;
    uint8_t code;     /* the levels whose code the host has been given, and still has */
    uint8_t doomed;   /* those that have been invalidated */
    uint8_t job;      /* the level that a step is compiling */
    uint8_t reverted; /* 1 + the level of a revert that is under way */
    bool is_queued;
    bool is_asked; /* the VM has a request that the machine must still account for */
    bool is_job_doomed;
    bool is_delivering;
    bool has_been_hot;
};

static struct {
    step_function *step;
    struct chain_facts chain;
    uint32_t last_level;
    bool has_own_compilers; /* so that any step may ask, and any report may come */
    const char *fault;
    uint64_t *keys; /* an open hash table */
    struct world *open;
    size_t open_count;
    size_t states;
} walk;

enum {
    TABLE_BITS = 22
};

#define INVARIANT(condition, name)                                                                 \
    ((condition) || walk.fault ? (void)0 : (void)(walk.fault = (name)))

static uint32_t top_of(uint32_t levels)
{
    return 31 - (uint32_t)__builtin_clz(levels);
}

static void act(struct world *world, struct action action)
{
    switch (action.kind) {
    case ACTION_ENQUEUE:
    case ACTION_DROP:
        INVARIANT(world->is_queued == (action.kind == ACTION_DROP) && !world->job &&
                      !world->is_asked,
                  "4: queued twice");
        world->is_queued = action.kind == ACTION_ENQUEUE;
        break;
    case ACTION_FORGET:
        INVARIANT(world->is_asked, "4: a request is forgotten that the VM does not have");
        world->is_asked = false;
        break;
    case ACTION_INSTALL:
    case ACTION_INSTALL_LOOP:
        INVARIANT(world->job == action.level, "4: an install of no result");
        INVARIANT(!world->is_job_doomed && !world->doomed, "3: an install of, or over, bad code");
        INVARIANT(!world->reverted, "1: an install during a revert");
        world->code |= 1U << action.level;
        break;
    case ACTION_RETIRE:
        INVARIANT(walk.chain.passing >> action.level & 1, "2: useful code is retired");
        world->doomed |= 1U << action.level;
        break;
    case ACTION_REVERT:
        INVARIANT(!world->reverted, "1: two reverts at once");
        INVARIANT(world->code >> action.level & 1, "1: a revert to code that is gone");
        world->reverted = (uint8_t)(1 + action.level);
        break;
    default:
        break;
    }
}

/* The VM has moved the method, which ends a request that it meets and spoils any job for one. */
static void observe_report(struct world *world, struct event event)
{
    const uint32_t before = top_of(world->code);
    const bool is_news = event.level > before || (event.level == before && event.is_compile);
    const bool meets_request = is_news && event.level >= world->machine.request.level;
    world->code = (world->code & ((1U << event.level) - 1)) | 1U << event.level;
    world->is_asked &= !meets_request;
    world->is_job_doomed |=
        world->job && !world->is_delivering && (meets_request || event.level < before);
}

/* What the host knows before the machine hears of it. */
static void observe(struct world *world, struct event event)
{
    const uint32_t bit = 1U << event.level;
    if (event.kind == EVENT_HOT) {
        world->has_been_hot = true;
    } else if (event.kind == EVENT_TAKEN) {
        world->job = world->machine.request.level;
        world->is_queued = false;
    } else if (event.kind == EVENT_REPORTED) {
        observe_report(world, event);
    } else if (event.kind == EVENT_DECLINED) {
        world->is_asked = false;
    } else if (event.kind == EVENT_DELIVERED) {
        world->job = world->is_delivering = world->is_job_doomed = false;
    } else if (event.kind == EVENT_REVERTED) {
        world->code &= (1U << world->reverted) - 1;
        world->doomed &= world->code;
        world->reverted = 0;
    } else if (event.kind == EVENT_CANCELLED || event.kind == EVENT_CLOSED) {
        world->is_job_doomed = world->job && !world->is_delivering;
    } else if ((event.kind == EVENT_INVALIDATED || event.kind == EVENT_LOST_DEPENDENCY) &&
               world->code & ~world->doomed & bit && world->code & (bit - 1)) {
        world->doomed |= world->code & ~(bit - 1);
        world->is_job_doomed = world->job && !world->is_delivering;
    }
}

static void check_explanation(const struct world *world, enum action_kind last)
{
    const struct machine *machine = &world->machine;
    const em_state state = emi_machine_standing(machine, &walk.chain);
    INVARIANT(last == ACTION_NONE || machine->last_logged == last, "5: another last event");
    INVARIANT((state == EM_STATE_QUEUED) == world->is_queued, "5: queued");
    INVARIANT((state == EM_STATE_COMPILING) == (world->job || world->is_asked), "5: compiling");
    INVARIANT(state != EM_STATE_COLD || !world->has_been_hot, "5: cold, after a promotion");
    INVARIANT((last != ACTION_FAIL && last != ACTION_INVALIDATE && last != ACTION_DESCEND) ||
                  machine->setback,
              "5: no cause");
    INVARIANT(last != ACTION_INSTALL || !machine->setback, "5: an old cause");
}

static void send(struct world *world, struct event event)
{
    const bool is_declined = event.kind == EVENT_DECLINED && world->is_asked;
    const bool is_result =
        is_declined || (event.kind >= EVENT_COMPILED && event.kind <= EVENT_TOO_EARLY);
    const uint64_t refused = world->machine.refused;
    const bool was_forced = world->machine.forced != NO_LEVEL;
    observe(world, event);
    const uint8_t job = is_declined ? world->machine.request.level : world->job;
    const struct actions actions = walk.step(&world->machine, &walk.chain, event);
    enum action_kind last = ACTION_NONE;
    uint32_t outcomes = 0;
    for (uint32_t i = 0; i < actions.count; i++) {
        const enum action_kind kind = actions.list[i].kind;
        act(world, actions.list[i]);
        last = kind < ACTION_REORDER ? kind : last;
        if ((kind < ACTION_INSTALL || kind > ACTION_ABANDON) && kind != ACTION_ASK)
            continue;
        outcomes++;
        world->is_asked = kind == ACTION_ASK && !world->is_job_doomed;
        world->is_delivering = event.kind == EVENT_COMPILED;
        world->job = world->is_delivering ? world->job : 0;
        world->is_job_doomed = false;
    }
    INVARIANT(actions.count <= MAX_ACTIONS && outcomes == is_result, "4: not one outcome");
    INVARIANT(machine_level(&world->machine) == top_of(world->code & ~world->doomed),
              "1: the level");
    INVARIANT(!(world->machine.refused & ~refused & ~walk.chain.passing &
                ~(is_result ? level_bit(job) : 0)),
              "2: a step is passed over that did not fail");
    if (was_forced && event.kind == EVENT_FAILED && world->machine.refused == refused)
        INVARIANT(world->machine.forced != NO_LEVEL, "2: a passing failure ends a force");
    check_explanation(world, last);
}

/* Lets all that is under way succeed, and keeps the method hot, until nothing more happens. */
static void check_the_end(struct world world)
{
    const struct machine *machine = &world.machine;
    for (int turns = 0;; turns++) {
        const uint32_t level = machine_level(machine);
        struct event event = {.kind = EVENT_HOT, .from = level};
        if (world.reverted)
            event.kind = EVENT_REVERTED;
        else if (world.job)
            event.kind = world.is_delivering      ? EVENT_DELIVERED
                         : walk.has_own_compilers ? EVENT_ASKED
                                                  : EVENT_COMPILED;
        else if (world.is_queued)
            event.kind = EVENT_TAKEN;
        else if (world.is_asked)
            event = (struct event){EVENT_REPORTED, machine->request.level, .is_compile = true};
        else if (!(walk.chain.counting >> level & 1) ||
                 emi_machine_interest(machine, &walk.chain, level) != INTEREST_ALL)
            break;
        send(&world, event);
        INVARIANT(turns < 40, "2: it never comes to rest");
        if (walk.fault)
            return;
    }
    INVARIANT(!world.doomed, "3: bad code is never reverted");
    const uint32_t last = top_of(world.code);
    if (walk.chain.passing >> last & 1 && world.code != 1U << last && !machine->is_closed)
        INVARIANT(emi_machine_standing(machine, &walk.chain) != EM_STATE_GAVE_UP,
                  "2: it has given up in code that only profiles");
    const bool is_at_limit = machine->invalidations == walk.chain.max_invalidations;
    if (world.has_been_hot && !machine->is_closed && !is_at_limit)
        INVARIANT(top_of(world.code) >= top_of(walk.chain.levels & ~machine->refused),
                  "2: a hot method stays below its highest step");
}

/* All that can bear on a later transition or check. */
static uint64_t key_of(const struct world *w)
{
    const struct machine *m = &w->machine;
    const uint64_t masks[] = {m->installed, m->refused, w->code, w->doomed};
    const uint64_t small[] = {m->stage, m->request.reason, w->reverted};
    const uint64_t levels[] = {
        m->request.level, m->forced,    m->aim, m->failures, m->failures ? m->failing_level : 0,
        m->invalidations, m->loop_jobs, w->job};
    const bool flags[] = {m->request.loop.is_hot,
                          m->is_preloaded,
                          m->loop.is_hot,
                          m->was_hot,
                          m->is_held,
                          m->is_cancelled,
                          m->needs_revert,
                          m->is_reverting,
                          m->is_closed,
                          m->setback != 0,
                          m->last_logged == ACTION_ARRIVE && m->is_cancelled,
                          w->is_asked,
                          w->is_queued,
                          w->is_job_doomed,
                          w->is_delivering,
                          w->has_been_hot};
    uint64_t key = 1;
    for (size_t i = 0; i < COUNT_OF(masks); i++)
        key = key << 4 | masks[i];
    for (size_t i = 0; i < COUNT_OF(small); i++)
        key = key << 3 | small[i];
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        key = key << 2 | levels[i];
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        key = key << 1 | flags[i];
    return key;
}

static void reach(const struct world *world)
{
    const uint64_t key = key_of(world);
    size_t at = key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - TABLE_BITS);
    for (; walk.keys[at] && walk.keys[at] != key; at = (at + 1) % (1U << TABLE_BITS))
        continue;
    if (walk.keys[at])
        return;
    walk.keys[at] = key;
    CHECK(walk.open_count < 1U << (TABLE_BITS - 1));
    walk.open[walk.open_count++] = *world;
}

static void try(struct world world, enum event_kind kind, uint32_t level, uint32_t from, bool flag)
{
    const struct world before = world;
    send(&world,
         (struct event){
             kind, level, from, {flag && kind == EVENT_HOT, 0}, flag && kind == EVENT_REPORTED});
    /* Most events change nothing. A difference in padding only costs time. */
    if (memcmp((const char *)&before, (const char *)&world, sizeof world) != 0)
        reach(&world);
}

static void try_every_event(const struct world *world)
{
    for (uint32_t level = 0; level <= walk.last_level; level++) {
        for (uint32_t from = 0; from <= walk.last_level; from++) {
            if (!(walk.chain.counting >> from & 1))
                continue;
            try(*world, EVENT_HOT, level, from, false);
            try(*world, EVENT_HOT, level, from, true);
        }
        try(*world, EVENT_PRELOADED, level, 0, false);
        try(*world, EVENT_FORCED, level, 0, false);
        try(*world, EVENT_INVALIDATED, level, 0, false);
        try(*world, EVENT_LOST_DEPENDENCY, level, 0, false);
        if (walk.has_own_compilers && machine_takes_report(&world->machine) &&
            level >= lowest_level(world->code)) {
            try(*world, EVENT_REPORTED, level, 0, false);
            try(*world, EVENT_REPORTED, level, 0, true);
        }
    }
    if (walk.has_own_compilers)
        try(*world, EVENT_DECLINED, 0, 0, false);
    try(*world, EVENT_CLOSED, 0, 0, false);
    if (world->reverted)
        try(*world, EVENT_REVERTED, 0, 0, false);
    if (world->is_queued) {
        try(*world, EVENT_TAKEN, 0, 0, false);
        try(*world, EVENT_WENT_COLD, 0, 0, false);
    } else if (world->is_asked) {
        try(*world, EVENT_WENT_COLD, 0, 0, false);
    } else if (world->is_delivering) {
        try(*world, EVENT_DELIVERED, 0, 0, false);
    } else if (world->job) {
        try(*world, EVENT_CANCELLED, 0, 0, false);
        for (enum event_kind result = EVENT_COMPILED;
             result <= EVENT_TOO_EARLY && machine_takes_result(&world->machine); result++) {
            if (result != EVENT_ASKED || walk.has_own_compilers)
                try(*world, result, 0, 0, false);
        }
    }
}

static void walk_chain(void)
{
    memset(walk.keys, 0, sizeof *walk.keys << TABLE_BITS);
    walk.open_count = 0;
    for (uint32_t level = 0; level <= walk.last_level; level++)
        reach(&(struct world){machine_started(level), (uint8_t)(1U << level)});
    for (size_t next = 0; next < walk.open_count && !walk.fault; next++) {
        const struct world world = walk.open[next];
        check_the_end(world);
        const char *own = emi_machine_fault(&world.machine, &walk.chain);
        INVARIANT(!own || walk.step != emi_machine_step, own);
        try_every_event(&world);
    }
    walk.states += walk.open_count;
}

/* Each step but the last counts or not, and each but the first enters loops or not. Those
 * between that count may only profile. Returns the first invariant that breaks, or "". */
static const char *walk_chains(step_function *step, uint32_t most_steps, bool has_own_compilers)
{
    walk = (__typeof__(walk)){.step = step,
                              .has_own_compilers = has_own_compilers,
                              .keys = malloc(sizeof *walk.keys << TABLE_BITS),
                              .open = malloc(sizeof *walk.open << (TABLE_BITS - 1))};
    for (uint32_t last = 0; last < most_steps; last++) {
        for (uint32_t sort = 0; sort < 1U << 2 * last && !walk.fault; sort++) {
            walk.last_level = last;
            walk.chain = (struct chain_facts){.levels = (2U << last) - 1,
                                              .counting = sort % (1U << last) | 1U << last,
                                              .enters_loops = sort >> last << 1,
                                              .max_failures = 2,
                                              .max_invalidations = 2,
                                              .max_loop_jobs = 1};
            walk_chain();
            walk.chain.passing = has_own_compilers ? 0 : walk.chain.counting & ((1U << last) - 2);
            if (walk.chain.passing)
                walk_chain();
        }
    }
    free(walk.keys);
    free(walk.open);
    return walk.fault ? walk.fault : "";
}

TEST(the_invariants_hold_in_every_state_that_can_be_reached)
{
    /* tests/library/unit.sh asks for four, which is too slow for an unoptimised build. */
    SAME_TEXT(walk_chains(emi_machine_step, setting("STEPS", 3) < 4 ? 3 : 4, false), "");
    printf("# %zu states\n", walk.states);
}

TEST(they_hold_too_where_the_vm_compiles_by_itself)
{
    SAME_TEXT(walk_chains(emi_machine_step, setting("STEPS", 3) < 4 ? 3 : 4, true), "");
    printf("# %zu states\n", walk.states);
}

/* Two faults of release 1.0.0, put back. */

static struct actions stays_down_after_invalidation_in_install(struct machine *machine,
                                                               const struct chain_facts *chain,
                                                               struct event event)
{
    struct chain_facts all_count = *chain;
    if ((event.kind == EVENT_DELIVERED && machine->needs_revert) || event.kind == EVENT_REVERTED)
        all_count.counting = chain->levels;
    return emi_machine_step(machine, &all_count, event);
}

static struct actions patches_the_last_request(struct machine *machine,
                                               const struct chain_facts *chain, struct event event)
{
    const bool was_for_loop = machine->request.reason == EM_JOB_OSR;
    const struct actions actions = emi_machine_step(machine, chain, event);
    if (was_for_loop && machine->stage == STAGE_QUEUED)
        machine->request.reason = EM_JOB_OSR;
    return actions;
}

TEST(the_walk_finds_faults_that_are_put_back)
{
    CONTAINS(walk_chains(stays_down_after_invalidation_in_install, 3, false),
             "2: a hot method stays below");
    CONTAINS(walk_chains(patches_the_last_request, 3, false), "1: the level");
}

static struct actions never_hears_of_going_down(struct machine *machine,
                                                const struct chain_facts *chain, struct event event)
{
    if (event.kind == EVENT_REPORTED && event.level < machine_level(machine))
        return (struct actions){0};
    return emi_machine_step(machine, chain, event);
}

static struct actions waits_for_ever(struct machine *machine, const struct chain_facts *chain,
                                     struct event event)
{
    return event.kind == EVENT_DECLINED ? (struct actions){0}
                                        : emi_machine_step(machine, chain, event);
}

TEST(the_walk_finds_reports_that_are_ignored)
{
    CONTAINS(walk_chains(never_hears_of_going_down, 2, true), "1: the level");
    CONTAINS(walk_chains(waits_for_ever, 2, true), "4: not one outcome");
}
