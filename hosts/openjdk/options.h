/* The agent's options: -Xem:NAME and -XX:KEY=VALUE, between commas. Two commas stand for one. */
#ifndef HOSTS_OPENJDK_OPTIONS_H
#define HOSTS_OPENJDK_OPTIONS_H

#include <em/em.h>

/* Loads the configuration that the options ask for; they may be NULL. `profile_path` gets a copy of
 * its em.profile.out, which is empty only if an option made it so. */
em_status options_load(const char *options, em_config **config, char **profile_path,
                       em_error *error);

#endif
