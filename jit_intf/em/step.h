/* Compiler steps: what a compiler gives the EM, and what it may ask while it compiles.
 *
 *   compile ──ok──▶ still wanted? ──yes──▶ install
 *                                 └─no───▶ discard
 *
 * A VM that compiles on threads of its own has `ask` in place of those three: see <em/vm.h>.
 */
#ifndef EM_STEP_H
#define EM_STEP_H

#include <em/base.h>
#include <em/value.h>

EM_BEGIN_DECLS

typedef enum em_job_reason {
    EM_JOB_FIRST_RUN, /* on the thread that called em_method_start */
    EM_JOB_HOT,
    EM_JOB_OSR, /* this step's code is installed, but a frame still loops in older code */
    EM_JOB_FORCED,
    EM_JOB_PRELOADED /* it was hot in the saved profile */
} em_job_reason;

/* One compile. It is valid, on the compiling thread, until `install`, `discard` or `ask` returns or
 * `compile` fails. The method's loader is not released before that. */
typedef struct em_job {
    em_manager *em;
    em_loader loader;
    em_method method;
    const char *step; /* its name in the configuration */
    uint32_t level;   /* its place in the method's chain */
    em_job_reason reason;
    /* A loop is hot: give its running frames a way into the new code. */
    bool osr;
    /* With `osr`, the loop's backedge; EM_NO_KEY if the profile cannot tell. */
    uint32_t backedge;
    /* How often the method has been invalidated. A compiler may speculate less as it grows. */
    uint32_t invalidations;
    /* Names the code that this job makes, for em_method_invalidate_code. */
    uint64_t code_id;
} em_job;

typedef struct em_step {
    size_t size;
    void *context; /* the first argument of each callback */

    /* Required, unless there is `ask`. Compiles the method, and may leave in `code` whatever
     * `install` needs. EM_ERROR_UNSUPPORTED sends the method on to the next step; any other failure
     * is tried again, with back-off. For EM_JOB_PRELOADED, EM_ERROR_STATE means "too early": the
     * method goes to the step below, and is offered again once it has run a sixteenth of what would
     * usually make it hot. Put the cause in error->message, which is never NULL. */
    em_status (*compile)(void *context, em_job *job, void **code, em_error *error);

    /* Makes the code the one that runs. */
    void (*install)(void *context, const em_job *job, void *code);

    /* Frees code that is no longer wanted, because of an unload, an invalidation or em_stop. */
    void (*discard)(void *context, const em_job *job, void *code);

    /* A profile that this step fills has become hot. It comes once for each profile, before the
     * next step compiles, and on the thread that found it: keep it short. */
    void (*profile_hot)(void *context, em_method method, em_profile *profile);

    /* Called by em_destroy, after the last loader's release. */
    void (*close)(void *context);

    /* The step takes EM_JOB_OSR jobs. */
    bool osr;

    /* In place of `compile`: asks the VM to compile the method, and returns without waiting.
     * em_method_report tells the EM what came of it. A failure declines the request, and means
     * what it does in `compile`. Such a step cannot take a method's first run. */
    em_status (*ask)(void *context, em_job *job, em_error *error);
} em_step;

/* Registers a compiler for the steps whose `<jit>.file` is `name`. Both arguments are copied. Call
 * it before em_start. */
em_status em_step_register(em_manager *em, const char *name, const em_step *step, em_error *error);

/* A plug-in defines this function; libem does not.
 * A step that nobody registered is a plug-in. At the step's first job, the EM loads the library and
 * calls this function in it, with the step's name and the host's context, to fill `step`, which is
 * zeroed and has its size set. The library stays loaded until em_destroy. */
em_status em_plugin_open(em_manager *em, void *host_context, const char *name, em_step *step,
                         em_error *error);

/* The collector of this kind that the job's step fills (its genProfile), or NULL. */
em_collector *em_job_collector(const em_job *job, em_collector_kind kind);

/* True once the result would be discarded. A long compile can ask, and stop early. */
bool em_job_cancelled(const em_job *job);

/* Reads the counts of the job's method, or of one that it may inline, from the edge collectors that
 * the step uses (its useProfile), and adds them up with those of the saved profile. counts[i] is
 * for keys[i], and 0 if that has no counter. Gives EM_ERROR_NOT_FOUND if there is no profile, and
 * EM_ERROR_STALE if there is only one with another checksum. */
em_status em_job_counts(em_job *job, em_method method, uint32_t checksum, const uint32_t *keys,
                        uint32_t key_count, uint64_t *counts, uint64_t *entries, em_error *error);

/* Likewise for one site of the first value collector that it uses. The values' loaders are not
 * released before the job ends, so the compiler may look into the values. Code that refers to one
 * needs em_job_depend. */
em_status em_job_values(em_job *job, em_method method, uint32_t key, em_values *values,
                        em_error *error);

/* Says that the code will refer to another loader, for example by inlining from it. That loader is
 * not released before the job ends. When it unloads, the compile is discarded, or the installed
 * code reverted, before its release. EM_ERROR_NOT_FOUND means that it has gone: do not use it.
 * A first run has no code to go back to, and gets EM_ERROR_STATE. */
em_status em_job_depend(em_job *job, em_loader loader, em_error *error);

/* Ends the phase under way and, unless `name` is NULL, starts another. The EM times the phases, and
 * adds up those of one name. A job keeps 16 names, of 31 bytes each. */
void em_job_phase(em_job *job, const char *name);

/* What an inliner can note. A call that is inlined goes through CALL, CANDIDATE, one of ALWAYS,
 * FORCED and DISCRETIONARY, then IMPORT and SUCCESS. UNPROFITABLE ends a DISCRETIONARY attempt. */
typedef enum em_inline_event {
    EM_INLINE_CALL,
    EM_INLINE_CANDIDATE,
    EM_INLINE_ALWAYS,
    EM_INLINE_FORCED,
    EM_INLINE_DISCRETIONARY,
    EM_INLINE_UNPROFITABLE,
    EM_INLINE_IMPORT,
    EM_INLINE_SUCCESS
} em_inline_event;

#define EM_INLINE_EVENTS 8

void em_job_inline(em_job *job, em_inline_event event);

/* Names a callee, for reports: one that is inlined if `refusal` is NULL, or else one that is not,
 * with the reason in words. `line` is that of the call, or 0. `depth` is 0 for a call in the job's
 * own method; the calls within an inlined callee come right after it, with a depth of one more.
 * The host's `describe_method` gives the name, even of a method that was never started. A job keeps
 * the first 512. For one that is inlined, it calls em_method_inlined. */
void em_job_inline_callee(em_job *job, em_method callee, uint32_t depth, uint32_t line,
                          const char *refusal);

/* Some calls of this method now run in other code, and are not counted. Its counts are marked as
 * stopped. A method that has not been started is ignored. */
void em_method_inlined(em_manager *em, em_method method);

EM_END_DECLS

#endif
