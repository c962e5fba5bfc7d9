/* The web page: the files of page/, with the profile put in as JSON.
 *
 * What the first screen needs is one value. Each method's details, each layout and each source file
 * is a line of its own, which the page parses only to show it. No "<" is written within the data,
 * so no name can end its element. */
#include "tools/emprof/export/export.h"
#include "tools/emprof/export/layout.h"
#include "tools/emprof/export/source.h"
#include "tools/emprof/flow.h"
#include "tools/emprof/story.h"
#include "tools/emprof/terminal.h"
#include "tools/emprof/text.h"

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

static json_t *named_counts(const em_named_count *counts, uint32_t count)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++)
        append(array, json_pack("[oo]", json_name(counts[i].name), json_count(counts[i].count)));
    return array;
}

static json_t *event_data(const struct profile *profile, const em_event *event)
{
    char *story = event_story(profile, event);
    json_t *data = json_pack("{ss so so so so so sI}", "kind", em_event_name(event->kind), "time",
                             json_count(event->time), "method", json_name(event->method), "story",
                             json_name(story), "waited", json_count(event->waited), "duration",
                             json_count(event->duration), "thread", (json_int_t)event->thread);
    free(story);
    if (event->kind != EM_EVENT_COMPILED)
        return data;
    json_t *inlines = json_array();
    for (size_t i = 0; i < EM_INLINE_EVENTS; i++)
        append(inlines, json_count(event->inlines[i]));
    set_member(data, "step", json_name(event->step));
    set_member(data, "inlines", inlines);
    set_member(data, "phases", named_counts(event->phases, event->phase_count));
    return data;
}

static json_t *summary_data(const struct profile *profile)
{
    json_t *methods = json_array();
    json_t *verbatim = json_array();
    for (size_t i = 0; i < profile->method_count; i++) {
        method_ref method = profile->methods[i];
        append(methods, json_pack("[oooss]", json_name(method->name), json_count(method->calls),
                                  json_count(method->opcodes), em_state_name(method->state),
                                  em_counts_name(method->counts)));
        if (method->verbatim)
            append(verbatim, json_name(method->name));
    }
    json_t *events = json_array();
    const em_event *event = NULL;
    for (size_t i = 0; (event = em_snapshot_event(profile->snapshot, i)); i++) {
        if (profile_has_event(profile, event))
            append(events, event_data(profile, event));
    }
    json_t *stats = json_array();
    for (size_t i = 0; em_snapshot_stat(profile->snapshot, i); i++) {
        const em_named_count *stat = em_snapshot_stat(profile->snapshot, i);
        append(stats, json_pack("[oo]", json_name(stat->name), json_count(stat->count)));
    }
    json_t *stories = json_object();
    for (em_counts counts = EM_COUNTS_COMPLETE; counts <= EM_COUNTS_NONE; counts++)
        set_member(stories, em_counts_name(counts), json_string(counts_story(counts)));
    const char *slash = strrchr(profile->path, '/');
    return json_pack("{so ss so so so so so so so}", "file",
                     json_name(slash ? slash + 1 : profile->path), "version", em_version(),
                     "opcodes", json_count(profile->opcodes), "calls", json_count(profile->calls),
                     "methods", methods, "verbatim", verbatim, "events", events, "stats", stats,
                     "countsStories", stories);
}

static void add_flow(json_t *details, method_ref method)
{
    const em_graph *graph = &method->graph;
    json_t *blocks = json_array();
    for (uint32_t i = 0; i < graph->block_count; i++) {
        const em_block *block = &graph->blocks[i];
        append(blocks,
               json_pack("[ooooo]", json_count(block_runs(method, i)), json_count(block->offset),
                         json_count(block_end(block)), json_count(block->instructions),
                         json_count(line_at(graph, block->offset))));
    }
    json_t *edges = json_array();
    for (uint32_t i = 0; has_edge_counts(method) && i < graph->edge_count; i++)
        append(edges, json_count(edge_runs(method, i)));
    size_t count = 0;
    struct line_count *counted = method_lines(method, &count);
    json_t *lines = json_array();
    for (size_t i = 0; i < count; i++)
        append(lines, json_pack("[ooo]", json_count(counted[i].line), json_count(counted[i].runs),
                                json_count(counted[i].opcodes)));
    free(counted);
    set_member(details, "blocks", blocks);
    set_member(details, "edges", edges);
    set_member(details, "lines", lines);
}

static json_t *sites_data(method_ref method)
{
    json_t *sites = json_array();
    for (uint32_t i = 0; i < method->site_count; i++) {
        const em_site_record *site = &method->sites[i];
        append(sites,
               json_pack("[ooo]", json_count(site->key),
                         named_counts(site->values, site->value_count), json_count(site->other)));
    }
    return sites;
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
    for (size_t i = 0; i < profile->method_count; i++) {
        method_ref method = profile->methods[i];
        progress_show("Writing methods", i, profile->method_count);
        json_t *details =
            json_pack("{so so so so so sb so sI sI}", "why", json_name(method->why), "step",
                      json_name(method->step), "file", json_name(method->source_file), "size",
                      json_count(method->bytecode_size), "copies", json_count(method->copies),
                      "unloaded", method->unloaded, "sites", sites_data(method), "layout",
                      layouts_add(&page->layouts, method), "source", source_number(page, method));
        if (has_block_counts(method))
            add_flow(details, method);
        put_line(details, out);
    }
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
    put_line(summary_data(job->profile), out);
    rest = copy_up_to(rest, "@DETAILS@", out);
    put_details(&page, out);
    rest = copy_up_to(rest, "@LAYOUTS@", out);
    layouts_finish(&page.layouts, put_line, out);
    rest = copy_up_to(rest, "@SOURCES@", out);
    put_sources(&page, out);
    rest = copy_up_to(rest, "@SCRIPT@", out);
    fputs((const char *)script, out);
    fputs(rest, out);
    json_decref(page.source_numbers);
}
