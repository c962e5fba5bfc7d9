/* What the JDK's native libraries need of the system, and ask the VM for. */
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/jdk/natives/natives.h"

#include <dlfcn.h>

JVM_PLAIN(void *, LoadLibrary, const char *name, bool throws)
{
    void *library = dlopen(name, RTLD_LAZY);
    if (!library && throws)
        throw_new(thread_current(), "java/lang/UnsatisfiedLinkError", "%s: %s", name, dlerror());
    return library;
}

JVM_PLAIN(void, UnloadLibrary, void *library)
{
    dlclose(library);
}

JVM_PLAIN(void *, FindLibraryEntry, void *library, const char *name)
{
    return dlsym(library, name);
}

JVM_PLAIN(char *, NativePath, char *path)
{
    return path;
}

JVM_PLAIN(pthread_mutex_t *, RawMonitorCreate, void)
{
    pthread_mutex_t *mutex = allocate(sizeof(pthread_mutex_t));
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(mutex, &attributes);
    pthread_mutexattr_destroy(&attributes);
    return mutex;
}

JVM_PLAIN(void, RawMonitorDestroy, pthread_mutex_t *mutex)
{
    free(mutex);
}

JVM_PLAIN(int32_t, RawMonitorEnter, pthread_mutex_t *mutex)
{
    return pthread_mutex_lock(mutex);
}

JVM_PLAIN(void, RawMonitorExit, pthread_mutex_t *mutex)
{
    pthread_mutex_unlock(mutex);
}

#define PRINTS(format_at, first) __attribute__((format(printf, format_at, first))) int
PRINTS(3, 0) jio_vsnprintf(char *text, size_t size, const char *format, va_list arguments);
PRINTS(3, 4) jio_snprintf(char *text, size_t size, const char *format, ...);
PRINTS(2, 0) jio_vfprintf(FILE *file, const char *format, va_list arguments);
PRINTS(2, 3) jio_fprintf(FILE *file, const char *format, ...);

/* Unlike C's, these two give -1 for a text that does not fit. */
int jio_vsnprintf(char *text, size_t size, const char *format, va_list arguments)
{
    const int length = vsnprintf(text, size, format, arguments);
    return (size_t)length < size ? length : -1;
}

int jio_snprintf(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = jio_vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return length;
}

int jio_vfprintf(FILE *file, const char *format, va_list arguments)
{
    return vfprintf(file, format, arguments);
}

int jio_fprintf(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vfprintf(file, format, arguments);
    va_end(arguments);
    return length;
}
