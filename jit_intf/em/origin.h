/* Where a profile came from: the processes that counted, and how their programs ended. It holds
 * nothing of their environment, and of their arguments only the host's `program`. */
#ifndef EM_ORIGIN_H
#define EM_ORIGIN_H

#include <em/base.h>

EM_BEGIN_DECLS

typedef enum em_ending {
    EM_ENDING_UNKNOWN, /* it was still running, or was killed */
    EM_ENDING_ENDED,
    EM_ENDING_NEVER_STARTED /* the VM ended without running its program */
} em_ending;

/* One EM in one process. Dates are in nanoseconds since 1970. It may gain members. */
typedef struct em_process {
    const char *program; /* these two are as in em_host, or NULL */
    const char *vm_name;
    uint64_t started; /* em_create's date; with `id`, it tells the process from every other */
    uint64_t counted; /* the date of its counts, or 0 if it has given none */
    uint32_t id;
    em_ending ending;
    uint32_t exit_status; /* as given to em_report_exit; or 0 */
} em_process;

/* From index 0, the oldest first, and NULL after the last. A snapshot keeps 1,024, and counts the
 * rest in the figure `processes_not_kept`. A file of an earlier release has none. */
const em_process *em_snapshot_process(const em_snapshot *snapshot, size_t index);

/* Says how the program ends. A profile of one that never started replaces no other, so say that
 * before em_stop. A status that is known only later may follow, and em.profile.out is corrected. */
em_status em_report_exit(em_manager *em, bool has_started, uint32_t exit_status, em_error *error);

EM_END_DECLS

#endif
