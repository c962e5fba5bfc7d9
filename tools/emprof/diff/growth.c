/* How much more or less work each method did, as text, Markdown or JSON. */
#include "tools/emprof/diff/compare.h"
#include "tools/emprof/terminal.h"
#include "tools/emprof/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum direction {
    GREW,
    SHRANK,
    DIRECTIONS
};

static const char *const titles[DIRECTIONS] = {"Grew", "Shrank"};

/* The methods that went one way, the furthest first. */
struct section {
    const struct pair **pairs;
    size_t shown;
    size_t hidden;
};

/* A method that is past its limit is shown however far down it stands. */
static struct section section_of(const struct comparison *comparison, enum direction direction,
                                 size_t limit)
{
    const size_t count = comparison->pair_count;
    struct section section = {allocate(count, sizeof(void *))};
    size_t past = 0;
    for (size_t i = 0; i < count; i++) {
        const struct pair *pair = &comparison->pairs[direction == GREW ? i : count - 1 - i];
        if (pair->counts == EM_COUNTS_NONE ||
            COMPARE(pair->work[NEW], pair->work[OLD]) != (direction == GREW ? 1 : -1))
            continue;
        past += pair->is_past_limit;
        if (section.shown < limit || (pair->is_past_limit && past <= limit))
            section.pairs[section.shown++] = pair;
        else
            section.hidden++;
    }
    return section;
}

static struct figure change_text(const uint64_t work[SIDES])
{
    const bool grew = work[NEW] >= work[OLD];
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%c%s", grew ? '+' : '-',
             grouped(grew ? work[NEW] - work[OLD] : work[OLD] - work[NEW]).text);
    return figure;
}

static struct figure growth_text(const uint64_t work[SIDES])
{
    struct figure figure = {"new"};
    const double growth = growth_of(work);
    if (work[OLD])
        snprintf(figure.text, sizeof figure.text, "%+.*f%%", growth < 1000 ? 2 : 0, growth);
    return figure;
}

static void print_section(const struct section *section, enum direction direction, int width)
{
    printf("\n%s%s%s\n%*s %10s %*s %*s    method\n", colour(BOLD), titles[direction], colour(PLAIN),
           width + 1, "change", "growth", width, "old", width, "new");
    for (size_t i = 0; i < section->shown; i++) {
        const struct pair *pair = section->pairs[i];
        printf("%s%*s%s", colour(direction == GREW ? RED : BLUE), width + 1,
               change_text(pair->work).text, colour(PLAIN));
        const int used = printf(" %10s %*s %*s %c%c ", growth_text(pair->work).text, width,
                                grouped(pair->work[OLD]).text, width, grouped(pair->work[NEW]).text,
                                pair->is_past_limit ? '!' : ' ', pair->is_rewritten ? '*' : ' ');
        print_name_line(pair->name, (size_t)used + (size_t)width + 1);
    }
    if (section->hidden)
        printf("%*s %s more\n", width + 1, "...", grouped(section->hidden).text);
}

void print_growth(const struct comparison *comparison, size_t limit)
{
    const uint64_t *totals = comparison->totals;
    printf("Change   %s%s %s (%s)%s\n", colour(BOLD), change_text(totals).text,
           work_unit(comparison), growth_text(totals).text, colour(PLAIN));
    bool has_rewritten = false;
    bool has_past = false;
    for (enum direction direction = GREW; direction < DIRECTIONS; direction++) {
        const struct section section = section_of(comparison, direction, limit);
        if (section.shown)
            print_section(&section, direction,
                          column_width(totals[totals[NEW] > totals[OLD]], "change"));
        for (size_t i = 0; i < section.shown; i++) {
            has_rewritten |= section.pairs[i]->is_rewritten;
            has_past |= section.pairs[i]->is_past_limit;
        }
        free((void *)section.pairs);
    }
    printf("%s%s%s", has_past || has_rewritten ? "\n" : "",
           has_past ? "! The method is past its limit.\n" : "",
           has_rewritten ? "* The method's code has changed.\n" : "");
}

/* So that a name stays text, and makes no link, formula or mention. */
static void put_markdown(const char *text)
{
    char *shown = printable(text);
    for (const char *at = shown; *at; at++)
        printf("%s%c", strchr("\\`*_[]<>|&~$#!@:", *at) ? "\\" : "", *at);
    free(shown);
}

static void put_markdown_line(const char *start, const char *text)
{
    fputs(start, stdout);
    put_markdown(text);
    putchar('\n');
}

static void print_markdown_table(const struct section *section, enum direction direction)
{
    printf("\n| %s | Change | Growth | Old | New | |\n|---|--:|--:|--:|--:|---|\n",
           titles[direction]);
    for (size_t i = 0; i < section->shown; i++) {
        const struct pair *pair = section->pairs[i];
        fputs("| ", stdout);
        put_markdown(pair->name);
        printf(" | %s | %s | %s | %s | %s%s%s |\n", change_text(pair->work).text,
               growth_text(pair->work).text, grouped(pair->work[OLD]).text,
               grouped(pair->work[NEW]).text, pair->is_past_limit ? "**past the limit**" : "",
               pair->is_past_limit && pair->is_rewritten ? ", " : "",
               pair->is_rewritten ? "code changed" : "");
    }
    if (section->hidden)
        printf("| and %s more | | | | | |\n", grouped(section->hidden).text);
}

static bool has_limit(const struct options *options)
{
    return has_growth_limit(options) || options->min_overlap > 0;
}

void print_growth_markdown(const struct comparison *comparison, const struct options *options)
{
    printf("### %s%s %s (%s)\n\n",
           !has_limit(options)        ? ""
           : comparison->breach_count ? "Failed: "
                                      : "Passed: ",
           change_text(comparison->totals).text, work_unit(comparison),
           growth_text(comparison->totals).text);
    for (size_t i = 0; i < comparison->breach_count; i++)
        put_markdown_line("- **Failed:** ", comparison->breaches[i]);
    for (enum side side = OLD; side < SIDES; side++) {
        char *story = side_story(comparison, side);
        put_markdown_line(side == OLD ? "- **Old:** " : "- **New:** ", story);
        free(story);
        const em_note *each = NULL;
        for (size_t i = 0; (each = em_snapshot_note(comparison->profiles[side].snapshot, i)); i++)
            put_markdown_line("  - ", each->text);
    }
    printf("- **Overlap:** %.2f%%\n", shown_overlap(comparison));
    for (enum direction direction = GREW; direction < DIRECTIONS; direction++) {
        const struct section section = section_of(comparison, direction, options->limit);
        if (section.shown)
            print_markdown_table(&section, direction);
        free((void *)section.pairs);
    }
}

static void set_change(json_t *object, const uint64_t work[SIDES])
{
    const bool grew = work[NEW] >= work[OLD];
    const uint64_t size = grew ? work[NEW] - work[OLD] : work[OLD] - work[NEW];
    const json_int_t change = size < INT64_MAX ? (json_int_t)size : INT64_MAX;
    set_member(object, "change", json_integer(grew ? change : -change));
    set_member(object, "growth",
               work[OLD] ? json_real(round(growth_of(work) * 1e4) / 1e4) : json_null());
}

static json_t *side_as_json(const struct comparison *comparison, enum side side)
{
    const struct profile *profile = &comparison->profiles[side];
    bool is_complete = !profile_gap(profile);
    for (size_t i = 0; i < profile->method_count; i++)
        is_complete &= profile->methods[i]->counts == EM_COUNTS_COMPLETE;
    return json_pack("{so so sb so}", "file", json_name(profile->path), "total",
                     json_count(comparison->totals[side]), "complete", is_complete, "notes",
                     profile_notes(profile));
}

static json_t *pair_as_json(const struct pair *pair)
{
    json_t *row = json_pack("{so so so}", "method", json_name(pair->name), "old",
                            json_count(pair->work[OLD]), "new", json_count(pair->work[NEW]));
    set_change(row, pair->work);
    set_member(row, "counts", json_string(em_counts_name(pair->counts)));
    set_member(row, "code_changed", json_boolean(pair->is_rewritten));
    set_member(row, "past_limit", json_boolean(pair->is_past_limit));
    return row;
}

void print_growth_json(const struct comparison *comparison, const struct options *options)
{
    json_t *failures = json_array();
    for (size_t i = 0; i < comparison->breach_count; i++)
        append(failures, json_name(comparison->breaches[i]));
    json_t *report =
        json_pack("{sb so ss so so sf}", "passed", comparison->breach_count == 0, "failures",
                  failures, "unit", work_unit(comparison), "old", side_as_json(comparison, OLD),
                  "new", side_as_json(comparison, NEW), "overlap", shown_overlap(comparison));
    set_change(report, comparison->totals);
    for (enum direction direction = GREW; direction < DIRECTIONS; direction++) {
        const struct section section = section_of(comparison, direction, options->limit);
        json_t *rows = json_array();
        for (size_t i = 0; i < section.shown; i++)
            append(rows, pair_as_json(section.pairs[i]));
        set_member(report, direction == GREW ? "grew" : "shrank", rows);
        set_member(report, direction == GREW ? "more_grew" : "more_shrank",
                   json_count(section.hidden));
        free((void *)section.pairs);
    }
    put_json(report, stdout);
    putchar('\n');
}
