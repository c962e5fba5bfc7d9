/* For a VM whose compilers are its own: it compiles on its own threads, installs the code itself,
 * and may take a method up or down without being asked. The EM decides, and the host relays.
 *
 *   hot ──▶ the step's `ask` ──▶ the VM ──▶ em_method_report ──▶ the method's level
 *
 * A request ends when a report reaches its level, whether the VM did as asked or overtook it; when
 * a report declines it; or when the method goes cold. One that is still open after em.askTimeout is
 * lost. A request that is declined or lost counts as a failed compile, and is made again with
 * back-off, unless it was forced. Open requests count towards the length of the queue, but em_drain
 * does not wait for them. */
#ifndef EM_VM_H
#define EM_VM_H

#include <em/base.h>

EM_BEGIN_DECLS

typedef struct em_outcome {
    size_t size;
    /* The level whose code the method runs now. */
    uint32_t level;
    /* The processor time of the compile that has just made that code; 0 if there was none, or its
     * time is not known. */
    uint64_t cost;
    /* Why the VM will not do what it was last asked, or NULL. It is copied. */
    const char *declined;
} em_outcome;

/* Says where the VM has put a method, whoever caused it. The level may be any from that of the
 * method's first run up; a lower one than before is no fault, and calls no `revert`. Report one
 * method's changes in their order. A report may come before `ask` has returned, but only the status
 * of `ask` can decline that early. While the EM installs or reverts this method's code, the call
 * gives EM_ERROR_STATE and changes nothing.
 *
 * A VM's own counters race, and stop when it sees fit, so a snapshot marks the counts of a method
 * that has been reported as sampled. */
em_status em_method_report(em_manager *em, em_method method, const em_outcome *outcome,
                           em_error *error);

/* Says how much of a core the VM's compilers can have now without taking it from the program: from
 * 0 to 100 per cent. The cost-benefit policy prices compiles by the last such figure. Until there
 * is one, it goes by the compiles on the EM's own threads. */
em_status em_report_spare_core(em_manager *em, uint32_t percent, em_error *error);

/* For a VM that can be rid of replaced code only by a flush, which drops all its compiled code.
 * Says how much time such stale code has lost since the last call, and what a flush would cost now.
 * Returns true if the host should flush. */
bool em_report_stale_code(em_manager *em, uint64_t lost, uint64_t cost);

EM_END_DECLS

#endif
