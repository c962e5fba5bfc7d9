/* The timeline as Chrome's trace-event JSON, which Perfetto opens.
 *
 * Slices on one track must nest. So compiles that overlap go to separate tracks, phases stay within
 * their compile, and queue waits, which overlap freely, are async events. */
#include "tools/emprof/base/text.h"
#include "tools/emprof/export/formats.h"
#include "tools/emprof/profile/story.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    PROCESS = 1,
    DECISIONS_TRACK = 2,
    FIRST_COMPILE_TRACK = 3
};

struct track {
    uint32_t thread;
    uint64_t busy_until;
};

struct timeline {
    FILE *out;
    struct track *tracks;
    size_t track_count;
};

static double microseconds(uint64_t nanoseconds)
{
    return (double)nanoseconds / 1e3;
}

static uint64_t before(uint64_t time, uint64_t span)
{
    return time > span ? time - span : 0;
}

/* Takes over `rest`, an object with the members that are particular to this entry. */
static void put_entry(const struct timeline *timeline, const char *phase, const char *name,
                      size_t track, uint64_t time, json_t *rest)
{
    json_t *entry = json_pack("{ss so si sI sf}", "ph", phase, "name", json_name(name), "pid",
                              PROCESS, "tid", (json_int_t)track, "ts", microseconds(time));
    if (json_object_update_new(entry, rest) != 0)
        fail("out of memory");
    fputs(",\n", timeline->out);
    put_json(entry, timeline->out);
}

static void name_track(const struct timeline *timeline, size_t track, const char *name)
{
    put_entry(timeline, "M", "thread_name", track, 0, json_pack("{s{ss}}", "args", "name", name));
}

/* Compiles come in order of their ends. All of the host's threads have the number 0. */
static size_t take_track(struct timeline *timeline, const em_event *event, uint64_t start)
{
    size_t index = 0;
    while (index < timeline->track_count && (timeline->tracks[index].thread != event->thread ||
                                             timeline->tracks[index].busy_until > start))
        index++;
    if (index == timeline->track_count) {
        char name[32] = "host thread";
        if (event->thread)
            snprintf(name, sizeof name, "compiler %" PRIu32, event->thread);
        name_track(timeline, FIRST_COMPILE_TRACK + timeline->track_count++, name);
    }
    timeline->tracks[index] = (struct track){event->thread, event->time};
    return FIRST_COMPILE_TRACK + index;
}

static json_t *arguments_of(const em_event *event)
{
    char *story = event_story(NULL, event);
    json_t *arguments = json_pack("{so so so}", "method", json_name(event->method), "step",
                                  json_name(event->step), "what", json_name(story));
    free(story);
    return arguments;
}

/* The EM keeps each phase's total, not its start, so they are laid end to end. */
static void put_compile(struct timeline *timeline, const em_event *event)
{
    uint64_t time = before(event->time, event->duration);
    const size_t track = take_track(timeline, event, time);
    put_entry(timeline, "X", event->method ? event->method : "compile", track, time,
              json_pack("{ss sf so}", "cat", em_event_name(event->kind), "dur",
                        microseconds(event->time - time), "args", arguments_of(event)));
    for (uint32_t i = 0; i < event->phase_count && time < event->time; i++) {
        const uint64_t left = event->time - time;
        const uint64_t span = event->phases[i].count < left ? event->phases[i].count : left;
        put_entry(timeline, "X", event->phases[i].name, track, time,
                  json_pack("{ss sf}", "cat", "phase", "dur", microseconds(span)));
        time += span;
    }
}

static void put_wait(const struct timeline *timeline, const em_event *event, size_t id)
{
    const uint64_t end = before(event->time, event->duration);
    put_entry(
        timeline, "b", "queue wait", DECISIONS_TRACK, before(end, event->waited),
        json_pack("{ss sI so}", "cat", "queue", "id", (json_int_t)id, "args", arguments_of(event)));
    put_entry(timeline, "e", "queue wait", DECISIONS_TRACK, end,
              json_pack("{ss sI}", "cat", "queue", "id", (json_int_t)id));
}

void export_trace(const struct export_job *job)
{
    const em_snapshot *snapshot = job->profile->snapshot;
    size_t count = 0;
    while (em_snapshot_event(snapshot, count))
        count++;
    if (count == 0)
        note("warning: %s has no events, so the timeline is empty", job->profile->path);
    struct timeline timeline = {job->out, allocate(count, sizeof(struct track)), 0};
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n", job->out);
    put_json(json_pack("{ss ss si s{so}}", "ph", "M", "name", "process_name", "pid", PROCESS,
                       "args", "name", json_name(job->profile->path)),
             job->out);
    name_track(&timeline, DECISIONS_TRACK, "decisions");
    for (size_t i = 0; i < count; i++) {
        const em_event *event = em_snapshot_event(snapshot, i);
        if (!profile_has_event(job->profile, event))
            continue;
        if (event->waited)
            put_wait(&timeline, event, i + 1);
        if (event->kind == EM_EVENT_COMPILED || event->kind == EM_EVENT_FAILED || event->duration)
            put_compile(&timeline, event);
        else
            put_entry(
                &timeline, "i", em_event_name(event->kind), DECISIONS_TRACK, event->time,
                json_pack("{ss ss so}", "cat", "decision", "s", "t", "args", arguments_of(event)));
    }
    fputs("\n]}\n", job->out);
    free(timeline.tracks);
}
