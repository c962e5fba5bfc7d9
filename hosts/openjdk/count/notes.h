/* What the agent's profiles leave out. A note, once added, is in every later snapshot. */
#ifndef HOSTS_OPENJDK_COUNT_NOTES_H
#define HOSTS_OPENJDK_COUNT_NOTES_H

#include <em/em.h>

enum note {
    NOTE_WITHOUT_JDK,
    NOTE_WITH_JDK,
    NOTE_LATE_START,
    NOTE_NO_PROBES,
    NOTE_CLASS_MISSED,
    NOTE_SHARED_COUNTERS,
    NOTE_JDK_OPTIONS,
    NOTE_ARCHIVING,
    NOTE_BUILD_TOOL,
    NOTES
};

void notes_add(enum note note);
bool notes_has(enum note note);

/* As the agent loads. The agent counts all the same: the note tells emprof which classes to list.
 */
void notes_set_scope(const char *text);

/* The host's `annotate`. */
void notes_annotate(void *context, em_snapshot *snapshot);

#endif
