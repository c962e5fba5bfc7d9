/* HotSpot's flags that choose tiers. Set so, they hold methods until the agent lets them go. They
 * never stop a method for good: one that is hot enough goes on with no help. */
#ifndef HOSTS_OPENJDK_STEER_FLAGS_H
#define HOSTS_OPENJDK_STEER_FLAGS_H

#include "hosts/openjdk/steer/hotspot.h"

/* The name of a flag by which the user has chosen tiers, or that steering cannot work with; or
 * NULL. It also looks up the flags that the rest needs: see tables_missing. */
const char *flags_in_the_way(void);

void flags_hold(void);

/* Gives HotSpot its own values back. Code that was compiled meanwhile stays slow to notify. */
void flags_restore(void);

/* Tier 2 code asks HotSpot's policy when this counter reaches a multiple of this. */
uint32_t flags_notification(enum counter counter);

/* Whether HotSpot, left alone, would find a profile of this many counts enough for C2. */
bool flags_is_profiled(const uint32_t counts[COUNTERS]);

#endif
