/* `events` and `why`: what the EM decided, in a whole run and for one method. */
#include "tools/emprof/base/terminal.h"
#include "tools/emprof/base/text.h"
#include "tools/emprof/commands.h"
#include "tools/emprof/profile/outcomes.h"
#include "tools/emprof/profile/story.h"
#include "tools/emprof/read/read.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    EVENT_INDENT = 24,
    FIELD_INDENT = 11,
    MOST_IN_HISTORY = 40
};

static enum colour event_colour(em_event_kind kind)
{
    switch (kind) {
    case EM_EVENT_PROMOTED:
        return YELLOW;
    case EM_EVENT_COMPILED:
        return GREEN;
    case EM_EVENT_FAILED:
    case EM_EVENT_INVALIDATED:
        return RED;
    case EM_EVENT_PURGED:
        return BLUE;
    default:
        return DIM;
    }
}

static void print_event(const struct profile *profile, const em_event *event)
{
    printf("%8.3f s  %s%-11s%s ", (double)event->time / 1e9, colour(event_colour(event->kind)),
           event_word(profile, event), colour(PLAIN));
    if (!profile->only && event->method) {
        print_name_line(event->method, EVENT_INDENT);
        printf("%*s", EVENT_INDENT, "");
    }
    char *story = event_story(profile, event);
    print_wrapped(story, EVENT_INDENT);
    free(story);
}

/* A whole run's list leaves out queueing, which its promotions and compiles imply. */
static bool is_listed(const struct profile *profile, const em_event *event)
{
    return profile->only ? profile_has_event(profile, event) : event->kind != EM_EVENT_QUEUED;
}

/* Prints the first and the last events, `limit` in all. Returns how many there are. */
static size_t print_events(const struct profile *profile, size_t limit)
{
    const em_event *event = NULL;
    size_t count = 0;
    for (size_t i = 0; (event = em_snapshot_event(profile->snapshot, i)); i++)
        count += is_listed(profile, event);
    const size_t head = limit - limit / 2;
    const size_t hidden = count > limit ? count - limit : 0;
    if (count > 0)
        putchar('\n');
    for (size_t i = 0, place = 0; (event = em_snapshot_event(profile->snapshot, i)); i++) {
        if (!is_listed(profile, event))
            continue;
        if (place < head || place - head >= hidden)
            print_event(profile, event);
        else if (place == head)
            printf("%s%10s  %s more%s\n", colour(DIM), "...", grouped(hidden).text, colour(PLAIN));
        place++;
    }
    return count;
}

static void print_and_free(char *text, size_t used)
{
    print_wrapped(text, used);
    free(text);
}

static void print_lost(const struct profile *profile)
{
    const uint64_t lost = profile_stat(profile, "events_lost");
    if (lost)
        print_and_free(
            formatted("The log was full, and lost %s event%s.", grouped(lost).text, plural(lost)),
            0);
}

static void print_steering(const struct profile *profile, const char *before)
{
    char *story = steering_story(profile);
    if (story) {
        fputs(before, stdout);
        print_and_free(story, 0);
    }
}

static void print_step_forecasts(const struct profile *profile)
{
    const struct step_totals steps = add_up_steps(profile->snapshot);
    for (size_t i = 0; i < steps.count; i++) {
        char *story = step_story(profile, &steps.items[i]);
        if (story)
            print_and_free(formatted("The policy %s", story), 0);
        free(story);
    }
    free(steps.items);
}

int run_events(const struct options *options)
{
    struct profile profile = profile_read(options->operands[0]);
    const uint64_t loaders = profile_stat(&profile, "loaders_unloaded");
    const uint64_t purged = profile_stat(&profile, "profiles_purged");
    print_and_free(formatted("%s promoted, %s %s, %s failed, %s invalidated, %s skipped; "
                             "%s loader%s unloaded, %s profile%s purged",
                             grouped(profile_stat(&profile, "promoted")).text,
                             grouped(profile_stat(&profile, "recompiled")).text,
                             profile_is_of_agent(&profile) ? "with probes removed" : "recompiled",
                             grouped(profile_stat(&profile, "compiles_failed")).text,
                             grouped(profile_stat(&profile, "invalidated")).text,
                             grouped(profile_stat(&profile, "methods_skipped")).text,
                             grouped(loaders).text, plural(loaders), grouped(purged).text,
                             plural(purged)),
                   0);
    print_steering(&profile, "");
    print_step_forecasts(&profile);
    if (print_events(&profile, options->limit) == 0)
        puts("The profile has no events.");
    print_lost(&profile);
    profile_free(&profile);
    return EXIT_SUCCESS;
}

/* Takes over `value`. */
static void print_field(const char *label, char *value)
{
    printf("  %s%-*s%s", colour(DIM), FIELD_INDENT - 2, label, colour(PLAIN));
    print_and_free(value, FIELD_INDENT);
}

static void print_time(const struct profile *profile, method_ref method)
{
    print_field("time", formatted("%s (%.1f%% of all)", duration(method_time(method)).text,
                                  percent(method_time(method), profile->time)));
    for (uint32_t i = 0; i < method->time_count; i++)
        print_field("", formatted("%s in the code of %s", duration(method->times[i].count).text,
                                  method->times[i].name));
}

static void print_forecasts(const struct profile *profile)
{
    const em_event **promotions = find_promotions(profile->snapshot);
    const em_event *event = NULL;
    for (size_t i = 0; (event = em_snapshot_event(profile->snapshot, i)); i++) {
        if (promotions[i] && profile_has_event(profile, event))
            print_field("policy", forecast_story(profile->snapshot, promotions[i], event));
    }
    free((void *)promotions);
}

static void print_standing(const struct profile *profile, method_ref method)
{
    print_field("why", why_story(profile, method));
    print_field("state", formatted("%s%s", state_word(profile, method),
                                   method->unloaded ? ", and since unloaded" : ""));
    if (method->step)
        print_field("step", formatted("%s", method->step));
    if (method_time(method))
        print_time(profile, method);
    if (method->counts != EM_COUNTS_NONE)
        print_field("calls", formatted("%s", grouped(method->calls).text));
    if (method->opcodes)
        print_field("opcodes", formatted("%s (%.1f%% of all)",
                                         estimated(method->opcodes, method->charged > 0).text,
                                         percent(method->opcodes, profile->opcodes)));
    if (method->has_bytes && method->allocated + method->copied > 0)
        print_field("bytes", formatted("%s allocated, %s copied",
                                       estimated(method->allocated, method->charged > 0).text,
                                       estimated(method->copied, method->charged > 0).text));
    print_field("counts",
                formatted("%s: %s", em_counts_name(method->counts), counts_story(method->counts)));
    if (method->copies > 1)
        print_field("copies",
                    formatted("%s, from several loaders or runs", grouped(method->copies).text));
    if (profile->method_count > 1)
        print_field("checksum", formatted("%08" PRIx32, method->checksum));
}

int run_why(const struct options *options)
{
    struct profile profile = profile_read(options->operands[0]);
    profile_narrow(&profile, options->operands[1]);
    for (size_t i = 0; i < profile.method_count; i++) {
        printf("%s%s", i ? "\n" : "", colour(BOLD));
        print_wrapped(profile.only, 0);
        fputs(colour(PLAIN), stdout);
        print_standing(&profile, profile.methods[i]);
    }
    print_forecasts(&profile);
    print_events(&profile, MOST_IN_HISTORY);
    print_lost(&profile);
    print_steering(&profile, "\n");
    print_notes(&profile);
    profile_free(&profile);
    return EXIT_SUCCESS;
}
