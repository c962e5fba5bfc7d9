/* Steered.suspend, in place of Thread.suspend, which works only up to JDK 19. */
#include <jvmti.h>

JNIEXPORT jboolean JNICALL Java_Steered_suspend(JNIEnv *jni, jclass steered, jthread thread);

JNIEXPORT jboolean JNICALL Java_Steered_suspend(JNIEnv *jni, jclass steered, jthread thread)
{
    (void)steered;
    const jvmtiCapabilities wanted = {.can_suspend = 1};
    JavaVM *vm = NULL;
    jvmtiEnv *jvmti = NULL;
    return (*jni)->GetJavaVM(jni, &vm) == JNI_OK &&
           (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) == JNI_OK &&
           (*jvmti)->AddCapabilities(jvmti, &wanted) == JVMTI_ERROR_NONE &&
           (*jvmti)->SuspendThread(jvmti, thread) == JVMTI_ERROR_NONE;
}
