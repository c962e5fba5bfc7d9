/* One method's earlier lives, which its host keeps between them as an em_history. */
#ifndef EM_POLICY_HISTORY_H
#define EM_POLICY_HISTORY_H

#include <stdbool.h>
#include <stdint.h>

enum {
    HISTORY_LIVES = 4,
    HISTORY_LEVELS = 8 /* later ones go by what all methods have shown */
};

struct level_history {
    float cost;   /* of its compile; 0 if that is not known */
    float saving; /* for each count, against the method's first code */
    /* For how many more lives each is believed. */
    uint8_t cost_lives;
    uint8_t saving_lives;
};

struct history {
    uint64_t lives[HISTORY_LIVES]; /* the counts of each, the latest first */
    struct level_history levels[HISTORY_LEVELS];
};

struct horizon {
    uint64_t counts;   /* that the method is expected to end with */
    uint32_t sureness; /* in per cent; 0 if there is no horizon */
};

/* These take NULL for a method with no history. */

/* Chooses between the host's horizon and the history's, for a method that has made `counts`. */
struct horizon emi_history_horizon(const struct history *history, struct horizon given,
                                   uint64_t counts);

/* What is known of a level: never NULL. */
const struct level_history *emi_history_level(const struct history *history, uint32_t level);

/* Whether a level is known and a later one is not. Only a trial shows which is the better. */
bool emi_history_wants_trial(const struct history *history, uint32_t known, uint32_t later);

void emi_history_add_cost(struct history *history, uint32_t level, double cost);

/* Then emi_history_add_saving, for each level that was timed in that life. */
void emi_history_add_life(struct history *history, uint64_t counts);
void emi_history_add_saving(struct history *history, uint32_t level, double saving);

#endif
