/* A snapshot's processes: a short list, by the date of their start. */
#include "port/error.h"
#include "reports/snapshot.h"

#include <string.h>

enum {
    MAX_PROCESSES = 1024
};

const em_process *em_snapshot_process(const em_snapshot *snapshot, size_t index)
{
    return snapshot && index < snapshot->process_count ? snapshot->processes[index] : NULL;
}

em_process *emi_snapshot_find_process(const em_snapshot *snapshot, const em_process *process)
{
    for (size_t i = 0; i < snapshot->process_count; i++) {
        em_process *known = snapshot->processes[i];
        if (known->id == process->id && known->started == process->started)
            return known;
    }
    return NULL;
}

/* The oldest that ended well, since the others say that something is missing; or else the oldest.
 */
static em_status drop_one(em_snapshot *snapshot, em_error *error)
{
    em_process **list = snapshot->processes;
    size_t place = 0;
    while (place < MAX_PROCESSES &&
           (list[place]->ending != EM_ENDING_ENDED || list[place]->exit_status != 0))
        place++;
    place %= MAX_PROCESSES;
    memmove(list + place, list + place + 1, (--snapshot->process_count - place) * sizeof(void *));
    return em_snapshot_add_stat(snapshot, PROCESSES_NOT_KEPT, 1, error);
}

em_status emi_snapshot_add_process(em_snapshot *snapshot, const em_process *process,
                                   em_error *error)
{
    em_process *known = emi_snapshot_find_process(snapshot, process);
    if (known && known->counted >= process->counted)
        return EM_OK;
    em_process *copy = emi_shape_copy(&snapshot->arena, &emi_process_shape, process, 1);
    if (!copy)
        return FAIL_MEMORY(error);
    if (known) {
        *known = *copy;
        return EM_OK;
    }
    if (snapshot->process_count == MAX_PROCESSES)
        TRY(drop_one(snapshot, error));
    em_process **list = emi_reserve(&snapshot->heap, snapshot->processes, sizeof(void *),
                                    &snapshot->process_capacity, snapshot->process_count + 1);
    if (!list)
        return FAIL_MEMORY(error);
    snapshot->processes = list;
    size_t place = snapshot->process_count++;
    for (; place > 0 && list[place - 1]->started > copy->started; place--)
        list[place] = list[place - 1];
    list[place] = copy;
    return EM_OK;
}

bool emi_snapshot_has_run(const em_snapshot *snapshot)
{
    bool has_started = snapshot->process_count == 0;
    for (size_t i = 0; i < snapshot->process_count; i++)
        has_started |= snapshot->processes[i]->ending != EM_ENDING_NEVER_STARTED;
    return has_started && snapshot->method_count > 0;
}
