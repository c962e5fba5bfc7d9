/* Two things bound it: the processors that this JVM may use, which is where a container's limit
 * shows, and those that other processes leave idle. */
#include "hosts/openjdk/steer/cores.h"

#include "hosts/openjdk/base/jvm.h"
#include "hosts/openjdk/steer/compilers.h"

#include <ctype.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The kernel counts idle time in steps of 10 ms. */
#define PERIOD (50 * MILLISECOND)

struct reading {
    uint64_t at;
    uint64_t process;
    uint64_t c2;
    uint64_t idle; /* 0 if it is not known */
};

/* A line of /proc/stat gives a processor's user, nice, system, idle and iowait times. */
static uint64_t idle_ticks(char *line, const cpu_set_t *allowed)
{
    enum {
        FIRST_IDLE = 3,
        LAST_IDLE = 4
    };
    char *rest = line + strlen("cpu");
    if (!isdigit((unsigned char)*rest) || !CPU_ISSET(strtoul(rest, &rest, 10), allowed))
        return 0;
    uint64_t ticks = 0;
    for (uint32_t column = 0; column <= LAST_IDLE; column++) {
        const uint64_t value = strtoull(rest, &rest, 10);
        ticks += column >= FIRST_IDLE ? value : 0;
    }
    return ticks;
}

static uint64_t idle_time(void)
{
    cpu_set_t allowed;
    FILE *file =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? fopen("/proc/stat", "re") : NULL;
    if (!file)
        return 0;
    uint64_t ticks = 0;
    for (char line[256]; fgets(line, sizeof line, file) && strncmp(line, "cpu", 3) == 0;)
        ticks += idle_ticks(line, &allowed);
    fclose(file);
    return ticks * (SECOND / (uint64_t)sysconf(_SC_CLK_TCK));
}

static double within_one(double share)
{
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

static double spare_between(struct reading from, struct reading to, jint processors)
{
    const double elapsed = (double)(to.at - from.at);
    /* What C2 has had would otherwise be idle, unless the program had to make way for it. */
    const double c2 = processors > 1 ? (double)(to.c2 - from.c2) : 0;
    const double own = processors - ((double)(to.process - from.process) - c2) / elapsed;
    const double left = ((double)to.idle - (double)from.idle + c2) / elapsed;
    return within_one(from.idle && to.idle && left < own ? left : own);
}

void cores_measure(uint64_t now)
{
    static struct reading last;
    static double spare;
    if (now - last.at < PERIOD)
        return;
    jint processors = 1;
    (*agent.jvmti)->GetAvailableProcessors(agent.jvmti, &processors);
    const struct reading reading = {now, clock_nanoseconds(CLOCK_PROCESS_CPUTIME_ID),
                                    compilers_time(C2), idle_time()};
    spare = last.at ? (spare + spare_between(last, reading, processors)) / 2
                    : within_one(processors - 1);
    last = reading;
    em_report_spare_core(agent.em, (uint32_t)(spare * 100 + 0.5), NULL);
}
