/* Where Maven, Gradle, sbt and Ant put a build's main classes. */
#ifndef EMPROF_FOLDERS_H
#define EMPROF_FOLDERS_H

#include "tools/emprof/export/source.h"

struct build {
    struct words folders;   /* each holds a class */
    json_t *names;          /* holds their text */
    char *unbuilt;          /* a source file of a module that has no such folder, or NULL */
    bool is_whole;          /* false if some folder could not be searched */
    bool may_hold_tests;    /* Ant has no rule that keeps them apart */
    struct sources sources; /* the current folder */
};

/* Whether the current folder has the file of one of those tools. */
bool is_in_a_build(void);

/* Searches below the current folder. */
struct build build_find(void);
void build_free(struct build *build);

/* Whether pkg/File.java is a test, whose classes lie among the main ones. */
bool build_has_test(struct build *build, const char *source);

/* The real path of the module that has this as its class folder, or NULL. The caller frees it. */
char *module_of(const char *folder);

#endif
