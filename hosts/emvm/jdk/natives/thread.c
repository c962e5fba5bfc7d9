/* java.lang.Thread, but for its waits. */
#include "hosts/emvm/jdk/natives/natives.h"
#include "hosts/emvm/runtime/monitor.h"

#include <sched.h>
#include <string.h>

JVM(void, StartThread, struct object *object)
{
    /* The class library's own threads wait for references, and run little else. */
    if (vm.app_loader && strcmp(object->class->name, "jdk/internal/misc/InnocuousThread") != 0)
        vm.has_threads = true;
    if (!thread_start(object))
        throw_new(thread, "java/lang/OutOfMemoryError", "unable to create native thread");
}

JVM(struct object *, CurrentThread)
{
    return thread->object;
}

JVM(struct object *, GetAllThreads)
{
    return thread_list(thread);
}

JVM(void, Yield)
{
    sched_yield();
}

JVM(int32_t, HoldsLock, STATIC, struct object *object)
{
    return check_not_null(thread, object) && monitor_is_held(thread, object);
}

JVM_IGNORED(SetNativeThreadName)
JVM_IGNORED(SetThreadPriority)
JVM_UNSUPPORTED(ResumeThread, "stopping or suspending a thread")
JVM_UNSUPPORTED(StopThread, "stopping or suspending a thread")
JVM_UNSUPPORTED(SuspendThread, "stopping or suspending a thread")

const struct native thread_natives[] = {
    IN("java/lang/Thread"),
    FORWARD("currentThread", CurrentThread),
    {0},
};
