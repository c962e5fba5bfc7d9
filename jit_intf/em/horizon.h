/* What a host can tell the cost-benefit policy of the future: how much more a method will run, how
 * it ran when it was last loaded, and how long a compile may take. The threshold policy takes no
 * notice. See docs/policy.md. */
#ifndef EM_HORIZON_H
#define EM_HORIZON_H

#include <em/base.h>

EM_BEGIN_DECLS

/* Gives a method a horizon, in place of any earlier one: from now on it is expected to make `more`
 * entries and loop turns. The policy then compiles early what will pay, and leaves what is about to
 * end. `sureness` is from 0, for no horizon, to 100. It bounds the harm of a wrong one: with 75, a
 * compile comes at most four times as early or late as it would have, and with 99 or 100, a hundred
 * times. */
em_status em_method_expect(em_manager *em, em_method method, uint64_t more, uint32_t sureness,
                           em_error *error);

/* What the EM has learned of one method's earlier lives: how long they were, and what its compiles
 * cost and saved. All zero is a history of none. It holds no address, so a host may copy it to any
 * process that has the same libem and configuration. It is not for files. */
typedef struct em_history {
    uint64_t opaque[16];
} em_history;

/* Gives a method that has been started its history, which is copied. Call it once, and for a method
 * that has none yet too. */
em_status em_method_recall(em_manager *em, em_method method, const em_history *history,
                           em_error *error);

/* Gives that history back, with this life added. Call it as the method's life ends, with all the
 * entries and loop turns that it made, also in code that fills no profile. Without
 * em_method_recall, or under the threshold policy, the history is all zero. */
em_status em_method_remember(em_manager *em, em_method method, uint64_t counts, em_history *history,
                             em_error *error);

/* Until the next call, the policy chooses no compile that might not end within this time. It is
 * EM_FOREVER at first. */
void em_limit_compiles(em_manager *em, uint64_t time_left);

EM_END_DECLS

#endif
