/* All that differs between PostgreSQL 15, 16, 17 and 18. */
#ifndef EMTIER_VERSION_H
#define EMTIER_VERSION_H

#include <postgres.h>

#include <executor/execExpr.h>
#include <miscadmin.h>
#include <storage/proc.h>
#include <utils/timeout.h>

#if PG_VERSION_NUM >= 160000
#include <nodes/queryjumble.h>
#else
#include <utils/queryjumble.h>
void _PG_init(void); /* NOLINT(*-reserved-identifier,cert-dcl*): PostgreSQL's name */
#endif

/* The timers that end a running statement. */
#if PG_VERSION_NUM >= 170000
#define ENDING_TIMEOUTS STATEMENT_TIMEOUT, TRANSACTION_TIMEOUT
#else
#define ENDING_TIMEOUTS STATEMENT_TIMEOUT
#endif

/* The instructions that unpack a row's columns run from EEOP_INNER_FETCHSOME to this one. */
#if PG_VERSION_NUM >= 180000
#define LAST_FETCH EEOP_NEW_FETCHSOME
#else
#define LAST_FETCH EEOP_SCAN_FETCHSOME
#endif

/* The function that an instruction of this kind hashes a value with, or NULL. */
static inline const FmgrInfo *hash_function(ExprEvalOp kind, const ExprEvalStep *step)
{
#if PG_VERSION_NUM >= 180000
    if (kind >= EEOP_HASHDATUM_FIRST && kind <= EEOP_HASHDATUM_NEXT32_STRICT)
        return step->d.hashdatum.fcinfo_data->flinfo;
#endif
    (void)kind, (void)step;
    return NULL;
}

#endif
