/* The web page: the files of page/, with the profile put in as JSON.
 *
 * What the first screen needs is one value. Each method's details, each compile's callees, each
 * layout and each source file is a line of its own, which the page parses only to show it. No "<"
 * is written within the data, so no name can end its element. */
#include "tools/emprof/base/terminal.h"
#include "tools/emprof/base/text.h"
#include "tools/emprof/export/formats.h"
#include "tools/emprof/export/layout.h"
#include "tools/emprof/export/page_data.h"
#include "tools/emprof/export/source.h"

#include <stdlib.h>
#include <string.h>

static const unsigned char markup[] = {
#include "tools/emprof/page/markup.inc"
    0};

static const unsigned char style[] = {
#include "tools/emprof/page/style.inc"
    0};

static const unsigned char script[] = {
#include "tools/emprof/page/script.inc"
    0};

struct page {
    const struct export_job *job;
    struct layouts layouts;
    json_t *source_numbers; /* by path */
};

static void put_line(json_t *value, FILE *out)
{
    char *text = require_memory(json_dumps(require_memory(value), JSON_COMPACT | JSON_ENCODE_ANY));
    for (const char *rest = text; *rest;) {
        rest += fwrite(rest, 1, strcspn(rest, "<"), out);
        if (*rest && *rest++ == '<')
            fputs("\\u003c", out);
    }
    fputc('\n', out);
    free(text);
    json_decref(value);
}

/* The line of the sources that has the method's file, or -1. */
static json_int_t source_number(struct page *page, method_ref method)
{
    char *name = method_source_name(method);
    const char *path = sources_find(page->job->sources, name);
    free(name);
    if (!path)
        return -1;
    const json_t *known = json_object_get(page->source_numbers, path);
    const json_int_t number =
        known ? json_integer_value(known) : (json_int_t)json_object_size(page->source_numbers);
    set_member(page->source_numbers, path, json_integer(number));
    return number;
}

static void put_details(struct page *page, FILE *out)
{
    const struct profile *profile = page->job->profile;
    struct neighbours neighbours = neighbours_find(profile);
    for (size_t i = 0; i < profile->method_count; i++) {
        method_ref method = profile->methods[i];
        progress_show("Writing methods", i, profile->method_count);
        json_t *details = details_data(profile, &neighbours, method);
        set_member(details, "layout", json_integer(layouts_add(&page->layouts, method)));
        set_member(details, "source", json_integer(source_number(page, method)));
        put_line(details, out);
    }
    neighbours_free(&neighbours);
}

static void put_sources(struct page *page, FILE *out)
{
    size_t found = 0;
    for (void *at = json_object_iter(page->source_numbers); at;
         at = json_object_iter_next(page->source_numbers, at)) {
        json_t *lines = source_lines(json_object_iter_key(at));
        found += json_is_array(lines);
        put_line(lines, out);
    }
    if (page->job->sources->roots.count > 0 && found == 0)
        note("warning: none of the profile's source files is in the folders of --source");
}

/* Copies the markup up to a marker, and returns what follows that. */
static const char *copy_up_to(const char *rest, const char *marker, FILE *out)
{
    const char *place = strstr(rest, marker);
    if (!place)
        fail("the page has no place for %s", marker);
    fwrite(rest, 1, (size_t)(place - rest), out);
    return place + strlen(marker);
}

void export_html(const struct export_job *job)
{
    FILE *out = job->out;
    struct page page = {job, layouts_begin(), require_memory(json_object())};
    const char *rest = copy_up_to((const char *)markup, "@STYLE@", out);
    fputs((const char *)style, out);
    rest = copy_up_to(rest, "@SUMMARY@", out);
    json_t *callee_lists = require_memory(json_array());
    put_line(summary_data(job->profile, callee_lists), out);
    rest = copy_up_to(rest, "@DETAILS@", out);
    put_details(&page, out);
    rest = copy_up_to(rest, "@CALLEES@", out);
    for (size_t i = 0; i < json_array_size(callee_lists); i++)
        put_line(json_incref(json_array_get(callee_lists, i)), out);
    json_decref(callee_lists);
    rest = copy_up_to(rest, "@LAYOUTS@", out);
    layouts_finish(&page.layouts, put_line, out);
    rest = copy_up_to(rest, "@SOURCES@", out);
    put_sources(&page, out);
    rest = copy_up_to(rest, "@SCRIPT@", out);
    fputs((const char *)script, out);
    fputs(rest, out);
    json_decref(page.source_numbers);
}
