/* The program's class loaders, and their methods. A loader is purged once its JNI weak reference
 * has cleared, which is only after the last finalizer that could run its code. */
#ifndef HOSTS_OPENJDK_COUNT_LOADERS_H
#define HOSTS_OPENJDK_COUNT_LOADERS_H

#include "hosts/openjdk/base/jvm.h"
#include "hosts/openjdk/count/method.h"

/* Its address is the EM's handle. */
struct loader;

/* Finds a loader, or adds it to the EM. A NULL object is the boot loader. NULL if memory runs out.
 */
struct loader *loader_of(JNIEnv *jni, jobject object);

/* Whether classes of this loader could call a probe. */
bool loader_sees_probes(JNIEnv *jni, struct loader *loader, jobject object);

/* The loader owns the method from now on. */
void loader_adopt(struct loader *loader, struct method *method);

/* Unloads from the EM each loader that the garbage collector has taken. */
void loaders_purge(JNIEnv *jni);

/* The host's `release_loader`. */
void loader_release(void *context, em_loader handle);

#endif
