/* HotSpot never compiles a method in which something may throw while a monitor is held and no
 * catch-all handler would release it. Such a place is "exposed", and must get no probe. javac
 * leaves none, but other compilers end the handler's range just before `monitorexit`. */
#ifndef HOSTS_OPENJDK_REWRITE_MONITORS_H
#define HOSTS_OPENJDK_REWRITE_MONITORS_H

#include "hosts/openjdk/rewrite/sites.h"

/* Sets is_exposed in each site. False if memory runs out. */
bool monitors_mark_exposed(const struct cf_code *code, const struct cf_graph *graph,
                           struct site *sites, uint32_t count);

#endif
