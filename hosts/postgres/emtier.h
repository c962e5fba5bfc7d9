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

/* These two live in the query's memory. */
struct query {
    EState *estate;
    ResourceOwner owner; /* the one that the query started under */
    MemoryContextCallback ending;
    List *started; /* the expressions that the EM knows; it knows the query if there are any */
    uint32_t expression_count;
    /* llvmjit cannot mix plain and optimised code in one context, so there is one for each. The
     * first that is made is the query's es_jit, which PostgreSQL releases and EXPLAIN shows. */
    JitContext *contexts[2];
    JitContext *second_context;
};

struct expression {
    ExprStateEvalFunc code; /* of the installed step */
    em_counter *runs;       /* the profile's entry counter, or own_runs while there is none */
    em_counter time_at;     /* from this run on they are timed */
    em_counter report_at;
    em_counter own_runs;
    em_profile *profile;
    uint32_t level;
    uint32_t timed_runs;
    int64_t timed; /* their time */
    ExprStateEvalFunc first_run;
    void *link; /* what llvmjit's code needs in evalfunc_private, for its first run */
    ExprState *state;
    struct query *query;
    uint32_t number;     /* within the query, from 1 */
    em_method_info info; /* zero until the EM knows the expression */
};

/* settings.c */
extern char *setting_config;
extern char *setting_profile_directory;
extern int setting_log_level; /* 0 for no log */
void settings_define(void);

/* manager.c */
struct manager {
    em_manager *em; /* NULL if the configuration is bad */
    /* The earliest run at which the EM has wanted to hear of an expression; 0 before the first.
     * Until then, a new one need not be started. */
    uint64_t first_due;
    bool profiling;
};
extern struct manager manager;
void manager_follow_settings(void);
void manager_save_if_due(void);

/* query.c */
extern uint32_t live_queries;
struct query *query_of(EState *estate);
em_status query_start(struct expression *expression, em_error *error);

/* expression.c */
void expression_interpret(ExprState *state, struct query *query);
em_status expression_register_steps(em_manager *em, em_error *error);

/* describe.c */
void describe_expression(struct expression *expression);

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
