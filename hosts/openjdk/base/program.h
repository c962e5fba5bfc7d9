/* What this JVM was started to run, and how that ends. */
#ifndef HOSTS_OPENJDK_BASE_PROGRAM_H
#define HOSTS_OPENJDK_BASE_PROGRAM_H

#include "hosts/openjdk/base/jvm.h"

enum program_kind {
    PROGRAM_USUAL,
    PROGRAM_BUILD,   /* a build tool, such as Maven */
    PROGRAM_DAEMON,  /* a build tool's server or compiler, which may outlive the build */
    PROGRAM_NONE,    /* as in `java -version` */
    PROGRAM_TOOL,    /* of the JDK, such as javac */
    PROGRAM_ONLOOKER /* a tool that looks at other JVMs, such as jcmd */
};

struct program {
    enum program_kind kind;
    char name[EM_MESSAGE_SIZE]; /* the main class or the jar; "" if the JVM is part of another
                                   program */
    char vm_name[128];
    uint32_t jdk; /* such as 17; 0 for one that is too old to say */
};

extern struct program program;

/* Fills that in, as the agent loads. */
void program_read(void);

/* A host with the program's names. */
em_host program_named_host(const em_host *host);

/* From now on the EM hears of an exit status that is not 0. */
void program_watch_exit(void);

/* As the JVM dies, and before em_stop, tells the EM if the program never started. */
void program_report_death(JNIEnv *jni);

#endif
