#include "port/runtime.h"

#include "port/error.h"

#include <apr_general.h>
#include <apr_pools.h>
#include <pthread.h>

/* APR's own mutexes need a pool, and so cannot guard its start. */
static pthread_mutex_t runtime_mutex = PTHREAD_MUTEX_INITIALIZER;

void emi_runtime_lock(void)
{
    pthread_mutex_lock(&runtime_mutex);
}

void emi_runtime_unlock(void)
{
    pthread_mutex_unlock(&runtime_mutex);
}

/* apr_initialize and apr_terminate nest, but their counter is not atomic. */
em_status emi_pool_create(apr_pool_t **pool, em_error *error)
{
    emi_runtime_lock();
    apr_status_t result = apr_initialize();
    if (result == APR_SUCCESS) {
        result = apr_pool_create_unmanaged_ex(pool, NULL, NULL);
        if (result != APR_SUCCESS)
            apr_terminate();
    }
    emi_runtime_unlock();
    return result == APR_SUCCESS ? EM_OK : FAIL_SYSTEM(error, result, "start", "APR");
}

void emi_pool_destroy(apr_pool_t *pool)
{
    if (!pool)
        return;
    apr_pool_destroy(pool);
    emi_runtime_lock();
    apr_terminate();
    emi_runtime_unlock();
}
