#include "tools/emprof/coverage/coverage.h"

#include "tools/emprof/base/text.h"

#include <stdlib.h>
#include <string.h>

static void add_tally(struct tally *sum, struct tally tally)
{
    sum->found += tally.found;
    sum->hit += tally.hit;
}

void add_counters(struct tally *sums, const struct tally *counters)
{
    for (size_t i = 0; i < COUNTERS; i++)
        add_tally(&sums[i], counters[i]);
}

int compare_numbers(const void *left, const void *right)
{
    return COMPARE(((const struct covered_line *)left)->number,
                   ((const struct covered_line *)right)->number);
}

size_t join_lines(struct covered_line *lines, size_t count)
{
    qsort(lines, count, sizeof *lines, compare_numbers);
    size_t kept = count > 0;
    for (size_t i = 1; i < count; i++) {
        struct covered_line *last = &lines[kept - 1];
        if (last->number != lines[i].number) {
            lines[kept++] = lines[i];
            continue;
        }
        last->runs = lines[i].runs > last->runs ? lines[i].runs : last->runs;
        add_tally(&last->instructions, lines[i].instructions);
        add_tally(&last->branches, lines[i].branches);
    }
    return kept;
}

static void count_method(struct tally *counters, const struct covered *method)
{
    count_in(&counters[METHODS], method->calls);
    count_in(&counters[COMPLEXITY], method->calls);
    bool was_left = false; /* by an earlier way of this fork */
    for (size_t i = 0; i < method->branch_count; i++) {
        const struct branch *branch = &method->branches[i];
        was_left &= branch->way > 0;
        if (branch->way > 0)
            count_in(&counters[COMPLEXITY], was_left ? branch->runs : 0);
        was_left |= branch->runs > 0;
    }
}

struct unit unit_of(const struct covered *methods, size_t count)
{
    struct unit unit = {methods, count};
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += methods[i].line_count;
    unit.lines = allocate(total, sizeof *unit.lines);
    json_t *classes = require_memory(json_object());
    json_t *entered = require_memory(json_object());
    for (size_t i = 0, used = 0; i < count; used += methods[i++].line_count) {
        memcpy(unit.lines + used, methods[i].lines, methods[i].line_count * sizeof *unit.lines);
        if (methods[i].is_inlined)
            continue;
        count_method(unit.counters, &methods[i]);
        char *owner =
            formatted("%.*s", (int)split_name(methods[i].name).class_name, methods[i].name);
        set_member(classes, owner, json_true());
        if (methods[i].calls > 0)
            set_member(entered, owner, json_true());
        free(owner);
    }
    unit.counters[CLASSES] = (struct tally){json_object_size(classes), json_object_size(entered)};
    json_decref(classes);
    json_decref(entered);
    unit.line_count = join_lines(unit.lines, total);
    for (size_t i = 0; i < unit.line_count; i++) {
        count_in(&unit.counters[LINES], unit.lines[i].runs);
        add_tally(&unit.counters[INSTRUCTIONS], unit.lines[i].instructions);
        add_tally(&unit.counters[BRANCHES], unit.lines[i].branches);
    }
    return unit;
}

static int compare_places(const struct covered *left, const struct covered *right)
{
    const int order = strcmp(left->path, right->path);
    return order ? order : COMPARE(left->origin, right->origin);
}

static int compare_methods(const void *left_place, const void *right_place)
{
    const struct covered *left = left_place;
    const struct covered *right = right_place;
    int order = compare_places(left, right);
    order = order ? order : compare_numbers(left->lines, right->lines);
    return order ? order : strcmp(left->name, right->name);
}

size_t package_length(const struct unit *file)
{
    const char *slash = strrchr(file->methods->source, '/');
    return slash ? (size_t)(slash - file->methods->source) : 0;
}

static int compare_packages(const struct unit *left, const struct unit *right)
{
    const size_t lengths[] = {package_length(left), package_length(right)};
    const int order =
        memcmp(left->methods->source, right->methods->source, lengths[lengths[1] < lengths[0]]);
    return order ? order : COMPARE(lengths[0], lengths[1]);
}

static int compare_files(const void *left_place, const void *right_place)
{
    const struct unit *left = left_place;
    const struct unit *right = right_place;
    const int order = compare_packages(left, right);
    return order ? order : compare_places(left->methods, right->methods);
}

size_t package_end(const struct coverage *coverage, size_t first)
{
    const struct unit *files = coverage->files;
    size_t end = first;
    while (end < coverage->file_count && compare_packages(&files[first], &files[end]) == 0)
        end++;
    return end;
}

void coverage_arrange(struct coverage *coverage)
{
    struct covered *methods = coverage->methods;
    const size_t count = coverage->method_count;
    if (count == 0)
        return;
    qsort(methods, count, sizeof *methods, compare_methods);
    coverage->files = allocate(count, sizeof *coverage->files);
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool is_of_library = true; /* it is known only from code that was inlined */
        for (; end < count && compare_places(&methods[first], &methods[end]) == 0; end++)
            is_of_library &= methods[end].is_inlined;
        if (!is_of_library)
            coverage->files[coverage->file_count++] = unit_of(methods + first, end - first);
    }
    qsort(coverage->files, coverage->file_count, sizeof *coverage->files, compare_files);
}

void covered_free(struct covered *method)
{
    free(method->name);
    free(method->source);
    free(method->lines);
    free(method->branches);
}

void coverage_free(struct coverage *coverage)
{
    for (size_t i = 0; i < coverage->method_count; i++)
        covered_free(&coverage->methods[i]);
    for (size_t i = 0; i < coverage->file_count; i++)
        free(coverage->files[i].lines);
    free(coverage->methods);
    free(coverage->files);
}
