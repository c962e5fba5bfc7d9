#include "port/process.h"

#include "port/number.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Of /proc/PID/stat, as proc(5) numbers them. The second is a name in parentheses. */
enum {
    NAME_FIELD = 2,
    BIRTH_FIELD = 22
};

uint32_t emi_process_id(void)
{
    return (uint32_t)getpid();
}

uint64_t emi_process_birth(uint32_t id)
{
    char text[1024];
    snprintf(text, sizeof text, "/proc/%" PRIu32 "/stat", id);
    FILE *file = fopen(text, "re");
    if (!file)
        return 0;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    const char *at = strrchr(text, ')');
    if (!at || strncmp(at, ") Z", 3) == 0)
        return 0;
    for (uint32_t field = NAME_FIELD; at && field < BIRTH_FIELD; field++)
        at = strchr(at + 1, ' ');
    return at ? strtoull(at, NULL, 10) : 0;
}

/* A folder has two links of its own, and one for each folder in it. */
uint32_t emi_process_threads(void)
{
    struct stat tasks;
    return stat("/proc/self/task", &tasks) == 0 ? (uint32_t)subtract_capped(tasks.st_nlink, 2) : 0;
}

uint64_t emi_date(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}
