/* The agent's compiler steps. The first two rewrite a method as its class loads; the third switches
 * a hot method's probes off, so that HotSpot compiles it without them.
 *
 *   exact_probes    every edge's count is exact
 *   sparse_probes   fewer probes, from which the other edges are estimated
 *   no_probes */
#ifndef HOSTS_OPENJDK_COUNT_STEPS_H
#define HOSTS_OPENJDK_COUNT_STEPS_H

#include "hosts/openjdk/base/jvm.h"
#include "hosts/openjdk/rewrite/align.h"
#include "hosts/openjdk/rewrite/rewriter.h"

/* What a first step needs to know of the class that is being loaded. */
struct draft {
    JNIEnv *jni;
    struct rewriter rewriter;
    uint32_t method;                   /* the one being started, by its place in the class */
    const struct alignment *alignment; /* of that method, if JaCoCo has rewritten it; or NULL */
    bool is_of_jdk;
    const char *refusal; /* why no method of the class can have probes, or NULL */
};

em_status steps_register(em_error *error);

/* The host's `counting_changed`. */
void steps_counting_changed(void *context, em_collector *collector, bool counting);

#endif
