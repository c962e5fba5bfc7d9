/* Floating point. Math may be as exact as the C library is. StrictMath must give the bits of
 * fdlibm, so it calls the JDK's own copy of that, in libjava, which is loaded at the first call. */
#include "hosts/emvm/natives/natives.h"

#include <dlfcn.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

/* clang-format off */
#define LIBC_FUNCTIONS(X) X(sqrt) X(sin) X(cos) X(tan) X(exp) X(log) X(log10) X(floor) X(ceil) X(rint)
#define DEFINE_LIBC(name) NATIVE(value, math_##name, value x) { return double_value(name(x.d)); }
#define BIND_LIBC(name) BIND(#name, math_##name),
LIBC_FUNCTIONS(DEFINE_LIBC)
/* clang-format on */

NATIVE(value, math_pow, value x, value y)
{
    /* Here C says 1. */
    if (isnan(y.d) || (isinf(y.d) && fabs(x.d) == 1))
        return double_value((double)NAN);
    return double_value(y.d == 2 ? x.d * x.d : pow(x.d, y.d));
}

NATIVE(value, math_fma, value x, value y, value z)
{
    return method->result == 'D' ? double_value(fma(x.d, y.d, z.d))
                                 : float_value(fmaf(x.f, y.f, z.f));
}

NATIVE(value, same_bits, value x)
{
    return x;
}

static void *open_jdk_library(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lib/%s", vm.java_home, name);
    return dlopen(path, RTLD_LAZY);
}

/* These JNI functions use neither their environment nor their class. */
typedef double (*strict_function)(void *environment, void *class, double x, double y);

static strict_function find_strict(const char *name)
{
    char symbol[sizeof "Java_java_lang_StrictMath_IEEEremainder"];
    snprintf(symbol, sizeof symbol, "Java_java_lang_StrictMath_%s", name);
    /* libjava needs libjvm to be there, though nothing in that runs. */
    void *library = open_jdk_library("server/libjvm.so") ? open_jdk_library("libjava.so") : NULL;
    return library ? (strict_function)dlsym(library, symbol) : NULL;
}

static value call_strict(struct thread *thread, const struct method *method,
                         _Atomic strict_function *function, value x, value y)
{
    if (!*function)
        *function = find_strict(method->name);
    if (*function)
        return double_value((*function)(NULL, NULL, x.d, y.d));
    throw_new(thread, "java/lang/UnsatisfiedLinkError", "%s", dlerror());
    return x;
}

/* clang-format off */
#define STRICT_FUNCTIONS(X) \
    X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(atan2) X(sinh) X(cosh) X(tanh) X(log) X(log10) \
    X(log1p) X(expm1) X(IEEEremainder)
#define DEFINE_STRICT(name) \
    NATIVE(value, strict_##name, value x, value y) \
    { \
        static _Atomic strict_function function; \
        return call_strict(thread, method, &function, x, y); \
    }
#define BIND_STRICT(name) BIND(#name, strict_##name),
STRICT_FUNCTIONS(DEFINE_STRICT)

const struct native math_natives[] = {
    IN("java/lang/StrictMath"),
    STRICT_FUNCTIONS(BIND_STRICT)
    BIND("sqrt", math_sqrt),
    IN("java/lang/Math"),
    LIBC_FUNCTIONS(BIND_LIBC)
    BIND("pow", math_pow),
    BIND("fma", math_fma),
    IN("java/lang/Float"),
    BIND("floatToRawIntBits", same_bits),
    BIND("intBitsToFloat", same_bits),
    IN("java/lang/Double"),
    BIND("doubleToRawLongBits", same_bits),
    BIND("longBitsToDouble", same_bits),
    {0},
};
/* clang-format on */
