/* Keeps the agent's hands off HotSpot's records while a class is redefined, which replaces its
 * methods and later frees the old ones.
 *
 * JVMTI's own notice of a redefinition, the class file hook, would slow the loading of every shared
 * class. So the agent puts itself in front of the two functions that all agents call for it. */
#ifndef HOSTS_OPENJDK_STEER_REDEFINITION_H
#define HOSTS_OPENJDK_STEER_REDEFINITION_H

#include <stdbool.h>

void redefinition_watch(void);

/* Returns false if one is under way. Otherwise none starts until redefinition_allow. Between the
 * two there must be no call into the JVM, since a debugger can suspend the thread there. */
bool redefinition_exclude(void);
void redefinition_allow(void);

#endif
