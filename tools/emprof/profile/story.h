/* The EM's decisions in words, the same in the terminal and on the page. */
#ifndef EMPROF_STORY_H
#define EMPROF_STORY_H

#include "tools/emprof/profile/profile.h"

/* What there is to say of an event beyond its kind and its method. The caller frees it. With no
 * profile it has the words of the file. */
char *event_story(const struct profile *profile, const em_event *event);

/* The words for people, where the file's would mislead: a method is not "cold" if nothing could
 * make it hot, and the agent compiles nothing. The caller frees `why_story`. */
const char *event_word(const struct profile *profile, const em_event *event);
char *why_story(const struct profile *profile, method_ref method);
const char *state_word(const struct profile *profile, method_ref method);

/* What steering held and promoted, and what HotSpot's compilers cost; NULL if the profile is of
 * anything else. The caller frees it. */
char *steering_story(const struct profile *profile);

/* How far counts of this kind can be trusted. */
const char *counts_story(em_counts counts);

#endif
