/* How much more or less work each method did, as text, Markdown or JSON. */
#include "tools/emprof/base/terminal.h"
#include "tools/emprof/base/text.h"
#include "tools/emprof/diff/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The lists of a report. Those of bytes are there only if their total has grown. */
static const struct list {
    const char *title;
    const char *key;
    enum measure measure;
    int sign;
} lists[] = {{"Grew", "grew", OPCODES, 1},
             {"Shrank", "shrank", OPCODES, -1},
             {"Allocated more", "allocating", ALLOCATED, 1},
             {"Copied more", "copying", COPIED, 1}};

static const struct list *const lists_end = lists + sizeof lists / sizeof *lists;

struct row {
    const struct pair *pair;
    const uint64_t *work;
    bool is_past_limit;
};

/* The methods of one list, the furthest first. */
struct section {
    const struct list *list;
    struct row *rows;
    size_t shown;
    size_t hidden;
};

static int compare_rows(const void *left_place, const void *right_place)
{
    const struct row *left = left_place;
    const struct row *right = right_place;
    const int order = COMPARE(fabsl(change_of(right->work)), fabsl(change_of(left->work)));
    return order ? order : strcmp(left->pair->name, right->pair->name);
}

/* A method that is past its limit is shown however far down it stands. */
static struct section section_of(const struct comparison *comparison, const struct list *list,
                                 size_t limit)
{
    struct section section = {list, allocate(comparison->pair_count, sizeof(struct row))};
    const bool is_of_opcodes = list->measure == OPCODES;
    if (!is_of_opcodes && change_of(comparison->totals[list->measure]) <= 0)
        return section;
    size_t count = 0;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const struct pair *pair = &comparison->pairs[i];
        if (pair->counts != EM_COUNTS_NONE && change_of(pair->work[list->measure]) * list->sign > 0)
            section.rows[count++] =
                (struct row){pair, pair->work[list->measure], is_of_opcodes && pair->is_past_limit};
    }
    qsort(section.rows, count, sizeof *section.rows, compare_rows);
    for (size_t i = 0, past = 0; i < count; i++) {
        past += section.rows[i].is_past_limit;
        if (section.shown < limit || (section.rows[i].is_past_limit && past <= limit))
            section.rows[section.shown++] = section.rows[i];
    }
    section.hidden = count - section.shown;
    return section;
}

static struct figure side_text(const struct row *row, enum side side)
{
    return estimated(row->work[side], row->pair->charged[side] > 0);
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

static char *total_text(const struct comparison *comparison, enum measure measure)
{
    const uint64_t *total = comparison->totals[measure];
    return formatted("%s %s (%s)", change_text(total).text, work_unit(comparison, measure),
                     total[OLD] || total[NEW] ? growth_text(total).text : "none in either");
}

/* NULL if all bytes are compared, or the host counts none. */
static char *bytes_caveat(const struct comparison *comparison)
{
    const struct profile *profiles = comparison->profiles;
    if (profiles[OLD].has_bytes != profiles[NEW].has_bytes)
        return formatted("not compared, since %s has no count of them",
                         profiles[profiles[OLD].has_bytes].path);
    return comparison->has_bytes && comparison->without_bytes
               ? formatted("left out for %s method%s that did not count them",
                           grouped(comparison->without_bytes).text,
                           plural(comparison->without_bytes))
               : NULL;
}

/* Gives `put` the lines that follow the change in opcodes. It frees each text. */
static void put_summary(const struct comparison *comparison,
                        void (*put)(const char *label, char *text))
{
    for (enum measure measure = ALLOCATED; measure < measure_count(comparison); measure++)
        put("Change", total_text(comparison, measure));
    char *caveat = bytes_caveat(comparison);
    if (caveat)
        put("Bytes", caveat);
    const uint64_t elsewhere[SIDES] = {profile_stat(&comparison->profiles[OLD], STAT_ELSEWHERE),
                                       profile_stat(&comparison->profiles[NEW], STAT_ELSEWHERE)};
    if (elsewhere[OLD] != elsewhere[NEW])
        put("Outside", formatted("%s opcodes (%s) that no listed method is known to have led to; "
                                 "no limit applies to them",
                                 change_text(elsewhere).text, growth_text(elsewhere).text));
    const struct cause *cause = &comparison->cause;
    if (cause->pair)
        put("Cause", formatted("%s%s: about +%s %s, with what it calls", cause->pair->name,
                               cause->pair->is_rewritten ? ", whose code has changed" : "",
                               grouped(cause->growth).text, work_unit(comparison, cause->measure)));
}

static void print_line(const char *label, char *text)
{
    print_wrapped(text, (size_t)printf("%-9s", label));
    free(text);
}

static void print_section(const struct section *section, int width)
{
    printf("\n%s%s%s\n%*s %10s %*s %*s    method\n", colour(BOLD), section->list->title,
           colour(PLAIN), width + 1, "change", "growth", width, "old", width, "new");
    for (const struct row *row = section->rows; row < section->rows + section->shown; row++) {
        printf("%s%*s%s", colour(section->list->sign > 0 ? RED : BLUE), width + 1,
               change_text(row->work).text, colour(PLAIN));
        const int used =
            printf(" %10s %*s %*s %c%c ", growth_text(row->work).text, width,
                   side_text(row, OLD).text, width, side_text(row, NEW).text,
                   row->is_past_limit ? '!' : ' ', row->pair->is_rewritten ? '*' : ' ');
        print_name_line(row->pair->name, (size_t)used + (size_t)width + 1);
    }
    if (section->hidden)
        printf("%*s %s more\n", width + 1, "...", grouped(section->hidden).text);
}

void print_growth(const struct comparison *comparison, size_t limit)
{
    char *total = total_text(comparison, OPCODES);
    printf("Change   %s%s%s\n", colour(BOLD), total, colour(PLAIN));
    free(total);
    put_summary(comparison, print_line);
    bool has_rewritten = false;
    bool has_past = false;
    for (const struct list *list = lists; list < lists_end; list++) {
        const struct section section = section_of(comparison, list, limit);
        const uint64_t *totals = comparison->totals[list->measure];
        if (section.shown)
            print_section(&section, column_width(totals[totals[NEW] > totals[OLD]], "change") +
                                        profile_has_scope(&comparison->profiles[NEW]));
        for (size_t i = 0; i < section.shown; i++) {
            has_rewritten |= section.rows[i].pair->is_rewritten;
            has_past |= section.rows[i].is_past_limit;
        }
        free(section.rows);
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

static void put_markdown_item(const char *label, char *text)
{
    printf("- **%s:** ", label);
    put_markdown_line("", text);
    free(text);
}

static void print_markdown_table(const struct section *section)
{
    printf("\n| %s | Change | Growth | Old | New | |\n|---|--:|--:|--:|--:|---|\n",
           section->list->title);
    for (const struct row *row = section->rows; row < section->rows + section->shown; row++) {
        fputs("| ", stdout);
        put_markdown(row->pair->name);
        printf(" | %s | %s", change_text(row->work).text, growth_text(row->work).text);
        for (enum side side = OLD; side < SIDES; side++) {
            fputs(" | ", stdout);
            put_markdown(side_text(row, side).text);
        }
        printf(" | %s%s%s |\n", row->is_past_limit ? "**past the limit**" : "",
               row->is_past_limit && row->pair->is_rewritten ? ", " : "",
               row->pair->is_rewritten ? "code changed" : "");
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
    char *total = total_text(comparison, OPCODES);
    printf("### %s%s\n\n",
           !has_limit(options)        ? ""
           : comparison->breach_count ? "Failed: "
                                      : "Passed: ",
           total);
    free(total);
    for (size_t i = 0; i < comparison->breach_count; i++)
        put_markdown_line("- **Failed:** ", comparison->breaches[i]);
    put_summary(comparison, put_markdown_item);
    for (enum side side = OLD; side < SIDES; side++) {
        put_markdown_item(side == OLD ? "Old" : "New", side_story(comparison, side));
        const em_note *each = NULL;
        for (size_t i = 0; (each = em_snapshot_note(comparison->profiles[side].snapshot, i)); i++)
            put_markdown_line("  - ", each->text);
    }
    printf("- **Overlap:** %.2f%%\n", shown_overlap(comparison));
    for (const struct list *list = lists; list < lists_end; list++) {
        const struct section section = section_of(comparison, list, options->limit);
        if (section.shown)
            print_markdown_table(&section);
        free(section.rows);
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
                     json_count(comparison->totals[OPCODES][side]), "complete", is_complete,
                     "notes", profile_notes(profile));
}

static json_t *work_as_json(const uint64_t work[SIDES])
{
    json_t *object = require_memory(
        json_pack("{so so}", "old", json_count(work[OLD]), "new", json_count(work[NEW])));
    set_change(object, work);
    return object;
}

static json_t *row_as_json(const struct row *row)
{
    const struct pair *pair = row->pair;
    json_t *object = work_as_json(row->work);
    set_member(object, "method", json_name(pair->name));
    set_member(object, "counts", json_string(em_counts_name(pair->counts)));
    set_member(object, "code_changed", json_boolean(pair->is_rewritten));
    set_member(object, "past_limit", json_boolean(row->is_past_limit));
    if (pair->charged[OLD] || pair->charged[NEW])
        set_member(object, "estimate", json_true());
    return object;
}

static void set_list(json_t *report, const struct section *section)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < section->shown; i++)
        append(rows, row_as_json(&section->rows[i]));
    set_member(report, section->list->key, rows);
    char *key = formatted("more_%s", section->list->key);
    set_member(report, key, json_count(section->hidden));
    free(key);
}

void print_growth_json(const struct comparison *comparison, const struct options *options)
{
    json_t *failures = json_array();
    for (size_t i = 0; i < comparison->breach_count; i++)
        append(failures, json_name(comparison->breaches[i]));
    json_t *report = json_pack(
        "{sb so so ss so so sf}", "passed", comparison->breach_count == 0, "failures", failures,
        "cause", json_name(comparison->cause.pair ? comparison->cause.pair->name : NULL), "unit",
        work_unit(comparison, OPCODES), "old", side_as_json(comparison, OLD), "new",
        side_as_json(comparison, NEW), "overlap", shown_overlap(comparison));
    set_change(report, comparison->totals[OPCODES]);
    for (enum measure measure = ALLOCATED; measure < MEASURES; measure++) {
        json_t *bytes =
            comparison->has_bytes ? work_as_json(comparison->totals[measure]) : json_null();
        if (comparison->has_bytes)
            set_member(bytes, "complete", json_boolean(comparison->without_bytes == 0));
        set_member(report, measure == ALLOCATED ? "allocated" : "copied", bytes);
    }
    for (const struct list *list = lists; list < lists_end; list++) {
        const struct section section = section_of(comparison, list, options->limit);
        set_list(report, &section);
        free(section.rows);
    }
    put_json(report, stdout);
    putchar('\n');
}
