/* The XML report of JaCoCo, by version 1.1 of its DTD. The format has no place for the quality of
 * counts, so that goes to standard error. */
#include "tools/emprof/base/text.h"
#include "tools/emprof/coverage/collect.h"
#include "tools/emprof/coverage/reports.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Of the characters that are printable, XML has no way to write U+FFFE and U+FFFF. */
static void put_attribute(const char *key, const char *value, size_t length, FILE *out)
{
    char *part = formatted("%.*s", (int)length, value);
    char *text = printable(part);
    fprintf(out, " %s=\"", key);
    for (const char *at = text; *at; at++) {
        if (strchr("&<>\"", *at)) {
            fputs(*at == '&' ? "&amp;" : *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&quot;", out);
        } else if (strncmp(at, "\xEF\xBF\xBE", 3) == 0 || strncmp(at, "\xEF\xBF\xBF", 3) == 0) {
            at += 2;
            fputs(*at == '\xBE' ? "\\uFFFE" : "\\uFFFF", out);
        } else {
            fputc(*at, out);
        }
    }
    fputc('"', out);
    free(text);
    free(part);
}

static void put_file_name(const char *key, const struct unit *file, FILE *out)
{
    const char *name = file->methods->source + package_length(file);
    name += *name == '/';
    put_attribute(key, name, strlen(name), out);
}

/* An element ends with its first `count` kinds of counter, but for those with nothing to count. */
static void put_end(const char *element, const struct tally *counters, size_t count, FILE *out)
{
    static const char *const names[COUNTERS] = {"INSTRUCTION", "BRANCH", "LINE",
                                                "COMPLEXITY",  "METHOD", "CLASS"};
    for (size_t i = 0; i < count; i++) {
        if (counters[i].found > 0)
            fprintf(out, "<counter type=\"%s\" missed=\"%zu\" covered=\"%zu\"/>\n", names[i],
                    counters[i].found - counters[i].hit, counters[i].hit);
    }
    fprintf(out, "</%s>\n", element);
}

static size_t class_length(const struct covered *method)
{
    return split_name(method->name).class_name;
}

static void put_method(const struct covered *method, FILE *out)
{
    const char *name = method->name + class_length(method) + 1;
    const char *descriptor = name + strlen(name);
    while (descriptor > name && *descriptor != '(')
        descriptor--;
    fputs("<method", out);
    put_attribute("name", name, (size_t)(descriptor - name), out);
    put_attribute("desc", descriptor, strlen(descriptor), out);
    fprintf(out, " line=\"%" PRIu32 "\">\n", method->lines[0].number);
    const struct unit unit = unit_of(method, 1);
    put_end("method", unit.counters, CLASSES, out);
    free(unit.lines);
}

static int compare_classes(const struct covered *left, const struct covered *right)
{
    const int order = COMPARE(class_length(left), class_length(right));
    return order ? order : strncmp(left->name, right->name, class_length(left));
}

static int compare_methods(const void *left_place, const void *right_place)
{
    const struct covered *left = left_place;
    const struct covered *right = right_place;
    int order = compare_classes(left, right);
    order = order ? order : compare_numbers(left->lines, right->lines);
    return order ? order : strcmp(left->name, right->name);
}

static void put_classes(const struct unit *file, FILE *out)
{
    struct covered *methods = allocate(file->method_count, sizeof *methods);
    size_t count = 0;
    for (size_t i = 0; i < file->method_count; i++) {
        if (!file->methods[i].is_inlined)
            methods[count++] = file->methods[i];
    }
    qsort(methods, count, sizeof *methods, compare_methods);
    for (size_t first = 0, end = 0; first < count; first = end) {
        fputs("<class", out);
        put_attribute("name", methods[first].name, class_length(&methods[first]), out);
        put_file_name("sourcefilename", file, out);
        fputs(">\n", out);
        for (; end < count && compare_classes(&methods[first], &methods[end]) == 0; end++)
            put_method(&methods[end], out);
        const struct unit unit = unit_of(methods + first, end - first);
        put_end("class", unit.counters, COUNTERS, out);
        free(unit.lines);
    }
    free(methods);
}

static void put_source_file(const struct unit *file, FILE *out)
{
    fputs("<sourcefile", out);
    put_file_name("name", file, out);
    fputs(">\n", out);
    for (size_t i = 0; i < file->line_count; i++) {
        const struct covered_line *line = &file->lines[i];
        fprintf(out, "<line nr=\"%" PRIu32 "\" mi=\"%zu\" ci=\"%zu\" mb=\"%zu\" cb=\"%zu\"/>\n",
                line->number, line->instructions.found - line->instructions.hit,
                line->instructions.hit, line->branches.found - line->branches.hit,
                line->branches.hit);
    }
    put_end("sourcefile", file->counters, COUNTERS, out);
}

void export_jacoco(const struct export_job *job)
{
    FILE *out = job->out;
    struct coverage coverage = coverage_collect(job, NEEDS_CLASSES);
    const struct unit *files = coverage.files;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>"
          "<!DOCTYPE report PUBLIC \"-//JACOCO//DTD Report 1.1//EN\" \"report.dtd\">\n"
          "<report name=\"emprof\">\n",
          out);
    struct tally total[COUNTERS] = {0};
    for (size_t first = 0, end = 0; first < coverage.file_count; first = end) {
        end = package_end(&coverage, first);
        fputs("<package", out);
        put_attribute("name", files[first].methods->source, package_length(&files[first]), out);
        fputs(">\n", out);
        struct tally sums[COUNTERS] = {0};
        for (size_t i = first; i < end; i++)
            put_classes(&files[i], out);
        for (size_t i = first; i < end; i++) {
            put_source_file(&files[i], out);
            add_counters(sums, files[i].counters);
        }
        put_end("package", sums, COUNTERS, out);
        add_counters(total, sums);
    }
    put_end("report", total, COUNTERS, out);
    coverage_free(&coverage);
}
