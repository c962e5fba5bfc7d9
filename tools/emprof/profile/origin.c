#include "tools/emprof/profile/origin.h"

#include "tools/emprof/base/text.h"

#include <em/file.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#define SECOND UINT64_C(1000000000)

char *process_name(const em_process *process)
{
    return process->program ? formatted("process %" PRIu32 " (%s)", process->id, process->program)
                            : formatted("process %" PRIu32, process->id);
}

char *process_ending(const em_process *process)
{
    if (process->ending == EM_ENDING_NEVER_STARTED)
        return formatted("never started its program");
    if (process->ending == EM_ENDING_UNKNOWN)
        return formatted(process->counted ? "had not ended" : "saved no counts");
    return process->exit_status ? formatted("exited with %" PRIu32, process->exit_status)
                                : formatted("ended");
}

char *process_story(const em_process *process)
{
    char date[64] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){(time_t)(process->started / SECOND)}, &parts))
        strftime(date, sizeof date, "%F %T UTC", &parts);
    char *name = process_name(process);
    char *ending = process_ending(process);
    const bool has_length =
        process->ending != EM_ENDING_NEVER_STARTED && process->counted > process->started;
    char *story =
        formatted("%s: %s%s%s %s%s%s", date, name, process->vm_name ? " on " : "",
                  process->vm_name ? process->vm_name : "", ending, has_length ? " after " : "",
                  has_length ? duration(process->counted - process->started).text : "");
    free(ending);
    free(name);
    return story;
}

static uint64_t changed_at(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0
               ? (uint64_t)file.st_mtim.tv_sec * SECOND + (uint64_t)file.st_mtim.tv_nsec
               : 0;
}

char *later_unfinished(const char *path)
{
    char *whole = realpath(path, NULL);
    char *beside = whole ? formatted("%s" EM_UNFINISHED, whole) : NULL;
    const uint64_t changed = beside ? changed_at(beside) : 0;
    free(whole);
    if (changed > 0 && changed >= changed_at(path))
        return beside;
    free(beside);
    return NULL;
}
