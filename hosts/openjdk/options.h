/* The agent's options: --jdk, -Xem:NAME and -XX:KEY=VALUE, between commas. Two commas stand for
 * one. */
#ifndef HOSTS_OPENJDK_OPTIONS_H
#define HOSTS_OPENJDK_OPTIONS_H

#include <em/em.h>

/* Loads the configuration that the options ask for; they may be NULL. */
em_status options_load(const char *options, em_config **config, bool *counts_jdk, em_error *error);

/* Whether the configuration is for steering, and not for counting. */
bool options_steer(const em_config *config);

#endif
