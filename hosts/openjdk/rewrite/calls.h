/* What rewritten code calls: the methods of java/EmProbe.java. */
#ifndef HOSTS_OPENJDK_REWRITE_CALLS_H
#define HOSTS_OPENJDK_REWRITE_CALLS_H

#define PROBE_CLASS "java/lang/EmProbe"

enum probe_call {
    PROBE_COUNT,
    PROBE_HIT,
    PROBE_SAMPLE,
    PROBE_HIT_IN_JDK,
    PROBE_SAMPLE_IN_JDK,
    PROBE_REACH, /* what checkpoints call */
    PROBE_MUTE,  /* for a PLAN_MUTED */
    /* The rest are for meters. */
    PROBE_NEW,
    PROBE_NEW_ELEMENT,
    PROBE_MADE,
    PROBE_MADE_NESTED,
    PROBE_BOXED,
    PROBE_JOINED,
    PROBE_CLONED,
    PROBE_COPY_INTO,
    PROBE_COPY_BYTES,
    PROBE_CALLS
};

#endif
