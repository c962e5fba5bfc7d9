#include "tools/emprof/export/layout.h"

#include "tools/emprof/base/terminal.h"
#include "tools/emprof/base/text.h"
#include "tools/emprof/profile/flow.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The sizes, in inches, are those that page/graph.js draws. The limits keep dot quick. */
static const char graph_start[] = "digraph{nodesep=0.22;ranksep=0.2;nslimit=4;mclimit=0.5;"
                                  "node[shape=box,fixedsize=true,width=1.5,height=0.5,label=\"\"];"
                                  "edge[fontsize=11];\n";

struct layouts layouts_begin(void)
{
    const struct layouts layouts = {require_memory(json_object()), tmpfile()};
    if (!layouts.shapes)
        fail("cannot make a temporary file: %s", strerror(errno));
    return layouts;
}

static int compare_runs(const void *left_place, const void *right_place)
{
    const em_key_count *left = left_place;
    const em_key_count *right = right_place;
    return left->count != right->count ? COMPARE(right->count, left->count)
                                       : COMPARE(left->key, right->key);
}

/* Marks the `most` hottest of some blocks or edges. Takes over `items`. */
static bool *choose_hottest(em_key_count *items, uint32_t count, uint32_t most, uint32_t key_limit)
{
    bool *chosen = allocate(key_limit, sizeof *chosen);
    qsort(items, count, sizeof *items, compare_runs);
    for (uint32_t i = 0; i < count && i < most; i++)
        chosen[items[i].key] = true;
    free(items);
    return chosen;
}

/* In a graph that is too large to draw whole, blocks that never ran would only be clutter. */
static bool *choose_blocks(method_ref method)
{
    const uint32_t total = method->graph.block_count;
    em_key_count *blocks = allocate(total, sizeof *blocks);
    uint32_t count = 0;
    for (uint32_t i = 0; i < total; i++) {
        const uint64_t runs = block_runs(method, i);
        if (runs || i == 0 || total <= MOST_DRAWN_BLOCKS)
            blocks[count++] = (em_key_count){.key = i, .count = runs};
    }
    return choose_hottest(blocks, count, MOST_DRAWN_BLOCKS, total);
}

static bool *choose_edges(method_ref method, const bool *blocks)
{
    const em_graph *graph = &method->graph;
    em_key_count *edges = allocate(graph->edge_count, sizeof *edges);
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        const em_edge *edge = &graph->edges[i];
        if (blocks[edge->to] && (edge->from == EM_NO_BLOCK || blocks[edge->from]))
            edges[count++] = (em_key_count){.key = i, .count = edge_runs(method, i)};
    }
    return choose_hottest(edges, count, MOST_DRAWN_EDGES, graph->edge_count);
}

/* An edge's label is its index, which finds it again in the output and keeps room for its count. */
static void put_shape(method_ref method, FILE *out)
{
    const em_graph *graph = &method->graph;
    bool *blocks = choose_blocks(method);
    bool *edges = choose_edges(method, blocks);
    for (uint32_t i = 0; i < graph->block_count; i++) {
        if (blocks[i])
            fprintf(out, "%" PRIu32 ";", i);
    }
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        uint32_t from = graph->edges[i].from;
        if (!edges[i])
            continue;
        if (from == EM_NO_BLOCK) {
            from = graph->block_count + i;
            fprintf(out, "%" PRIu32 "[width=1,height=0.25];", from);
        }
        fprintf(out, "%" PRIu32 "->%" PRIu32 "[label=%06" PRIu32 "];", from, graph->edges[i].to, i);
    }
    free(blocks);
    free(edges);
}

json_int_t layouts_add(struct layouts *layouts, method_ref method)
{
    if (!has_block_counts(method))
        return -1;
    char *shape = NULL;
    size_t size = 0;
    FILE *text = require_memory(open_memstream(&shape, &size));
    put_shape(method, text);
    require_memory(fclose(text) == 0 ? shape : NULL);
    const json_t *known = json_object_get(layouts->numbers, shape);
    json_int_t number = known ? json_integer_value(known) : -1;
    if (!known && json_object_size(layouts->numbers) < MOST_LAYOUTS) {
        number = (json_int_t)json_object_size(layouts->numbers);
        set_member(layouts->numbers, shape, json_integer(number));
        fprintf(layouts->shapes, "%s%s}\n", graph_start, shape);
    }
    free(shape);
    return number;
}

static FILE *start_dot(FILE *input, pid_t *process)
{
    int ends[2];
    if (fflush(input) != 0 || fseek(input, 0, SEEK_SET) != 0 || pipe2(ends, O_CLOEXEC) != 0)
        fail("cannot prepare the graphs for dot: %s", strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    char *arguments[] = {(char[]){"dot"}, (char[]){"-Tplain"}, (char[]){"-y"}, (char[]){"-q"},
                         NULL};
    const int cause = posix_spawnp(process, "dot", &actions, NULL, arguments, environ);
    if (cause != 0)
        fail("cannot run dot, which lays out the page's graphs: %s; install Graphviz",
             strerror(cause));
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    return require_memory(fdopen(ends[0], "r"));
}

static json_int_t read_integer(char **rest)
{
    return strtoll(*rest, rest, 10);
}

static json_t *read_length(char **rest)
{
    return json_integer(llround(strtod(*rest, rest) * 72));
}

static void read_point(char **rest, json_t *array)
{
    append(array, read_length(rest));
    append(array, read_length(rest));
}

/* TAIL HEAD N X1 Y1 ... XN YN LABEL X Y */
static json_t *read_edge(char *rest)
{
    read_integer(&rest);
    read_integer(&rest);
    json_t *points = json_array();
    for (json_int_t count = read_integer(&rest); count > 0; count--)
        read_point(&rest, points);
    json_t *edge = json_pack("[I]", read_integer(&rest));
    read_point(&rest, edge);
    json_array_extend(edge, points);
    json_decref(points);
    return edge;
}

/* Reads one graph of dot's plain format. Returns NULL at the end. */
static json_t *read_layout(FILE *plain)
{
    json_t *layout = require_memory(json_pack("{s[] s[]}", "nodes", "edges"));
    char *line = NULL;
    size_t capacity = 0;
    bool is_whole = false;
    while (!is_whole && getline(&line, &capacity, plain) > 0) {
        char *rest = line + strcspn(line, " ");
        if (strncmp(line, "graph ", 6) == 0) {
            json_decref(read_length(&rest)); /* the scale */
            set_member(layout, "width", read_length(&rest));
            set_member(layout, "height", read_length(&rest));
        } else if (strncmp(line, "node ", 5) == 0) {
            json_t *node = json_pack("[I]", read_integer(&rest));
            read_point(&rest, node);
            append(json_object_get(layout, "nodes"), node);
        } else if (strncmp(line, "edge ", 5) == 0) {
            append(json_object_get(layout, "edges"), read_edge(rest));
        }
        is_whole = strcmp(line, "stop\n") == 0;
    }
    free(line);
    if (!is_whole)
        json_decref(layout);
    return is_whole ? layout : NULL;
}

void layouts_finish(struct layouts *layouts, void (*put)(json_t *layout, FILE *out), FILE *out)
{
    const size_t total = json_object_size(layouts->numbers);
    pid_t process = 0;
    FILE *plain = start_dot(layouts->shapes, &process);
    size_t done = 0;
    for (json_t *layout = NULL; (layout = read_layout(plain)); done++) {
        progress_show("Laying out graphs", done, total);
        put(layout, out);
    }
    progress_end();
    fclose(plain);
    waitpid(process, NULL, 0);
    if (done != total)
        fail("dot stopped after %zu of %zu graphs", done, total);
    fclose(layouts->shapes);
    json_decref(layouts->numbers);
}
