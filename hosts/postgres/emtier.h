/* emtier: a JIT provider for PostgreSQL that lets the EM choose which expressions are compiled.
 * An expression is a method, and a running query is its loader. A backend has one thread.
 *
 * PostgreSQL raises errors with longjmp, which must not cross the EM. So a callback keeps its error
 * or message for later, and each call to the EM is followed by deferred_raise. */
#ifndef EMTIER_H
#define EMTIER_H

#include "hosts/postgres/version.h"

#include <em/em.h>
#include <jit/jit.h>
#include <nodes/execnodes.h>
#include <time.h>

/* Names a statement, or one of its expressions, in all backends. */
struct key {
    uint64_t hash;
    Oid user;
    Oid database;
    int32_t place; /* of the statement, in the text that the client sent */
};

/* A query, its seeds and its expressions live in the query's memory. Times are in nanoseconds. */
struct query {
    EState *estate;
    ResourceOwner owner; /* the one that the query started under */
    MemoryContextCallback ending;
    const struct seed *seeds; /* the newest first */
    List *started; /* the expressions that the EM knows; it knows the query if there are any */
    /* llvmjit cannot mix plain and optimised code in one context, so there is one for each. The
     * first that is made is the query's es_jit, which PostgreSQL releases and EXPLAIN shows. */
    JitContext *contexts[2];
    JitContext *second_context;
    struct key key; /* only its user, until the query has a statement */
    bool has_statement;
    bool has_dozed;
    HTAB *families; /* for driver.c; NULL until it is needed */
    uint32_t compiles;
    int64_t compile_time;
};

/* What every expression has. */
struct seed {
    ExprStateEvalFunc code; /* the interpreter's */
    uint16_t runs;
    uint16_t grows_at; /* the run at which it gets a struct expression */
    uint16_t in_node;  /* its number among its node's, from 0 */
    uint32_t number;   /* within the query, from 1 */
    uint64_t first_due;
    MemoryContext home; /* of its ExprState; NULL if that is the query's */
    PlanState *node;
    struct query *query;
    const struct seed *next;
};

enum {
    FIRST_WINDOW_AT = 1024, /* the run at which it may first begin to doze */
    TIMED_RUNS = 256        /* of a batch */
};

/* Runs that are being timed. */
struct batch {
    uint32_t runs;
    int64_t time;
    int64_t shortest;
    int64_t longest;
};

/* Where an expression stands in its plan, and how far the scan that drives it had come. */
struct progress {
    PlanState *driver; /* NULL until it has been looked for */
    bool is_repeated;  /* for each of the driver's rows, its own node starts afresh */
    bool may_end_early;
    uint64_t marked_runs;
    double marked_part;
};

/* Times are those of the processor, and runs those in all steps' code. */
struct doze {
    bool is_uncredited; /* it has not run since it fell asleep */
    volatile int64_t woken_at;
    struct expression *next; /* of those asleep */
    uint64_t check_at;       /* the run for doze_check */
    uint64_t window_runs;    /* 0 before the first window */
    int64_t since;           /* the window or the doze began */
    uint64_t runs_then;
    double pace; /* runs in a nanosecond */
};

struct expression {
    ExprStateEvalFunc code; /* of the installed step */
    em_counter *runs;       /* in that code: the profile's entry counter, or else own_runs */
    em_counter slow_at;     /* from this run on, it is timed, reported or may doze */
    em_counter timed_from;
    em_counter report_at;
    em_counter timing_ends_at; /* the next batch */
    em_counter own_runs;
    uint64_t earlier_runs; /* in the code of other steps */
    struct batch batch;
    struct batch control; /* the interpreter's part in a batch of compiled code */
    struct doze doze;
    ExprState *state; /* it may go before the query, with the seed's `home` */
    struct seed *seed;
    struct query *query;
    em_method_info info; /* zero until the EM knows the expression */

    em_profile *profile;
    uint32_t level;
    const char *compiled_by; /* the step's name; NULL while it is interpreted */
    /* llvmjit's evalfunc and evalfunc_private, for the first run of its code. */
    ExprStateEvalFunc first_run;
    void *link;

    struct progress progress;
    bool has_history;
    struct key key;          /* of that */
    uint32_t batches;        /* in the installed code */
    double run_time;         /* their mean, for one run */
    double interpreted_time; /* the same, for the interpreter; 0 if that was not timed */
    double saved;            /* by the code of earlier steps */
};

static inline uint64_t all_runs(const struct expression *expression)
{
    return expression->earlier_runs + *expression->runs;
}

/* settings.c */
extern char *setting_config;
extern char *setting_profile_directory;
extern int setting_log_level;  /* 0 for no log */
extern bool settings_were_set; /* one of the first two, since the manager last looked */
void settings_define(void);

/* manager.c */
struct manager {
    em_manager *em; /* NULL if the configuration is bad */
    /* The earliest run at which the EM has wanted to hear of an expression; 0 before the first.
     * Until then, a new one need not be started. */
    uint64_t first_due;
    uint32_t config_hash;
    bool profiling;
    bool may_estimate; /* counts */
    bool is_compiling;
};
extern struct manager manager;
void manager_follow_settings(void);
void manager_save_if_due(void);
/* For a backend that a FATAL error may be ending inside a compile. */
void manager_rescue(void);

/* query.c */
extern uint32_t live_queries;
struct query *query_of(EState *estate);
em_status query_start(struct expression *expression, em_error *error);
void query_recall(struct expression *expression);

/* seed.c */
void seed_plant(ExprState *state, struct query *query);

/* expression.c */
void expression_grow(struct seed *seed, ExprState *state);
void expression_install(struct expression *expression, const em_job *job, bool is_compiled);
/* Against the interpreter, by the runs that were timed; NaN if the interpreter's were not. */
double expression_saved(const struct expression *expression);
/* Has it counted again, after a doze. */
void expression_resume(struct expression *expression);
int64_t read_clock(clockid_t clock);

/* doze.c */
void doze_check(struct expression *expression);
void doze_wake_all(void);
/* That time went to a compile, with all expressions awake. */
void doze_leave_out(int64_t processor_time);
/* For an expression whose query ends. */
void doze_settle(struct expression *expression);

/* steps.c */
em_status steps_register(em_manager *em, em_error *error);

/* describe.c */
const char *describe_role(const ExprState *state);
void describe_expression(struct expression *expression);
/* The same in each execution of a plan, and in its parallel workers. */
struct key describe_key(const struct expression *expression);

/* progress.c */
#define UNKNOWN (-1.0)
/* From 0 to 1. It is UNKNOWN for an index scan, say, or a sort that has read all its input. */
double part_done(const PlanState *node);

/* driver.c */
void driver_find(struct expression *expression);

/* horizon.c */
/* Tells the EM how long the expression and its statement can go on. With `marks`, later calls go by
 * the pace from now on. */
void horizon_tell(struct expression *expression, bool marks);

/* stock.c: PostgreSQL's own provider, llvmjit. */
extern JitProviderCallbacks stock; /* zero until it is loaded */
/* Leaves the code in the ExprState, or returns why the expression must stay as it is. It may raise
 * an error. */
const char *stock_compile(const struct expression *expression, bool optimise);
void stock_end_query(const struct query *query);

/* deferred.c */
void deferred_say(int level, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Keeps the error that PG_CATCH has caught, in the current memory context. */
void deferred_keep_error(void);
void deferred_raise(void);

#endif
