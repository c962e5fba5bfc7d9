/* The EM's decisions in words, the same in the terminal and on the page. */
#ifndef EMPROF_STORY_H
#define EMPROF_STORY_H

#include <em/snapshot.h>

/* What there is to say of an event beyond its kind and its method. The caller frees it. */
char *event_story(const em_event *event);

/* How far counts of this kind can be trusted. */
const char *counts_story(em_counts counts);

#endif
