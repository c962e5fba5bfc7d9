/* Which of the JDK's code can be counted so that totals do not depend on what HotSpot compiles.
 *
 * Compiled code may replace an intrinsic, such as Arrays.copyOf, with instructions of its own. So
 * an intrinsic gets no probes, and while its bytecode runs, the probes in the rest of the JDK are
 * muted. Method handles take other paths once they are compiled, and are left out. */
#ifndef HOSTS_OPENJDK_COUNT_JDK_H
#define HOSTS_OPENJDK_COUNT_JDK_H

#include "hosts/classfile/class.h"

enum treatment {
    TREAT_COUNT,
    TREAT_MUTE,
    TREAT_LEAVE
};

/* For a class of the boot or platform loader, and one of its methods that has code. */
bool jdk_leaves_class(const struct cf_class *cls);
enum treatment jdk_treatment(const struct cf_class *cls, const struct cf_member *method);

#endif
