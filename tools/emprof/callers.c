/* `callers`: the sites that call a method, and what its own sites call. */
#include "tools/emprof/base/terminal.h"
#include "tools/emprof/base/text.h"
#include "tools/emprof/calls/graph.h"
#include "tools/emprof/commands.h"
#include "tools/emprof/read/read.h"

#include <inttypes.h>
#include <stdlib.h>

/* What the rows' marks mean. */
struct legend {
    bool kinds[ARC_CLOSURE + 1];
    bool has_partial;
};

static void print_arc(const struct arc *arc, bool shows_caller, int width, struct legend *legend)
{
    static const char marks[] = {
        [ARC_EXACT] = ' ', [ARC_ESTIMATE] = '~', [ARC_UNKNOWN] = ' ', [ARC_CLOSURE] = '^'};
    const bool is_partial = arc_is_partial(arc);
    char line[16] = "-";
    if (arc_line(arc))
        snprintf(line, sizeof line, "%" PRIu32, arc_line(arc));
    const int used =
        printf("%*s%c%c %5s ", width, arc->kind == ARC_UNKNOWN ? "?" : grouped(arc->count).text,
               marks[arc->kind], is_partial ? '+' : ' ', line);
    print_name_line(shows_caller ? arc->caller->name : arc_callee_name(arc), (size_t)used);
    legend->kinds[arc->kind] = true;
    legend->has_partial |= is_partial;
}

static void print_arcs(struct arcs arcs, bool are_callers, uint64_t unexplained, size_t limit,
                       struct legend *legend)
{
    uint64_t most = unexplained;
    for (size_t i = 0; i < arcs.count; i++)
        most = arcs.items[i].count > most ? arcs.items[i].count : most;
    const int width = column_width(most, "calls");
    printf("\n%s%s%s\n", colour(BOLD), are_callers ? "Callers" : "Callees", colour(PLAIN));
    if (arcs.count == 0 && unexplained == 0)
        puts("none");
    else
        printf("%*s    line method\n", width, "calls");
    for (size_t i = 0; i < arcs.count && i < limit; i++)
        print_arc(&arcs.items[i], are_callers, width, legend);
    if (arcs.count > limit)
        printf("%*s         %s more\n", width, "...", grouped(arcs.count - limit).text);
    if (unexplained)
        print_wrapped("(the VM, reflection, or calls that were not counted)",
                      (size_t)printf("%*s         ", width, grouped(unexplained).text));
}

static void print_legend(const struct legend *legend)
{
    static const char *const meanings[] = {
        [ARC_ESTIMATE] = "~ An estimate: the call is virtual and may reach several methods, or an "
                         "exception may have kept it from being made.",
        [ARC_UNKNOWN] = "? The caller's blocks were not counted.",
        [ARC_CLOSURE] = "^ No calls: this many lambdas or method references were made there."};
    bool is_first = true;
    for (enum arc_kind kind = ARC_ESTIMATE; kind <= ARC_CLOSURE; kind++) {
        if (!legend->kinds[kind])
            continue;
        fputs(is_first ? "\n" : "", stdout);
        print_wrapped(meanings[kind], 0);
        is_first = false;
    }
    if (legend->has_partial)
        printf("%s+ The caller's counts are not complete.\n", is_first ? "\n" : "");
}

static void print_text(const struct profile *profile, const struct call_graph *graph, size_t limit)
{
    struct legend legend = {0};
    for (size_t i = 0; i < profile->method_count; i++) {
        method_ref method = profile->methods[i];
        printf("%s%s", i ? "\n" : "", colour(BOLD));
        print_wrapped(method->name, 0);
        fputs(colour(PLAIN), stdout);
        if (method->counts != EM_COUNTS_NONE)
            printf("%s call%s, ", grouped(method->calls).text, plural(method->calls));
        printf("counts %s\n", em_counts_name(method->counts));
        print_arcs(arcs_into(graph, method), true, unexplained_calls(graph, method), limit,
                   &legend);
        if (method->graph.block_count > 0)
            print_arcs(arcs_from(graph, method), false, 0, limit, &legend);
        else
            puts("\nIts callees are not known.");
    }
    print_legend(&legend);
    print_notes(profile);
}

static json_t *arcs_as_json(struct arcs arcs, bool are_callers, size_t limit)
{
    json_t *rows = json_array();
    for (const struct arc *arc = arcs.items; arc < arcs.items + arcs.count && limit > 0;
         arc++, limit--)
        append(rows,
               json_pack("{so so so so ss ss}", "method",
                         json_name(are_callers ? arc->caller->name : arc_callee_name(arc)), "line",
                         arc_line(arc) ? json_count(arc_line(arc)) : json_null(), "offset",
                         json_count(arc->site->offset), "calls",
                         arc->kind == ARC_UNKNOWN ? json_null() : json_count(arc->count), "kind",
                         arc_kind_name(arc->kind), "counts", em_counts_name(arc->caller->counts)));
    return rows;
}

static void print_json(const struct profile *profile, const struct call_graph *graph, size_t limit)
{
    json_t *versions = json_array();
    for (size_t i = 0; i < profile->method_count; i++) {
        method_ref method = profile->methods[i];
        append(versions,
               json_pack("{so so ss so so so}", "method", json_name(method->name), "calls",
                         method->counts == EM_COUNTS_NONE ? json_null() : json_count(method->calls),
                         "counts", em_counts_name(method->counts), "callers",
                         arcs_as_json(arcs_into(graph, method), true, limit), "unexplained",
                         json_count(unexplained_calls(graph, method)), "callees",
                         method->graph.block_count
                             ? arcs_as_json(arcs_from(graph, method), false, limit)
                             : json_null()));
    }
    put_json(json_pack("{so so}", "methods", versions, "notes", profile_notes(profile)), stdout);
    putchar('\n');
}

int run_callers(const struct options *options)
{
    const bool is_json =
        choose("callers", "format", options->format, (const char *const[]){"text", "json", NULL});
    struct profile profile = profile_read(options->operands[0]);
    profile_narrow(&profile, options->operands[1]);
    struct call_graph graph = call_graph_build(profile.snapshot);
    if (!graph.has_sites)
        fail("%s has no call sites: its host gives none, or is of an earlier release",
             profile.path);
    (is_json ? print_json : print_text)(&profile, &graph, options->limit);
    call_graph_free(&graph);
    profile_free(&profile);
    return EXIT_SUCCESS;
}
