#include "tools/emprof/export/page_data.h"

#include "tools/emprof/base/text.h"
#include "tools/emprof/profile/flow.h"
#include "tools/emprof/profile/outcomes.h"
#include "tools/emprof/profile/story.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Takes over `text`, which may be NULL. */
static json_t *json_story(char *text)
{
    json_t *value = json_name(text);
    free(text);
    return value;
}

static json_t *named_counts(const em_named_count *counts, uint32_t count)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++)
        append(array, json_pack("[oo]", json_name(counts[i].name), json_count(counts[i].count)));
    return array;
}

static json_t *compile_data(const em_event *event, json_t *callee_lists)
{
    json_t *list = event->callee_count ? require_memory(json_array()) : NULL;
    for (uint32_t i = 0; i < event->callee_count; i++) {
        const em_callee_record *callee = &event->callees[i];
        append(list, json_pack("[oooo]", json_name(callee->name), json_count(callee->depth),
                               json_count(callee->line), json_name(callee->refusal)));
    }
    const json_int_t number = list ? (json_int_t)json_array_size(callee_lists) : -1;
    if (list)
        append(callee_lists, list);
    return json_pack("{so so so sI so}", "phases", named_counts(event->phases, event->phase_count),
                     "calls", json_count(event->inlines[EM_INLINE_CALL]), "inlined",
                     json_count(event->inlines[EM_INLINE_SUCCESS]), "callees", number,
                     "calleesLost", json_count(event->callees_lost));
}

/* The agent's steps compile nothing, so their times would only mislead. */
static json_t *event_data(const struct profile *profile, const em_event *event,
                          json_t *callee_lists)
{
    const bool has_times = !profile_is_of_agent(profile);
    json_t *data =
        json_pack("{ss so so so so so so so}", "kind", event_word(profile, event), "time",
                  json_count(event->time), "method", json_name(event->method), "step",
                  json_name(event->step), "story", json_story(event_story(profile, event)),
                  "waited", json_count(has_times ? event->waited : 0), "duration",
                  json_count(has_times ? event->duration : 0), "thread", json_count(event->thread));
    if (event->kind == EM_EVENT_PURGED)
        set_member(data, "profiles", json_count(event->profiles));
    if (event->kind == EM_EVENT_COMPILED)
        set_member(data, "compile", compile_data(event, callee_lists));
    return data;
}

static json_t *events_data(const struct profile *profile, json_t *callee_lists)
{
    json_t *events = json_array();
    const em_event **promotions = find_promotions(profile->snapshot);
    const em_event *event = NULL;
    for (size_t i = 0; (event = em_snapshot_event(profile->snapshot, i)); i++) {
        if (!profile_has_event(profile, event))
            continue;
        json_t *data = event_data(profile, event, callee_lists);
        set_member(data, "index", json_count(json_array_size(events)));
        if (promotions[i])
            set_member(data, "forecast",
                       json_story(forecast_story(profile->snapshot, promotions[i], event)));
        append(events, data);
    }
    free((void *)promotions);
    return events;
}

static json_t *steps_data(const struct profile *profile)
{
    json_t *rows = json_array();
    const struct step_totals steps = add_up_steps(profile->snapshot);
    for (size_t i = 0; i < steps.count && !profile_is_of_agent(profile); i++) {
        const struct step_total *step = &steps.items[i];
        append(rows, json_pack("{so so so so so}", "name", json_name(step->name), "time",
                               json_count(step->time), "compiles", json_count(step->compiles),
                               "compiling", json_count(step->compile_time), "forecast",
                               json_story(step_story(profile, step))));
    }
    free(steps.items);
    return rows;
}

static json_t *method_row(const struct profile *profile, method_ref method)
{
    return json_pack("[ooooossobo]", json_name(method->name),
                     json_story(formatted("%08" PRIx32, method->checksum)),
                     json_count(method->calls), json_count(method->opcodes),
                     json_count(method_time(method)), state_word(profile, method),
                     em_counts_name(method->counts), json_name(method->step), method->unloaded,
                     json_count(method->charged));
}

json_t *summary_data(const struct profile *profile, json_t *callee_lists)
{
    json_t *methods = json_array();
    json_t *verbatim = json_array();
    for (size_t i = 0; i < profile->method_count; i++) {
        append(methods, method_row(profile, profile->methods[i]));
        if (profile->methods[i]->verbatim)
            append(verbatim, json_name(profile->methods[i]->name));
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
    return json_pack("{so ss so so so so so so so so so so so so}", "file",
                     json_name(slash ? slash + 1 : profile->path), "version", em_version(),
                     "opcodes", json_count(profile->opcodes), "charged",
                     json_count(profile->charged), "calls", json_count(profile->calls), "time",
                     json_count(profile->time), "methods", methods, "verbatim", verbatim, "events",
                     events_data(profile, callee_lists), "steps", steps_data(profile), "stats",
                     stats, "notes", profile_notes(profile), "countsStories", stories, "steering",
                     json_story(steering_story(profile)));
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

/* A value site whose key is the offset of a call is taken to be that call's. */
static json_t *sites_data(method_ref method)
{
    json_t *sites = json_array();
    for (uint32_t i = 0, call = 0; i < method->site_count; i++) {
        const em_site_record *site = &method->sites[i];
        while (call < method->call_site_count && method->call_sites[call].offset < site->key)
            call++;
        const bool is_call =
            call < method->call_site_count && method->call_sites[call].offset == site->key;
        append(sites,
               json_pack("[ooooo]", json_count(site->key),
                         json_count(is_call ? line_at(&method->graph, site->key) : 0),
                         json_name(is_call ? method->call_sites[call].callee : NULL),
                         named_counts(site->values, site->value_count), json_count(site->other)));
    }
    return sites;
}

static struct figure address_of(method_ref method)
{
    struct figure address;
    snprintf(address.text, sizeof address.text, "%p", (const void *)method);
    return address;
}

struct neighbours neighbours_find(const struct profile *profile)
{
    const struct neighbours neighbours = {call_graph_build(profile->snapshot),
                                          require_memory(json_object())};
    for (size_t i = 0; i < profile->method_count; i++)
        set_member(neighbours.rows, address_of(profile->methods[i]).text, json_count(i));
    return neighbours;
}

void neighbours_free(struct neighbours *neighbours)
{
    call_graph_free(&neighbours->graph);
    json_decref(neighbours->rows);
}

static json_t *arcs_data(const struct neighbours *neighbours, struct arcs arcs, bool are_callers)
{
    json_t *list = json_array();
    for (const struct arc *arc = arcs.items; arc < arcs.items + arcs.count; arc++) {
        json_t *row = json_object_get(neighbours->rows,
                                      address_of(are_callers ? arc->caller : arc->callee).text);
        append(list,
               json_pack("[ooosb]",
                         row ? json_incref(row)
                             : json_name(are_callers ? arc->caller->name : arc_callee_name(arc)),
                         json_count(arc_line(arc)), json_count(arc->count),
                         arc_kind_name(arc->kind), arc_is_partial(arc)));
    }
    return list;
}

json_t *details_data(const struct profile *profile, const struct neighbours *neighbours,
                     method_ref method)
{
    const struct call_graph *graph = &neighbours->graph;
    json_t *details =
        json_pack("{so so so so so so}", "why", json_story(why_story(profile, method)), "file",
                  json_name(method->source_file), "size", json_count(method->bytecode_size),
                  "copies", json_count(method->copies), "times",
                  named_counts(method->times, method->time_count), "sites", sites_data(method));
    if (has_block_counts(method))
        add_flow(details, method);
    if (method->has_bytes) {
        set_member(details, "allocated", json_count(method->allocated));
        set_member(details, "copied", json_count(method->copied));
    }
    if (!graph->has_sites)
        return details;
    set_member(details, "callers", arcs_data(neighbours, arcs_into(graph, method), true));
    set_member(details, "unexplained", json_count(unexplained_calls(graph, method)));
    if (method->graph.block_count > 0)
        set_member(details, "callees", arcs_data(neighbours, arcs_from(graph, method), false));
    return details;
}
