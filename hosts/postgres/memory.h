/* What outlives an execution: each statement's figures, and each expression's history. It is shared
 * by all backends if the provider is preloaded, and else the backend's own. It has a fixed size,
 * and what has been unused for longest makes room. */
#ifndef EMTIER_MEMORY_H
#define EMTIER_MEMORY_H

#include "hosts/postgres/emtier.h"

enum {
    STATEMENTS = 500,
    STATEMENT_TEXT = 1024
};

struct statement {
    struct key key;
    int64_t query_id; /* 0 if the server computes none */
    TimestampTz since;
    int64_t executions;
    int64_t compiles;
    double compile_time;
    double saved_time; /* NaN if some of it is unknown */
    char text[STATEMENT_TEXT];
    char compiled[STATEMENT_TEXT]; /* a line for each expression and step */
};

/* For _PG_init. */
void memory_share(void);
bool memory_is_shared(void);

/* Completes the query's key, and counts an execution of its statement. */
void memory_open_statement(struct query *query);
/* Adds the query's compiles to its statement. */
void memory_close_statement(const struct query *query);

/* Copies the statements, and returns how many there are. */
uint32_t memory_list(struct statement statements[STATEMENTS]);

em_history memory_history(struct key key);
void memory_keep_history(struct key key, const em_history *history);

#endif
