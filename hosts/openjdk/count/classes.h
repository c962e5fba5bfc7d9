/* Classes as they load: each method is started in the EM, whose first step may give it probes.
 * Whatever goes wrong, the JVM gets the class as it was. */
#ifndef HOSTS_OPENJDK_COUNT_CLASSES_H
#define HOSTS_OPENJDK_COUNT_CLASSES_H

#include "hosts/openjdk/base/jvm.h"

/* Comes before the first class. False if it left an exception. */
bool classes_prepare(JNIEnv *jni);

/* Whether it is the boot loader, which is NULL, or the platform loader. */
bool classes_is_jdk_loader(JNIEnv *jni, jobject loader);

/* JVMTI's ClassFileLoadHook. */
void JNICALL on_class_file(jvmtiEnv *jvmti, JNIEnv *jni, jclass redefined, jobject loader,
                           const char *name, jobject domain, jint size, const unsigned char *bytes,
                           jint *new_size, unsigned char **new_bytes);

#endif
