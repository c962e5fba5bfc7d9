/* Calls from the host to the EM: its life, loaders and methods. */
#ifndef EM_MANAGER_H
#define EM_MANAGER_H

#include <em/base.h>
#include <em/host.h>

EM_BEGIN_DECLS

/* Makes an EM, with no threads yet. It copies `host`, and owns `config` from now on, even if the
 * call fails. */
em_status em_create(const em_host *host, em_config *config, em_manager **em, em_error *error);

/* Starts the timeout thread and the compiler threads. A host that wants none leaves this out, and
 * calls em_tick and em_drain. */
em_status em_start(em_manager *em, em_error *error);

/* Ends the EM's threads, once the compiles under way have ended, and keeps all else, queued work
 * too. The process may then fork, and parent and child may each call em_start again. From a
 * callback, or while another thread pauses, it gives EM_ERROR_STATE. The first pause also saves
 * em.profile.out, as an interval would. */
em_status em_pause(em_manager *em, em_error *error);

/* Ends all promotion: drops queued work, flags running compiles so that they are not installed,
 * waits up to `timeout` for the EM's threads, and writes the profile file and the reports that the
 * configuration asks for. EM_ERROR_TIMEOUT names what still runs; the call may be repeated.
 * Counters, first runs, unloading and snapshots go on working. */
em_status em_stop(em_manager *em, uint64_t timeout, em_error *error);

/* Writes em.profile.out now, on this thread. It does nothing if there is none, or once em_stop has
 * written it for the last time. */
em_status em_save(em_manager *em, em_error *error);

/* Stops the EM, waiting for its threads; unloads and releases every loader; and frees everything.
 * No other call to the EM may be under way. From a step's callback, `collect`, `revert` or
 * `release_loader`, it gives EM_ERROR_STATE and does nothing. Any other status means that the EM is
 * gone. NULL is allowed. */
em_status em_destroy(em_manager *em, em_error *error);

/* Does what is due by the host's clock: scans, queues hot methods, and opens or closes counting
 * windows. It compiles nothing. `next`, if not NULL, gets the time at which more is due. */
em_status em_tick(em_manager *em, uint64_t *next, em_error *error);

/* Returns once no work is queued or running. With no threads started, the caller does the work.
 * `timeout` is by the system's clock. From queued work or `revert`, it gives EM_ERROR_STATE. */
em_status em_drain(em_manager *em, uint64_t timeout, em_error *error);

/* The configuration, for its properties. */
const em_config *em_get_config(const em_manager *em);

/* Reads one of the figures of `emprof stats`, such as "profiles_live". */
em_status em_stat(em_manager *em, const char *name, uint64_t *value, em_error *error);

/* Adds a loader. `name` is for events; it is copied, and may be NULL. */
em_status em_loader_add(em_manager *em, em_loader loader, const char *name, em_error *error);

/* Purges a loader, none of whose code can run any more. It never waits for a compile, and its cost
 * follows the loader's size. When it returns, no look-up finds the loader's methods, profiles,
 * values or code; its queued work is dropped; and a compile in progress will be discarded.
 *
 * The host's `release_loader` follows within the call, unless a compile, install or scan still
 * uses the loader, or a snapshot is being taken: then it comes as that ends. Until then the host
 * keeps the loader's handles and names valid. A second unload gives EM_ERROR_NOT_FOUND and does no
 * harm. `collect` is not called: a host that counts in its own memory adds this loader's counts
 * first. */
em_status em_loader_unload(em_manager *em, em_loader loader, em_error *error);

/* A method is about to run for the first time. The first chain that accepts it compiles it, on this
 * thread, with its first step; if that fails, the later steps and then the later chains are tried.
 * If none succeeds, the method stays known, with the reason. The status is then
 * EM_ERROR_UNSUPPORTED if every filter or step refused it, and else EM_ERROR_MEMORY or
 * EM_ERROR_COMPILE: it may be started again. Any other second start gives EM_ERROR_EXISTS at once,
 * even while the first still compiles: see em_method_await. */
em_status em_method_start(em_manager *em, em_loader loader, em_method method, em_error *error);

/* Waits up to `timeout` for another thread's em_method_start of this method. EM_OK means that its
 * first code is installed; EM_ERROR_UNSUPPORTED and EM_ERROR_COMPILE mean what they do there.
 * Where a callback would have to wait, it gets EM_ERROR_STATE. */
em_status em_method_await(em_manager *em, em_method method, uint64_t timeout, em_error *error);

/* Purges one method, as em_loader_unload would. The handle may then be freed, or started again, to
 * be profiled with new keys. Remove its code ranges first. Its old counters stay valid, and keep
 * their memory, until its loader's release.
 *
 * It waits up to `timeout` for a compile or other callback about the method, and for snapshots.
 * Where a callback would have to wait, it gets EM_ERROR_STATE. A failure changes nothing. */
em_status em_method_remove(em_manager *em, em_method method, uint64_t timeout, em_error *error);

/* Queues a method for a later step of its chain, whatever its counts; NULL means the last step.
 * A compile that fails is tried again; one that loses a loader that it depends on is not. */
em_status em_method_force(em_manager *em, em_method method, const char *step, em_error *error);

/* The code that is installed for this method at `level` is wrong, or was deoptimised. If there is
 * none, nothing happens. Otherwise the host's `revert` is called, a compile in progress is
 * discarded, and the method profiles again, with thresholds that double each time, up to
 * em.maxInvalidations. `revert` comes within the call, unless an install or revert of this method
 * is under way: then it comes right after that. Frames may outlive their code, so call it once for
 * each piece of code. `reason` is copied. */
em_status em_method_invalidate(em_manager *em, em_method method, uint32_t level, const char *reason,
                               em_error *error);

/* The same, for the code of the job that had this `code_id`. If that code is no longer installed,
 * nothing happens, even if its level has newer code. So any frame may call it, however late. */
em_status em_method_invalidate_code(em_manager *em, em_method method, uint64_t code_id,
                                    const char *reason, em_error *error);

/* That code made a guess which has just proved wrong, and slower code has had to finish the call.
 * Once that has happened too often, the EM does as em_method_invalidate_code would. */
em_status em_method_guess_failed(em_manager *em, em_method method, uint64_t code_id,
                                 const char *reason, em_error *error);

typedef struct em_explanation {
    size_t size;
    em_state state;
    uint32_t level;   /* of the step whose code it runs */
    const char *step; /* that step's name, or NULL if there is none */
    /* "cold: 412 of 10,000 entries, below the threshold" */
    char text[EM_MESSAGE_SIZE];
} em_explanation;

/* Says where a method stands, and why. */
em_status em_method_explain(em_manager *em, em_method method, em_explanation *explanation,
                            em_error *error);

EM_END_DECLS

#endif
