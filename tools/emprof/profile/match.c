#include "tools/emprof/profile/match.h"

#include "tools/emprof/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_AMBIGUOUS = 10,
    MOST_NEAREST = 5,
    LONGEST_COMPARED = 120 /* bytes of a query that count towards its distance */
};

/* From the closest. */
enum fit {
    FIT_WHOLE,    /* the name, with or without its descriptor */
    FIT_TAIL,     /* that, without its package or class */
    FIT_ANYWHERE, /* any other part */
    FIT_NONE
};

/* A score of one method's name, where less is better. */
typedef size_t scorer(const char *name, const char *query);

struct candidate {
    const char *name;
    size_t score;
    size_t rank;
};

static char *normalise(const char *name)
{
    char *text = printable(name);
    for (char *slash = text; (slash = strchr(slash, '/'));)
        *slash = '.';
    return text;
}

static size_t fit_of(const char *name, const char *query)
{
    const char *descriptor = strrchr(name, '(');
    enum fit best = FIT_NONE;
    for (const char *at = name; best > FIT_TAIL && (at = strstr(at, query)); at++) {
        const char *end = at + strlen(query);
        const bool ends_well = !descriptor ? !*end : at < descriptor && end >= descriptor;
        if (ends_well && at == name)
            best = FIT_WHOLE;
        else
            best = ends_well && at[-1] == '.' ? FIT_TAIL : FIT_ANYWHERE;
    }
    return best;
}

static size_t least(size_t left, size_t right)
{
    return left < right ? left : right;
}

/* The fewest edits that make the query a part of the name, whatever the case. */
static size_t distance_of(const char *name, const char *query)
{
    const size_t length = strnlen(query, LONGEST_COMPARED);
    int letters[LONGEST_COMPARED];
    size_t edits[LONGEST_COMPARED + 1] = {0};
    for (size_t i = 0; i < length; i++) {
        letters[i] = tolower((unsigned char)query[i]);
        edits[i + 1] = i + 1;
    }
    size_t best = length;
    for (; *name; name++) {
        const int letter = tolower((unsigned char)*name);
        size_t diagonal = 0;
        for (size_t i = 0; i < length; i++) {
            const size_t replaced = diagonal + (letters[i] != letter);
            diagonal = edits[i + 1];
            edits[i + 1] = least(replaced, least(edits[i], diagonal) + 1);
        }
        best = least(best, edits[length]);
    }
    return best;
}

static int compare_candidates(const void *left_place, const void *right_place)
{
    const struct candidate *left = left_place;
    const struct candidate *right = right_place;
    return left->score != right->score ? COMPARE(left->score, right->score)
                                       : COMPARE(left->rank, right->rank);
}

/* Each distinct name, the best first and then the hottest; a NULL name ends the array. */
static struct candidate *rank_names(const struct profile *profile, scorer *score, const char *query)
{
    struct candidate *candidates = allocate(profile->method_count + 1, sizeof *candidates);
    char *wanted = normalise(query);
    size_t count = 0;
    for (size_t i = 0; i < profile->method_count; i++) {
        method_ref method = profile->methods[i];
        if (em_snapshot_find(profile->snapshot, method->name, 0) != method)
            continue;
        char *name = normalise(method->name);
        candidates[count++] = (struct candidate){method->name, score(name, wanted), i};
        free(name);
    }
    free(wanted);
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    return candidates;
}

static _Noreturn void list_and_exit(struct candidate *candidates, size_t count)
{
    for (size_t i = 0; i < count && candidates[i].name; i++) {
        fputs("  ", stderr);
        put_printable(candidates[i].name, stderr);
        fputc('\n', stderr);
    }
    free(candidates);
    exit(EXIT_BAD_INPUT);
}

const char *match_method(const struct profile *profile, const char *query)
{
    if (!*query)
        fail_usage("the method's name is empty");
    method_ref exact = em_snapshot_find(profile->snapshot, query, 0);
    if (exact)
        return exact->name;
    if (profile->method_count == 0)
        fail("%s has no methods", profile->path);

    struct candidate *candidates = rank_names(profile, fit_of, query);
    const struct candidate best = candidates[0];
    size_t ties = 1;
    while (candidates[ties].name && candidates[ties].score == best.score)
        ties++;
    if (best.score != FIT_NONE && ties > 1) {
        note("'%s' is ambiguous: it fits %s methods%s", query, grouped(ties).text,
             ties > MOST_AMBIGUOUS ? ", of which the hottest are:" : ":");
        list_and_exit(candidates, least(ties, MOST_AMBIGUOUS));
    }
    free(candidates);
    if (best.score == FIT_NONE) {
        note("no method in %s matches '%s'; the nearest are:", profile->path, query);
        list_and_exit(rank_names(profile, distance_of, query), MOST_NEAREST);
    }
    return best.name;
}
