/* The native methods of Guests.java. */
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static enum manner {
    DEAF,
    VANISHING,
    LATE,
    LOCKING
} manner;
static JavaVM *vm;
static jclass guests;

static void call_java(JNIEnv *env)
{
    (*env)->CallStaticVoidMethod(env, guests,
                                 (*env)->GetStaticMethodID(env, guests, "called", "()V"));
}

static void leave_late(void *env)
{
    call_java(env);
    (*vm)->DetachCurrentThread(vm);
}

static void *visit(void *unused)
{
    JNIEnv *env = NULL;
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(manner == DEAF ? SIG_SETMASK : SIG_UNBLOCK, &signals, NULL);
    (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, NULL);
    call_java(env);
    pthread_key_t key;
    if (manner == LATE && pthread_key_create(&key, leave_late) == 0)
        pthread_setspecific(key, env);
    if (manner == LOCKING) {
        for (int i = 0; i < 3; i++)
            (*env)->MonitorEnter(env, guests);
        (*env)->MonitorExit(env, guests);
        (*vm)->DetachCurrentThread(vm);
    }
    if (manner == DEAF) {
        for (;;)
            sleep(1);
    }
    return unused;
}

JNIEXPORT void Java_Guests_visit(JNIEnv *env, jclass class, jint chosen)
{
    pthread_t thread;
    manner = chosen;
    guests = (*env)->NewGlobalRef(env, class);
    (*env)->GetJavaVM(env, &vm);
    pthread_create(&thread, NULL, visit, NULL);
    if (manner != DEAF)
        pthread_join(thread, NULL);
}

/* Each that is kept has two references, and loses one. */
JNIEXPORT jint Java_Guests_keepSome(JNIEnv *env, jclass class, jint count, jint every)
{
    jmethodID make = (*env)->GetStaticMethodID(env, class, "make", "(I)Ljava/lang/Object;");
    jobject *objects = calloc((size_t)count, sizeof(jobject));
    for (jint i = 0; i < count; i++) {
        objects[i] = (*env)->CallStaticObjectMethod(env, class, make, i);
        if (i % every == 0)
            (*env)->NewLocalRef(env, objects[i]);
    }
    for (jint i = 0; i < count; i++)
        (*env)->DeleteLocalRef(env, objects[i]);
    free(objects);
    return (*env)->CallStaticIntMethod(
        env, class, (*env)->GetStaticMethodID(env, class, "survivors", "(I)I"), every);
}

/* The arrays are far more than the heap holds, and each is deleted long after it was made. */
JNIEXPORT jint Java_Guests_churn(JNIEnv *env, jclass class, jint turns)
{
    for (jint turn = 0; turn < turns; turn++) {
        jobject array = (*env)->NewByteArray(env, 1 << 20);
        if (!array)
            return turn;
        for (int i = 0; i < 70; i++)
            (*env)->NewLocalRef(env, class);
        (*env)->DeleteLocalRef(env, array);
    }
    return turns;
}

/* It leaves the first one held. */
JNIEXPORT void Java_Guests_lockInOrder(JNIEnv *env, jclass unused, jobjectArray objects)
{
    (void)unused;
    const jsize count = (*env)->GetArrayLength(env, objects);
    for (jsize i = 0; i < count; i++)
        (*env)->MonitorEnter(env, (*env)->GetObjectArrayElement(env, objects, i));
    for (jsize i = 1; i < count; i++)
        (*env)->MonitorExit(env, (*env)->GetObjectArrayElement(env, objects, i));
}

JNIEXPORT jint Java_Guests_field(JNIEnv *env, jclass unused, jobject object, jboolean is_static)
{
    (void)unused;
    jclass class = (*env)->GetObjectClass(env, object);
    jfieldID field =
        (is_static ? (*env)->GetStaticFieldID : (*env)->GetFieldID)(env, class, "number", "I");
    if (!field)
        return 0;
    return is_static ? (*env)->GetStaticIntField(env, class, field)
                     : (*env)->GetIntField(env, object, field);
}
