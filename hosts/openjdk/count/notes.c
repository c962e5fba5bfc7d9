#include "hosts/openjdk/count/notes.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* emprof knows the agent's profiles by how the first two start. */
static const em_note notes[NOTES] = {
    [NOTE_WITHOUT_JDK] = {EM_NOTE_SCOPE, "The JDK's own code is not counted; --jdk counts it."},
    [NOTE_WITH_JDK] = {EM_NOTE_SCOPE,
                       "The JDK's own code is counted, apart from the JVM's start, HotSpot's "
                       "intrinsics and what they call, method handles and reflection's accessors."},
    [NOTE_LATE_START] = {EM_NOTE_SCOPE, "What an earlier agent or a custom system class loader ran "
                                        "before the program started is not counted."},
    [NOTE_NO_PROBES] = {EM_NOTE_GAP, "A JVM could not take probes, and counted nothing."},
    [NOTE_CLASS_MISSED] = {EM_NOTE_GAP, "Some classes could not be given probes, and are not "
                                        "counted; the JVM's standard error has the cause."},
    [NOTE_SHARED_COUNTERS] = {EM_NOTE_GAP,
                              "Some threads had to share counters, and may have lost counts."},
    [NOTE_JDK_OPTIONS] = {EM_NOTE_GAP, "HotSpot's compiled code may have skipped work in the JDK; "
                                       "--jdk needs -XX:-OptimizeStringConcat and "
                                       "-XX:-OmitStackTraceInFastThrow."},
    [NOTE_ARCHIVING] = {EM_NOTE_GAP, "A JVM wrote a class-data archive, which rules out the agent, "
                                     "so its counts are missing."},
    [NOTE_BUILD_TOOL] = {
        EM_NOTE_SCOPE,
        "The build tool's own JVM is not counted, nor any test that it ran without a fork."}};

static char *scope;

static atomic_bool is_added[NOTES];

void notes_add(enum note note)
{
    is_added[note] = true;
}

bool notes_has(enum note note)
{
    return is_added[note];
}

void notes_set_scope(const char *text)
{
    free(scope);
    scope = strdup(text);
}

void notes_annotate(void *context, em_snapshot *snapshot)
{
    (void)context;
    for (enum note note = 0; note < NOTES; note++) {
        if (is_added[note])
            em_snapshot_add_note(snapshot, notes[note].kind, notes[note].text, NULL);
    }
    if (scope)
        em_snapshot_add_note(snapshot, EM_NOTE_SCOPE, scope, NULL);
}
