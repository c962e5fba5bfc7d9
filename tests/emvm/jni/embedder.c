/* Creates a VM on a thread that then ends, and collects garbage on another. */
#include <jni.h>
#include <pthread.h>
#include <stdio.h>

static JavaVM *vm;

static void *create(void *unused)
{
    JNIEnv *env = NULL;
    JNI_CreateJavaVM(&vm, (void **)&env, &(JavaVMInitArgs){.version = JNI_VERSION_1_8});
    return unused;
}

int main(void)
{
    pthread_t thread;
    JNIEnv *env = NULL;
    pthread_create(&thread, NULL, create, NULL);
    pthread_join(thread, NULL);
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    jclass system = (*env)->FindClass(env, "java/lang/System");
    (*env)->CallStaticVoidMethod(env, system, (*env)->GetStaticMethodID(env, system, "gc", "()V"));
    puts("collected");
    return (*vm)->DestroyJavaVM(vm);
}
