#include "hosts/openjdk/steer/summary.h"

#include "hosts/openjdk/base/jvm.h"
#include "hosts/openjdk/steer/compilers.h"
#include "hosts/openjdk/steer/interpreted.h"
#include "hosts/openjdk/steer/sampler.h"

#include <stdarg.h>

static char not_steered[EM_MESSAGE_SIZE / 2];

bool summary_not_steered(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(not_steered, sizeof not_steered, format, arguments);
    va_end(arguments);
    agent_warn("%s", not_steered);
    return false;
}

static void add_costs(em_snapshot *snapshot)
{
    const em_named_count figures[] = {
        {"hotspot.c1_compiles", compilers_compiles(C1)},
        {"hotspot.c1_ns", compilers_time(C1)},
        {"hotspot.c2_compiles", compilers_compiles(C2)},
        {"hotspot.c2_ns", compilers_time(C2)},
        {"hotspot.agent_ns", clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID)},
        {"hotspot.process_ns", clock_nanoseconds(CLOCK_PROCESS_CPUTIME_ID)}};
    /* A time of 0 is one that could not be read. */
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        if (figures[i].count > 0)
            em_snapshot_add_stat(snapshot, figures[i].name, figures[i].count, NULL);
    }
}

void summary_annotate(void *context, em_snapshot *snapshot)
{
    (void)context;
    if (*not_steered) {
        char text[EM_MESSAGE_SIZE];
        snprintf(text, sizeof text, "A JVM's time is missing, in whole or part. It said: %s.",
                 not_steered);
        em_snapshot_add_note(snapshot, EM_NOTE_GAP, text, NULL);
    }
    if (!agent.jvmti)
        return;
    em_snapshot_add_note(snapshot, EM_NOTE_SCOPE,
                         "Times are samples of the program's threads. A method's time includes the "
                         "callees that were inlined into it.",
                         NULL);
    add_costs(snapshot);
    if (!compilers_are_all_found())
        em_snapshot_add_note(snapshot, EM_NOTE_GAP,
                             "The compilers' time may be too low: /proc was missing, or had too "
                             "many threads to search often.",
                             NULL);
    if (interpreted_has_overflowed())
        em_snapshot_add_note(snapshot, EM_NOTE_GAP,
                             "Samples found too many methods in the interpreter, so the time of "
                             "some shows as outside any method.",
                             NULL);
    if (sampler_lost() > 0)
        em_snapshot_add_stat(snapshot, "samples_lost", sampler_lost(), NULL);
    if (sampler_threads_missed() > 0)
        em_snapshot_add_note(
            snapshot, EM_NOTE_GAP,
            "Some threads got no timer, so their time is missing: see 'ulimit -i'.", NULL);
}
