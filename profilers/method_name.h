/* A method's printed name: the host's full_name, or else class_name.name(descriptor). */
#ifndef PROFILERS_METHOD_NAME_H
#define PROFILERS_METHOD_NAME_H

#include <em/host.h>
#include <string.h>

/* Four texts, for METHOD_FORMAT or an array. */
#define METHOD_FORMAT "%s%s%s%s"
#define METHOD_NAME(info)                                                                          \
    (info).full_name ? (info).full_name : (info).class_name, (info).full_name ? "" : ".",          \
        (info).full_name ? "" : (info).name, (info).full_name ? "" : (info).descriptor

/* With its last zero. */
static inline size_t method_name_bytes(const em_method_info *info)
{
    const char *const parts[] = {METHOD_NAME(*info)};
    return strlen(parts[0]) + strlen(parts[1]) + strlen(parts[2]) + strlen(parts[3]) + 1;
}

static inline void method_name_copy(const em_method_info *info, char *name)
{
    const char *const parts[] = {METHOD_NAME(*info)};
    stpcpy(stpcpy(stpcpy(stpcpy(name, parts[0]), parts[1]), parts[2]), parts[3]);
}

#endif
