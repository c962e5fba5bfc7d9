/* How the work moved between two profiles, by each method's share of it, so that runs of different
 * lengths compare. */
#include "tools/emprof/base/terminal.h"
#include "tools/emprof/base/text.h"
#include "tools/emprof/diff/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum change {
    HOTTER,
    COLDER,
    APPEARED,
    GONE,
    SAME
};

static enum change kind_of(const struct pair *pair)
{
    /* A method that had no counters may well have run. */
    if (pair->counts == EM_COUNTS_NONE)
        return SAME;
    if (!pair->work[OPCODES][OLD] != !pair->work[OPCODES][NEW])
        return pair->work[OPCODES][NEW] ? APPEARED : GONE;
    if (fabs(pair->share[NEW] - pair->share[OLD]) < NOISE)
        return SAME;
    return pair->share[NEW] > pair->share[OLD] ? HOTTER : COLDER;
}

static int compare_moves(const void *left_place, const void *right_place)
{
    const struct pair *left = left_place;
    const struct pair *right = right_place;
    const int order = COMPARE(fabs(right->share[NEW] - right->share[OLD]),
                              fabs(left->share[NEW] - left->share[OLD]));
    return order ? order : strcmp(left->name, right->name);
}

static void print_pair(const struct pair *pair, int count_width)
{
    const double move = pair->share[NEW] - pair->share[OLD];
    const enum side side = kind_of(pair) == GONE ? OLD : NEW;
    printf("%s%+7.2f%s", colour(move > 0 ? RED : BLUE), move, colour(PLAIN));
    const int used = printf(" %6.2f%% %*s %-8s %c ", pair->share[NEW], count_width,
                            estimated(pair->work[OPCODES][side], pair->charged[side] > 0).text,
                            em_counts_name(pair->counts), pair->is_rewritten ? '*' : ' ');
    print_name_line(pair->name, (size_t)used + strlen("+100.00"));
}

/* Returns whether a row had the mark of changed code. */
static bool print_section(const struct comparison *comparison, enum change change, size_t limit)
{
    static const char *const titles[] = {"Hotter", "Colder", "Appeared", "Gone"};
    const uint64_t *totals = comparison->totals[OPCODES];
    const int digits = (int)strlen(grouped(totals[totals[NEW] > totals[OLD]]).text) +
                       profile_has_scope(&comparison->profiles[NEW]);
    const int count_width = digits > 7 ? digits : 7;
    bool has_mark = false;
    size_t count = 0;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const struct pair *pair = &comparison->pairs[i];
        if (kind_of(pair) != change || count++ >= limit)
            continue;
        if (count == 1)
            printf("\n%s%s%s\n%7s %7s %*s counts     method\n", colour(BOLD), titles[change],
                   colour(PLAIN), "change", "share", count_width, work_unit(comparison, OPCODES));
        print_pair(pair, count_width);
        has_mark |= pair->is_rewritten;
    }
    if (count > limit)
        printf("%7s %s more\n", "...", grouped(count - limit).text);
    return has_mark;
}

void print_shares(struct comparison *comparison, size_t limit)
{
    qsort(comparison->pairs, comparison->pair_count, sizeof(struct pair), compare_moves);
    bool has_mark = false;
    for (enum change change = HOTTER; change < SAME; change++)
        has_mark |= print_section(comparison, change, limit);
    if (has_mark)
        puts("\n* The method's code has changed.");
}
