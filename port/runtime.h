/* The process-wide state that APR and log4c force on us. It is shared by every EM, and guarded by
 * one lock, which is taken last. */
#ifndef PORT_RUNTIME_H
#define PORT_RUNTIME_H

#include <em/base.h>

struct apr_pool_t;

void emi_runtime_lock(void);
void emi_runtime_unlock(void);

/* Starts APR if need be, and makes a pool that shares nothing with the host's or another EM's. */
em_status emi_pool_create(struct apr_pool_t **pool, em_error *error);

/* NULL is allowed. */
void emi_pool_destroy(struct apr_pool_t *pool);

#endif
