/* The class files of folders and jars. */
#ifndef EMPROF_CLASSES_H
#define EMPROF_CLASSES_H

#include "hosts/classfile/class.h"
#include "tools/emprof/base/options.h"
#include "tools/emprof/profile/profile.h"

/* How a class file stands to the profile; see versions.h. */
enum standing {
    SPARE,    /* it does not count: a copy, or a multi-release jar's class for another JDK */
    SHADOWED, /* it does not count, since another version does */
    RAN,
    UNRUN,
    STALE /* a class of its name ran, with other code */
};

struct class_file {
    struct cf_class cls;
    uint8_t *bytes;
    char *path;
    const char *root;      /* the path that it was found through */
    size_t origin;         /* the number of its folder or jar, from 1 in the order of reading */
    bool is_for_later_jdk; /* in a multi-release jar */
    enum standing standing;
    bool is_twin; /* an earlier class of its name counts too */
};

struct classes {
    struct class_file *items;
    size_t count;
    bool is_whole; /* false if some folder could not be read */
};

/* Those that the profile wants. A path is a class file, a jar, which may hold jars, or a folder of
 * class files, and with `opens_jars` of jars. A path with no class, or a damaged file, ends the
 * tool. */
struct classes classes_read(struct words paths, const struct profile *profile, bool opens_jars);
void classes_free(struct classes *classes);

#endif
