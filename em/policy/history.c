#include "em/policy/history.h"

#include "port/number.h"

#include <string.h>

enum {
    SURENESS_OF_ONE = 90,
    SURENESS_OF_MORE = 99,
    /* A step that seemed not to pay is not taken again, so only forgetting can correct that.
     */
    LIVES_BELIEVED = 16
};

/* To expect too little only delays a compile, so the shortest life counts. It does until it is
 * outrun by half, or a life that is a little longer would be compiled as it ends. Of that and the
 * host's horizon, the surer counts, or else the nearer. */
struct horizon emi_history_horizon(const struct history *history, struct horizon given,
                                   uint64_t counts)
{
    struct horizon own = {UINT64_MAX, 0};
    for (uint32_t i = 0; history && i < HISTORY_LIVES; i++) {
        if (history->lives[i] > counts - counts / 3)
            own = (struct horizon){smaller(own.counts, history->lives[i]),
                                   own.sureness ? SURENESS_OF_MORE : SURENESS_OF_ONE};
    }
    if (own.sureness == 0 || own.sureness < given.sureness)
        return given;
    return own.sureness > given.sureness || own.counts < given.counts ? own : given;
}

const struct level_history *emi_history_level(const struct history *history, uint32_t level)
{
    static const struct level_history unknown;
    return history && level < HISTORY_LEVELS ? &history->levels[level] : &unknown;
}

bool emi_history_wants_trial(const struct history *history, uint32_t known, uint32_t later)
{
    const struct level_history *other = emi_history_level(history, later);
    return emi_history_level(history, known)->saving_lives && later < HISTORY_LEVELS &&
           !other->saving_lives && !other->cost_lives;
}

static float blend(float old, bool is_known, double measured)
{
    return (float)(is_known ? ((double)old + measured) / 2 : measured);
}

/* Chance makes a compile slower, and never faster. */
void emi_history_add_cost(struct history *history, uint32_t level, double cost)
{
    if (!history || level >= HISTORY_LEVELS || cost <= 0)
        return;
    struct level_history *known = &history->levels[level];
    known->cost = blend(known->cost, known->cost > 0 && cost > (double)known->cost, cost);
    known->cost_lives = LIVES_BELIEVED + 1; /* with the present one */
}

void emi_history_add_life(struct history *history, uint64_t counts)
{
    memmove(&history->lives[1], history->lives, sizeof history->lives - sizeof counts);
    history->lives[0] = counts;
    for (struct level_history *at = history->levels; at < history->levels + HISTORY_LEVELS; at++) {
        if (at->saving_lives > 0)
            at->saving_lives--;
        if (at->cost_lives > 0 && --at->cost_lives == 0)
            at->cost = 0;
    }
}

void emi_history_add_saving(struct history *history, uint32_t level, double saving)
{
    if (level >= HISTORY_LEVELS)
        return;
    struct level_history *known = &history->levels[level];
    known->saving = blend(known->saving, known->saving_lives > 0, saving);
    known->saving_lives = LIVES_BELIEVED;
}
