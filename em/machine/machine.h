/* A method's life after its first compile, as a pure state machine.
 *
 * This is the only code that writes a method's tiering state. It takes no lock, calls nothing and
 * reads no clock: an event goes in, and a list of actions for the driver comes out.
 *
 *              ┌──────────── dropped ────────────┐
 *              ▼                                 │
 *   started ▶ RESTING ── hot, forced ... ──▶ QUEUED ── taken ──▶ COMPILING
 *              ▲  ▲                                               │  │  │
 *              │  └─────────────── failed, too early ─────────────┘  │  │ compiled
 *              ├── delivered ── DISCARDING ◀── compiled, cancelled ──┘  │
 *              └── delivered ── INSTALLING ◀────────────────────────────┘
 *
 * A step may only ask its VM for the compile. The VM's reports then set the level, in any stage:
 *
 *   COMPILING ── asked ──▶ ASKED ── reported, declined, dropped ──▶ RESTING
 *
 * Events only record facts and wishes. Whenever the method rests, one function builds the next
 * request from them, so no path can forget a method. */
#ifndef EM_MACHINE_MACHINE_H
#define EM_MACHINE_MACHINE_H

#include <em/step.h>

/* No request is ever for level 0, so it can stand for "none". */
#define NO_LEVEL 0U

/* What the machine needs to know of the method's chain. The masks have a bit for each level. */
struct chain_facts {
    uint64_t levels;
    uint64_t counting;     /* its code fills a profile that can make the method hot */
    uint64_t enters_loops; /* its step takes EM_JOB_OSR jobs */
    uint64_t passing;      /* its code only profiles, and can be taken back */
    uint8_t max_failures;
    uint8_t max_invalidations;
    uint8_t max_loop_jobs; /* for each install */
};

enum stage {
    STAGE_RESTING,
    STAGE_QUEUED,
    STAGE_ASKED, /* the request is with the VM, and no job runs */
    STAGE_COMPILING,
    STAGE_INSTALLING,
    STAGE_DISCARDING
};

/* What has held a method back since its last install. */
enum setback {
    SETBACK_NONE,
    SETBACK_FAILED,
    SETBACK_FAILED_TOO_OFTEN,
    SETBACK_UNSUPPORTED,
    SETBACK_INVALIDATED,
    SETBACK_LOST_DEPENDENCY,
    SETBACK_SENT_DOWN /* by the VM */
};

enum action_kind {
    ACTION_NONE,
    /* Each of these is also an event in the log. */
    ACTION_PROMOTE,
    ACTION_ENQUEUE,
    ACTION_DROP,
    ACTION_INSTALL,      /* a job's code, which takes the method to a new level */
    ACTION_INSTALL_LOOP, /* likewise, but only as a way in for a running loop */
    ACTION_FAIL,
    ACTION_FAIL_LOOP,
    ACTION_POSTPONE, /* a job that came too early */
    ACTION_ABANDON,  /* a job that was cancelled */
    ACTION_INVALIDATE,
    ACTION_RETIRE,  /* code that profiles for a step that the method cannot reach */
    ACTION_ARRIVE,  /* the VM has compiled it */
    ACTION_DESCEND, /* the VM has left the code of this level for that of a lower one */
    ACTION_FORGET,  /* a request that is with the VM */
    /* These are not. */
    ACTION_REORDER, /* the queued request has been replaced */
    ACTION_ASK,     /* the job has passed its request on to the VM */
    ACTION_CANCEL,  /* tell the running job */
    ACTION_REVERT   /* call the host, then send EVENT_REVERTED */
};

struct loop {
    bool is_hot;
    uint32_t backedge;
};

struct request {
    uint8_t level;
    uint8_t reason; /* em_job_reason */
    struct loop loop;
};

struct machine {
    uint64_t installed;     /* a bit for each level that has valid code */
    uint64_t refused;       /* a bit for each level that will not compile the method */
    struct request request; /* zero while it rests */
    uint8_t stage;
    uint8_t highest; /* the highest level that it has ever had */

    /* Wishes, from which requests are built. */
    uint8_t forced; /* the level that the host has asked for */
    uint8_t aim;    /* the level that the policy has chosen */
    bool is_preloaded;
    struct loop loop;
    bool was_hot;  /* so it must not rest in code that counts nothing */
    bool is_eager; /* hot in the saved profile, but too early to compile */

    /* Limits. */
    uint8_t failures; /* in a row, at failing_level */
    uint8_t failing_level;
    uint8_t invalidations;
    uint8_t loop_jobs;
    bool is_held; /* it was invalidated too often, and only the host can move it */

    bool is_cancelled;
    bool needs_revert;
    bool is_reverting;
    bool is_closed;

    /* For the explanation. */
    uint8_t setback;
    uint8_t last_logged; /* enum action_kind */
};

enum event_kind {
    EVENT_STARTED,   /* `level` has compiled it for its first run */
    EVENT_HOT,       /* in the code of `from`; the policy asks for `level`, or for the next */
    EVENT_PRELOADED, /* the saved profile earns it `level` */
    EVENT_FORCED,    /* to `level` */
    EVENT_TAKEN,     /* from the queue */
    EVENT_WENT_COLD, /* in the queue, or with the VM */
    EVENT_COMPILED,
    EVENT_ASKED,
    EVENT_FAILED,
    EVENT_UNSUPPORTED,
    EVENT_TOO_EARLY,
    EVENT_DELIVERED,       /* `install` or `discard` has returned */
    EVENT_CANCELLED,       /* a loader that the running compile depends on has gone */
    EVENT_INVALIDATED,     /* the code of `level` */
    EVENT_LOST_DEPENDENCY, /* a loader that the code of `level` depends on has gone */
    EVENT_REVERTED,
    EVENT_REPORTED, /* the VM runs the code of `level`, whoever caused that */
    EVENT_DECLINED, /* the VM will not do what it was asked, or has not said in time */
    EVENT_CLOSED    /* its loader was unloaded, or the EM stopped */
};

struct event {
    enum event_kind kind;
    uint32_t level;
    uint32_t from;
    struct loop loop;
    bool is_compile; /* the report is of new code, even if the level is the same */
};

enum {
    MAX_ACTIONS = 4
};

struct action {
    enum action_kind kind;
    uint32_t level;
};

struct actions {
    uint32_t count;
    struct action list[MAX_ACTIONS];
};

struct actions emi_machine_step(struct machine *machine, const struct chain_facts *chain,
                                struct event event);

/* Which counts of a level's profile could lead to a request, while the method rests. */
enum interest {
    INTEREST_NONE,
    INTEREST_LOOPS, /* its code has been replaced, but frames may still run it */
    INTEREST_ALL
};

enum interest emi_machine_interest(const struct machine *machine, const struct chain_facts *chain,
                                   uint32_t level);

/* The level to compile for a frame that loops in older code, or NO_LEVEL. */
uint32_t emi_machine_loop_level(const struct machine *machine, const struct chain_facts *chain);

/* The levels above its own that a hot method may go to. */
uint64_t emi_machine_open_levels(const struct machine *machine, const struct chain_facts *chain);

em_state emi_machine_standing(const struct machine *machine, const struct chain_facts *chain);

/* The invariant that this state breaks, or NULL. */
const char *emi_machine_fault(const struct machine *machine, const struct chain_facts *chain);

static inline uint64_t level_bit(uint32_t level)
{
    return UINT64_C(1) << level;
}

static inline uint32_t lowest_level(uint64_t levels)
{
    return levels ? (uint32_t)__builtin_ctzll(levels) : NO_LEVEL;
}

/* A method that this level has compiled for its first run, and to which nothing has happened. */
static inline struct machine machine_started(uint32_t level)
{
    return (struct machine){.installed = level_bit(level), .highest = (uint8_t)level};
}

/* The level whose code runs. */
static inline uint32_t machine_level(const struct machine *machine)
{
    return 63U - (uint32_t)__builtin_clzll(machine->installed);
}

/* Whether this level has code, with earlier code to go back to. */
static inline bool machine_can_invalidate(const struct machine *machine, uint32_t level)
{
    return machine->installed & level_bit(level) && machine->installed & (level_bit(level) - 1);
}

/* An install must not overlap a revert, so a compile's result waits until this is true. */
static inline bool machine_takes_result(const struct machine *machine)
{
    return !machine->is_reverting || machine->is_cancelled;
}

/* While the host is being told to change a method's code, a report could be of before or after. */
static inline bool machine_takes_report(const struct machine *machine)
{
    return !machine->is_reverting && machine->stage != STAGE_INSTALLING;
}

#endif
