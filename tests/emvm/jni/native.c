/* The native methods of Native.java. */
#include <jni.h>
#include <pthread.h>

#define UNUSED __attribute__((unused))

static JavaVM *vm;
static jclass own_class;
static jobject strong;
static jweak weak[100];

JNIEXPORT jdouble Java_Native_mixed(JNIEnv *env, jclass class, jbyte a, jdouble b, jlong c,
                                    jfloat d, jchar e, jshort f, jboolean g, jdouble h, jdouble i,
                                    jdouble j, jdouble k, jdouble l, jdouble m, jdouble n, jlong o,
                                    jint p)
{
    const jdouble all[] = {a, b, (jdouble)c, d, e, f, g, h, i, j, k, l, m, n, (jdouble)o, p};
    jdouble sum = (*env)->IsSameObject(env, class, own_class);
    for (int index = 0; index < 16; index++)
        sum += all[index] * (index + 1);
    return sum;
}

JNIEXPORT jint Java_Native_over_1loaded___3I(JNIEnv *env, UNUSED jclass class, jintArray numbers)
{
    jint *elements = (*env)->GetIntArrayElements(env, numbers, NULL);
    elements[0]++;
    (*env)->ReleaseIntArrayElements(env, numbers, elements, 0);
    elements = (*env)->GetPrimitiveArrayCritical(env, numbers, NULL);
    elements[1] += 2;
    (*env)->ReleasePrimitiveArrayCritical(env, numbers, elements, 0);
    jint last = 0;
    (*env)->GetIntArrayRegion(env, numbers, (*env)->GetArrayLength(env, numbers) - 1, 1, &last);
    return last;
}

JNIEXPORT jstring Java_Native_over_1loaded__Ljava_lang_String_2(JNIEnv *env, UNUSED jclass class,
                                                                jstring text)
{
    const jchar *units = (*env)->GetStringChars(env, text, NULL);
    jstring rest = (*env)->NewString(env, units + 1, (*env)->GetStringLength(env, text) - 1);
    (*env)->ReleaseStringChars(env, text, units);
    return rest;
}

static jbyte registered(UNUSED JNIEnv *env, UNUSED jclass class, jint number)
{
    return (jbyte)number;
}

JNIEXPORT jobjectArray Java_Native_members(JNIEnv *env, jobject self)
{
    jfieldID real = (*env)->GetFieldID(env, own_class, "real", "D");
    (*env)->SetDoubleField(env, self, real, 2 * (*env)->GetDoubleField(env, self, real));
    jstring text = (*env)->GetObjectField(
        env, self, (*env)->GetFieldID(env, own_class, "text", "Ljava/lang/String;"));
    (*env)->SetStaticIntField(env, own_class,
                              (*env)->GetStaticFieldID(env, own_class, "calls", "I"),
                              (*env)->GetStringUTFLength(env, text));
    const char *bytes = (*env)->GetStringUTFChars(env, text, NULL);
    jstring copy = (*env)->NewStringUTF(env, bytes);
    (*env)->ReleaseStringUTFChars(env, text, bytes);

    jmethodID describe = (*env)->GetMethodID(env, own_class, "describe",
                                             "(IFJLjava/lang/Object;)Ljava/lang/String;");
    jobjectArray all =
        (*env)->NewObjectArray(env, 3, (*env)->FindClass(env, "java/lang/Object"),
                               (*env)->ToReflectedMethod(env, own_class, describe, 0));
    (*env)->SetObjectArrayElement(
        env, all, 0, (*env)->CallObjectMethod(env, self, describe, -1, 0.25, (jlong)1 << 40, NULL));
    const jvalue arguments[] = {{.i = 2}, {.f = 3}, {.j = -4}, {.l = copy}};
    (*env)->PushLocalFrame(env, 4);
    jobject second = (*env)->CallNonvirtualObjectMethodA(env, self, own_class, describe, arguments);
    (*env)->SetObjectArrayElement(env, all, 1, (*env)->PopLocalFrame(env, second));
    return all;
}

JNIEXPORT void Java_Native_fail(JNIEnv *env, UNUSED jclass class, jobject action)
{
    jclass runnable = (*env)->GetObjectClass(env, action);
    (*env)->CallVoidMethod(env, action, (*env)->GetMethodID(env, runnable, "run", "()V"));
    jthrowable thrown = (*env)->ExceptionOccurred(env);
    (*env)->ExceptionClear(env);
    const jboolean is_absent =
        !(*env)->GetMethodID(env, runnable, "absent", "()V") && (*env)->ExceptionCheck(env);
    (*env)->ExceptionClear(env);
    if (is_absent && thrown &&
        (*env)->IsInstanceOf(env, thrown, (*env)->FindClass(env, "java/lang/ArithmeticException")))
        (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/IllegalStateException"), "from C");
}

JNIEXPORT jobject Java_Native_buffer(JNIEnv *env, UNUSED jclass class)
{
    static char bytes[4];
    jobject buffer = (*env)->NewDirectByteBuffer(env, bytes, sizeof bytes);
    ((char *)(*env)->GetDirectBufferAddress(env, buffer))[2] =
        (char)(*env)->GetDirectBufferCapacity(env, buffer);
    return buffer;
}

static void *run_attached(UNUSED void *unused)
{
    JNIEnv *env = NULL;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_EDETACHED)
        return NULL;
    (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env,
                                       &(JavaVMAttachArgs){JNI_VERSION_1_8, "guest", NULL});
    jmethodID name =
        (*env)->GetStaticMethodID(env, own_class, "threadName", "()Ljava/lang/String;");
    /* Far more than the heap holds, unless each goes. */
    for (int i = 0; i < 2000; i++)
        (*env)->DeleteLocalRef(env, (*env)->NewLongArray(env, 20000));
    jobject result =
        (*env)->NewGlobalRef(env, (*env)->CallStaticObjectMethod(env, own_class, name));
    (*vm)->DetachCurrentThread(vm);
    return result;
}

JNIEXPORT jstring Java_Native_fromThread(JNIEnv *env, UNUSED jclass class)
{
    pthread_t thread;
    void *global = NULL;
    pthread_create(&thread, NULL, run_attached, NULL);
    pthread_join(thread, &global);
    jstring local = (*env)->NewLocalRef(env, global);
    (*env)->DeleteGlobalRef(env, global);
    return local;
}

JNIEXPORT void Java_Native_keep(JNIEnv *env, jclass class, jobject object, jint weak_count)
{
    strong = (*env)->NewGlobalRef(env, object);
    for (jint i = 0; i < weak_count; i++)
        weak[i] = (*env)->NewWeakGlobalRef(env, i ? (*env)->AllocObject(env, class) : object);
}

/* The strong one, if most of the weak ones have gone. */
JNIEXPORT jobject Java_Native_kept(JNIEnv *env, UNUSED jclass class)
{
    int gone = 0;
    for (int i = 0; i < 100; i++)
        gone += (*env)->IsSameObject(env, weak[i], NULL);
    return gone > 90 && (*env)->IsSameObject(env, weak[0], strong) ? strong : NULL;
}

JNIEXPORT jint JNI_OnLoad(JavaVM *loading, UNUSED void *unused)
{
    JNIEnv *env = NULL;
    vm = loading;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    own_class = (*env)->NewGlobalRef(env, (*env)->FindClass(env, "Native"));
    (*env)->RegisterNatives(env, own_class, &(JNINativeMethod){"registered", "(I)B", registered},
                            1);
    return JNI_VERSION_1_8;
}
