/* What a profile says of a steered run as a whole. */
#ifndef HOSTS_OPENJDK_STEER_SUMMARY_H
#define HOSTS_OPENJDK_STEER_SUMMARY_H

#include <em/em.h>

/* Tells the user, and any profile, why this JVM is not steered. Returns false. */
bool summary_not_steered(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The host's `annotate`. */
void summary_annotate(void *context, em_snapshot *snapshot);

#endif
