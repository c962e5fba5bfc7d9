/* What `emprof record` and the library that it preloads agree on. */
#ifndef HOSTS_OPENJDK_LAUNCH_LAUNCH_H
#define HOSTS_OPENJDK_LAUNCH_LAUNCH_H

/* The environment variable that repeats what `record` has added to JAVA_TOOL_OPTIONS. */
#define ADDED_OPTIONS_VARIABLE "EMPROF_JAVA_OPTIONS"

#endif
