/* To read every method at every tick would take a good part of a core. So a class is read less
 * often the less it counts. Once it has stopped, it waits for a sample to find its family running.
 */
#include "hosts/openjdk/steer/counts.h"

#include "hosts/openjdk/steer/callees.h"

enum {
    BUSY = 8192,      /* counts between two readings */
    LONGEST_REST = 64 /* ticks */
};

static em_collector *collectors[LEVEL_OPTIMISED];
static uint64_t tick = 1;

bool counts_open(void)
{
    static const char *const names[LEVEL_OPTIMISED] = {"heldCounts", "profilingCounts"};
    bool has_all = true;
    for (enum level level = LEVEL_HELD; level < LEVEL_OPTIMISED; level++) {
        em_collector_info info = {.size = sizeof info};
        collectors[level] = em_collector_find(agent.em, names[level]);
        has_all &= em_collector_describe(collectors[level], &info, NULL) == EM_OK &&
                   info.kind == EM_COLLECTOR_ENTRY_BACKEDGE;
    }
    return has_all;
}

em_status counts_prepare(struct steered_method *method, enum level level, em_error *error)
{
    return method->profiles[level] ? EM_OK
                                   : em_profile_create(collectors[level], method, NULL,
                                                       &method->profiles[level], error);
}

/* A count may be the agent's own doing, or have been set back by HotSpot or by a racing thread. */
static uint32_t gain_of(struct tally *tally, uint32_t count)
{
    const uint32_t from =
        tally->read < tally->upper && count >= tally->upper ? tally->upper : tally->read;
    tally->read = count;
    return count > from ? count - from : 0;
}

void counts_write(struct steered_method *method, struct counters counters, enum counter counter,
                  uint32_t count)
{
    struct tally *tally = &method->tallies[LEVEL_HELD][counter];
    tally->upper = count > tally->read ? count : tally->read;
    tally->read = count > tally->read ? tally->read : count;
    hotspot_set_count(&counters.counting[counter], count);
}

uint64_t counts_read(struct steered_method *method, struct counters counters, uint64_t now)
{
    uint64_t sum = 0;
    uint64_t calls = 0;
    for (enum level level = LEVEL_HELD; level < LEVEL_OPTIMISED; level++) {
        const volatile uint32_t *words = level ? counters.profiling : counters.counting;
        const em_profile *profile = method->profiles[level];
        for (enum counter counter = CALLS; words && profile && counter < COUNTERS; counter++) {
            const uint32_t gain =
                gain_of(&method->tallies[level][counter], hotspot_count(&words[counter]));
            if (gain > 0)
                em_count(counter == CALLS ? em_profile_entries(profile)
                                          : em_profile_backedges(profile),
                         gain, em_profile_layout(profile), 0);
            sum += gain;
            calls += counter == CALLS ? gain : 0;
        }
    }
    callees_note(method, calls, now);
    return sum;
}

void counts_wake(struct steered_class *cls)
{
    cls->family->sampled_at = tick;
    cls->read_every = 0; /* now, and at the next tick again */
}

static void read_class(JNIEnv *jni, struct steered_class *cls, uint64_t now)
{
    jobject held = cls->methods ? registry_hold(jni, cls) : NULL;
    if (!held)
        return;
    uint64_t most = 0;
    for (struct steered_method *method = cls->methods; method; method = method->next) {
        const uint64_t gain = counts_read(method, hotspot_counters(method->id), now);
        most = gain > most ? gain : most;
    }
    registry_let_go(jni, held);
    const uint64_t rest = (tick - cls->read_at) * BUSY / (most + 1);
    const uint64_t longest = cls->read_every < LONGEST_REST ? 4 * cls->read_every : LONGEST_REST;
    cls->read_every = (uint32_t)(rest < longest ? rest : longest) | 1;
    cls->read_at = tick;
    cls->had_counted = most > 0;
}

void counts_collect(JNIEnv *jni, bool reads_all, uint64_t now)
{
    for (struct steered_class *cls = registry_classes(); cls; cls = cls->next) {
        if ((reads_all || tick - cls->read_at >= cls->read_every) &&
            (cls->had_counted || cls->family->sampled_at > cls->read_at))
            read_class(jni, cls, now);
    }
    tick++;
}
