#include "hosts/openjdk/steer/redefinition.h"

#include "hosts/openjdk/base/jvm.h"
#include "hosts/openjdk/steer/inbox.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int32_t under_way;
static jvmtiError(JNICALL *next_redefine)(jvmtiEnv *, jint, const jvmtiClassDefinition *);
static jvmtiError(JNICALL *next_retransform)(jvmtiEnv *, jint, const jclass *);

static void count(int32_t change)
{
    pthread_mutex_lock(&lock);
    under_way += change;
    pthread_mutex_unlock(&lock);
}

static jvmtiError JNICALL redefine(jvmtiEnv *jvmti, jint length,
                                   const jvmtiClassDefinition *classes)
{
    count(1);
    const jvmtiError status = next_redefine(jvmti, length, classes);
    for (jint i = 0; status == JVMTI_ERROR_NONE && i < length; i++)
        inbox_post_redefined(classes[i].klass);
    count(-1);
    return status;
}

static jvmtiError JNICALL retransform(jvmtiEnv *jvmti, jint length, const jclass *classes)
{
    count(1);
    const jvmtiError status = next_retransform(jvmti, length, classes);
    for (jint i = 0; status == JVMTI_ERROR_NONE && i < length; i++)
        inbox_post_redefined(classes[i]);
    count(-1);
    return status;
}

/* All environments share one table of functions, which is constant only in its declaration. */
void redefinition_watch(void)
{
    struct jvmtiInterface_1_ *functions = (struct jvmtiInterface_1_ *)(uintptr_t)*agent.jvmti;
    next_redefine = functions->RedefineClasses;
    next_retransform = functions->RetransformClasses;
    functions->RedefineClasses = redefine;
    functions->RetransformClasses = retransform;
}

bool redefinition_exclude(void)
{
    pthread_mutex_lock(&lock);
    if (under_way == 0)
        return true;
    pthread_mutex_unlock(&lock);
    return false;
}

void redefinition_allow(void)
{
    pthread_mutex_unlock(&lock);
}
