/* Floating point. Math may be as exact as the C library is. StrictMath is left to the JDK. */
#include "hosts/emvm/jdk/natives/natives.h"

#include <math.h>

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

/* clang-format off */
const struct native math_natives[] = {
    IN("java/lang/StrictMath"),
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
