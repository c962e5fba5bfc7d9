/* Whether two profiles are fit for a limit on growth. Their counts must be complete and of like
 * runs: work that moved into an uncounted method would pass for a saving. */
#include "tools/emprof/base/text.h"
#include "tools/emprof/diff/compare.h"
#include "tools/emprof/profile/origin.h"

#include <string.h>

#define REFUSAL "cannot limit growth: "

static void require_method_complete(const struct profile *profile, method_ref method,
                                    const struct options *options)
{
    if ((method->state == EM_STATE_SKIPPED || method->state == EM_STATE_FILTERED) &&
        method->counts == EM_COUNTS_NONE) {
        if (!options->allows_skipped && !method_is_empty(method))
            fail(REFUSAL "in %s, %s was %s. --allow-skipped leaves such methods out of both totals",
                 profile->path, method->name, method->why);
    } else if (method->counts != EM_COUNTS_COMPLETE) {
        fail(REFUSAL "in %s, the counts of %s are not complete (%s); record with -Xem:exact",
             profile->path, method->name, em_counts_name(method->counts));
    } else if (method->calls > 0 && method->block_count == 0) {
        fail(REFUSAL "in %s, %s has calls but no opcodes", profile->path, method->name);
    }
}

/* A scope note of `profile` that `other` lacks. A file with no notes may be from before them. */
static const char *other_scope(const struct profile *profile, const struct profile *other)
{
    const em_note *own = NULL;
    for (size_t i = 0;
         em_snapshot_note(other->snapshot, 0) && (own = em_snapshot_note(profile->snapshot, i));
         i++) {
        const em_note *same = NULL;
        size_t place = 0;
        while ((same = em_snapshot_note(other->snapshot, place++)) &&
               strcmp(same->text, own->text) != 0)
            continue;
        if (!same)
            return own->text;
    }
    return NULL;
}

static size_t count_ending_so(const struct profile *profile, const em_process *like)
{
    size_t count = 0;
    const em_process *process = NULL;
    for (size_t i = 0; (process = em_snapshot_process(profile->snapshot, i)); i++)
        count += process->exit_status == like->exit_status;
    return count;
}

/* A change that fails early has done less work. The reverse can only make growth seem larger. */
static void require_no_new_failure(const struct profile profiles[SIDES])
{
    const em_process *process = NULL;
    for (size_t i = 0; (process = em_snapshot_process(profiles[NEW].snapshot, i)); i++) {
        if (process->exit_status != 0 &&
            count_ending_so(&profiles[NEW], process) > count_ending_so(&profiles[OLD], process))
            fail(REFUSAL "in %s, %s %s, unlike in %s, and may have left work undone",
                 profiles[NEW].path, process_name(process), process_ending(process),
                 profiles[OLD].path);
    }
}

/* Versions and the names of temporary jars differ from run to run, so digits do not count. */
static bool is_same_program(const char *left, const char *right)
{
    static const char digits[] = "0123456789";
    for (; left && right; left++, right++) {
        left += strspn(left, digits);
        right += strspn(right, digits);
        if (*left != *right || !*left)
            return *left == *right;
    }
    return left == right;
}

/* A JVM that fails before the agent loads, as for a missing jar, leaves no trace of its own. */
static void require_no_missing_program(const struct profile profiles[SIDES])
{
    size_t count = 0;
    while (em_snapshot_process(profiles[NEW].snapshot, count))
        count++;
    if (count == 0 || !em_snapshot_process(profiles[OLD].snapshot, count))
        return;
    const em_process *old = NULL;
    for (size_t i = 0; (old = em_snapshot_process(profiles[OLD].snapshot, i)); i++) {
        size_t place = 0;
        while (place < count &&
               !is_same_program(old->program,
                                em_snapshot_process(profiles[NEW].snapshot, place)->program))
            place++;
        if (place == count)
            fail(REFUSAL "%s has fewer processes than %s, and none like its %s. If that is meant, "
                         "give --allow-skipped",
                 profiles[NEW].path, profiles[OLD].path, process_name(old));
    }
}

/* The name of a VM in `profile` that `other` does not have, if that names any. */
static const char *other_vm(const struct profile *profile, const struct profile *other)
{
    const em_process *own = NULL;
    for (size_t i = 0; (own = em_snapshot_process(profile->snapshot, i)); i++) {
        const em_process *same = NULL;
        size_t place = 0;
        while ((same = em_snapshot_process(other->snapshot, place++)) && own->vm_name &&
               !(same->vm_name && strcmp(same->vm_name, own->vm_name) == 0))
            continue;
        if (!same && place > 1)
            return own->vm_name;
    }
    return NULL;
}

void require_complete(const struct comparison *comparison, const struct options *options)
{
    const struct profile *profiles = comparison->profiles;
    for (const struct profile *profile = profiles; profile < profiles + SIDES; profile++) {
        if (profile_gap(profile))
            fail(REFUSAL "the counts of %s are not complete. %s", profile->path,
                 profile_gap(profile));
        if (profile->opcodes == 0)
            fail(REFUSAL "%s has calls but no opcodes", profile->path);
        for (size_t i = 0; i < profile->method_count; i++)
            require_method_complete(profile, profile->methods[i], options);
    }
    for (size_t side = 0; side < SIDES; side++) {
        const char *scope = other_scope(&profiles[side], &profiles[!side]);
        if (scope)
            fail(REFUSAL "the profiles were not recorded alike. Only %s says: %s",
                 profiles[side].path, scope);
        const char *vm = other_vm(&profiles[side], &profiles[!side]);
        if (vm && profile_counts_jdk(&profiles[side]))
            fail(REFUSAL "the JDK's own code is counted, and only %s ran on %s",
                 profiles[side].path, vm);
    }
    require_no_new_failure(profiles);
    if (!options->allows_skipped)
        require_no_missing_program(profiles);
}
