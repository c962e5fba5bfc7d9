#include "hosts/emvm/base/limits.h"

#include "hosts/emvm/base/options.h"

#include <math.h>
#include <sched.h>
#include <unistd.h>

/* As in HotSpot: a quarter of memory, but where that is little, up to half. */
static const double HEAP_SHARE = 0.25;
static const double SMALL_HEAP_SHARE = 0.5;
static const double SMALL_HEAP = 126 << 20;

/* The file's number at this place, from 0. A missing file, "max" and -1 set no limit. */
static double read_limit(const char *folder, const char *name, uint32_t place)
{
    char line[64] = "";
    char *path = format_text("%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    free(path);
    char *rest = file ? fgets(line, sizeof line, file) : NULL;
    double number = 0;
    for (uint32_t i = 0; rest && i <= place; i++)
        number = strtod(rest, &rest);
    if (file)
        fclose(file);
    return number > 0 ? number : HUGE_VAL;
}

/* Each reads the files of both versions of cgroups. fmin passes over the NaN of absent ones. */
static double memory_in(const char *folder)
{
    return fmin(read_limit(folder, "memory.max", 0),
                read_limit(folder, "memory.limit_in_bytes", 0));
}

static double processors_in(const char *folder)
{
    return fmin(read_limit(folder, "cpu.max", 0) / read_limit(folder, "cpu.max", 1),
                read_limit(folder, "cpu.cfs_quota_us", 0) /
                    read_limit(folder, "cpu.cfs_period_us", 0));
}

/* A group's parents limit it too, and a container may have its own group mounted as the root. */
static double least_up_from(const char *controller, const char *group,
                            double (*limit_in)(const char *folder))
{
    char *folder = format_text("/sys/fs/cgroup/%s%s/", controller, group);
    double least = HUGE_VAL;
    for (char *end = NULL; (end = strrchr(folder + strlen("/sys/fs/cgroup/"), '/'));) {
        *end = '\0';
        least = fmin(least, limit_in(folder));
    }
    free(folder);
    return least;
}

/* A line is NUMBER:CONTROLLERS:GROUP. Version 2 names no controllers. */
static double container_limit(const char *controller, double (*limit_in)(const char *folder))
{
    char *pattern = format_text("?(*,)%s?(,*)", controller);
    FILE *groups = options.ignores_container ? NULL : fopen("/proc/self/cgroup", "re");
    char line[4096];
    double least = HUGE_VAL;
    while (groups && fgets(line, sizeof line, groups)) {
        char *rest = line;
        strsep(&rest, ":");
        const char *names = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (group && (!*names || matches(names, pattern)))
            least = fmin(least, least_up_from(*names ? controller : "", group, limit_in));
    }
    if (groups)
        fclose(groups);
    free(pattern);
    return least;
}

size_t limits_heap(void)
{
    if (options.heap_limit)
        return options.heap_limit;
    const double memory = fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                               container_limit("memory", memory_in));
    if (options.heap_percent > 0)
        return (size_t)fmax(memory * options.heap_percent / 100, SMALLEST_HEAP);
    return (size_t)fmax(memory * HEAP_SHARE, fmin(memory * SMALL_HEAP_SHARE, SMALL_HEAP));
}

/* The first call comes before there are threads. Affinity may change afterwards. */
uint32_t limits_processors(void)
{
    static double quota;
    if (options.processors)
        return options.processors;
    if (quota == 0)
        quota = ceil(container_limit("cpu", processors_in));
    cpu_set_t allowed;
    const int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return (uint32_t)fmin(count, quota);
}
