/* Long work lets in every thread that wants the mutex, however it came to want it. */
#include "port/thread.h"
#include "tests/unit/mock.h"

static struct mutex mutex;
static struct condition condition;
static atomic_bool has_locked, is_through;

static bool gives_way_to_the_end(void)
{
    emi_mutex_give_way(&mutex);
    return is_through;
}

static void work_beside(void *(*other)(void *))
{
    pthread_t thread;
    has_locked = is_through = false;
    emi_mutex_init(&mutex);
    emi_condition_init(&condition);
    EQUAL(pthread_create(&thread, NULL, other, NULL), 0);
    AWAIT(has_locked);
    mutex_lock(&mutex);
    emi_condition_signal(&condition);
    AWAIT(gives_way_to_the_end());
    mutex_unlock(&mutex);
    pthread_join(thread, NULL);
    emi_condition_destroy(&condition);
    emi_mutex_destroy(&mutex);
}

static void *give_way_once(void *unused)
{
    mutex_lock(&mutex);
    has_locked = true;
    AWAIT(mutex.waiting > 0);
    emi_mutex_give_way(&mutex);
    is_through = true;
    mutex_unlock(&mutex);
    return unused;
}

static void *wait_once(void *unused)
{
    mutex_lock(&mutex);
    has_locked = true;
    emi_condition_wait(&condition, &mutex, EM_FOREVER);
    is_through = true;
    mutex_unlock(&mutex);
    return unused;
}

TEST(a_thread_that_gave_way_to_long_work_is_let_in_again)
{
    work_beside(give_way_once);
}

TEST(a_thread_that_is_woken_during_long_work_is_let_in)
{
    work_beside(wait_once);
}
