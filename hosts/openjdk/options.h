/* The agent's options: --jdk, -Xem:NAME and -XX:KEY=VALUE, between commas. Two commas stand for
 * one. `emprof record` also passes those of launch/launch.h. */
#ifndef HOSTS_OPENJDK_OPTIONS_H
#define HOSTS_OPENJDK_OPTIONS_H

#include <em/em.h>

struct options {
    em_config *config;
    bool counts_jdk;
    bool skips_build_tool;
    bool steers; /* or else it counts */
    bool has_profile;
    bool stays_out; /* this JVM has no part in the profile that was asked for */
};

/* Loads the configuration that the text asks for; it may be NULL. `program` has been read. */
em_status options_load(const char *text, struct options *options, em_error *error);

#endif
