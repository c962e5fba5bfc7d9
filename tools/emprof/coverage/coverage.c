#include "tools/emprof/coverage/coverage.h"

#include "hosts/classfile/describe.h"
#include "tools/emprof/coverage/classes.h"
#include "tools/emprof/coverage/generated.h"
#include "tools/emprof/flow.h"
#include "tools/emprof/text.h"

#include <stdlib.h>
#include <string.h>

/* Methods that are left out for one reason. */
struct omission {
    size_t count;
    char *example;
};

struct collector {
    const struct export_job *job;
    const struct profile *profile;
    struct coverage coverage;
    struct omission uncounted;
    struct omission changed;
    struct omission unnumbered;
    size_t matches; /* methods of the classes that the profile has */
};

static void omit(struct omission *omission, const char *name)
{
    if (omission->count++ == 0)
        omission->example = formatted("%s", name);
}

static void warn_of(struct omission *omission, const char *reason)
{
    if (omission->count)
        note("warning: left out %s method%s %s, such as %s", grouped(omission->count).text,
             plural(omission->count), reason, omission->example);
    free(omission->example);
}

static void add(struct coverage *coverage, struct covered covered)
{
    coverage->items = make_room(coverage->items, coverage->count, sizeof covered);
    coverage->items[coverage->count++] = covered;
}

/* Of several versions of a method, only one can match the source: the hottest is taken. */
static bool is_main_version(const struct profile *profile, method_ref method)
{
    method_ref other = NULL;
    for (size_t i = 0; (other = em_snapshot_find(profile->snapshot, method->name, i)); i++) {
        if (other->opcodes > method->opcodes ||
            (other->opcodes == method->opcodes && other->checksum < method->checksum))
            return false;
    }
    return true;
}

/* lcov has no way to say "unknown", so the totals would look whole without the method. */
static void omit_uncounted(struct collector *collector, method_ref method, bool is_wanted)
{
    if (is_wanted && method->state == EM_STATE_SKIPPED && !method_is_empty(method) &&
        !collector->job->allows_skipped)
        fail("the coverage of %s is not known: it was %s. --allow-skipped leaves such methods out",
             method->name, method->why);
    omit(&collector->uncounted, method->name);
}

static void add_recorded(struct collector *collector, method_ref method)
{
    char *source = method_source_name(method);
    if (!has_block_counts(method)) {
        struct sources *sources = collector->job->sources;
        omit_uncounted(collector, method,
                       source && sources->roots.count > 0 && sources_find(sources, source));
    } else if (!is_main_version(collector->profile, method)) {
        omit(&collector->changed, method->name);
    } else if (!source || method->graph.line_count == 0) {
        omit(&collector->unnumbered, method->name);
    } else {
        add(&collector->coverage, (struct covered){*method, source});
        return;
    }
    free(source);
}

/* A method of a class file, while it is added. */
struct reading {
    const struct cf_class *cls;
    const struct cf_code *code;
    const struct cf_smap *map;
    em_method_record record; /* with its name, graph and counts */
};

static bool is_same_source(const struct cf_line_range *left, const struct cf_line_range *right)
{
    return (left ? left->file : NULL) == (right ? right->file : NULL);
}

/* Adds the method with only the lines of one file: that of `range`, or with none its own. */
static void add_lines_of(struct collector *collector, const struct reading *reading,
                         const struct cf_line_range *range)
{
    const char *owner = range ? range->owner : reading->cls->name;
    const char *slash = strrchr(owner, '/');
    char *source = source_name(owner, slash ? (size_t)(slash - owner) + 1 : 0,
                               range ? range->file : reading->cls->source_file);
    if (!source) {
        omit(&collector->unnumbered, reading->record.name);
        return;
    }
    struct covered covered = {reading->record, source, range != NULL};
    uint32_t count = 0;
    struct cf_line *all = require_memory(cf_lines(reading->cls, reading->code, &count));
    em_line *lines = allocate(count, sizeof *lines);
    for (uint32_t i = 0; i < count; i++) {
        const struct cf_line_range *from = cf_smap_find(reading->map, all[i].line);
        lines[i].offset = all[i].offset;
        if (is_same_source(from, range) && (from || reading->map->count == 0))
            lines[i].line = all[i].line + (from ? from->source_line - from->first : 0);
    }
    free(all);
    covered.method.graph.lines = covered.memory[0] = lines;
    covered.method.graph.line_count = count;
    covered.method.name = covered.memory[1] = formatted("%s", reading->record.name);
    add(&collector->coverage, covered);
}

static void add_inlined(struct collector *collector, const struct reading *reading)
{
    uint32_t count = 0;
    struct cf_line *lines = require_memory(cf_lines(reading->cls, reading->code, &count));
    const char **files = allocate(count, sizeof *files);
    for (uint32_t i = 0, file_count = 0; i < count; i++) {
        const struct cf_line_range *range = cf_smap_find(reading->map, lines[i].line);
        uint32_t known = 0;
        while (range && known < file_count && files[known] != range->file)
            known++;
        if (range && range->file && known == file_count) {
            files[file_count++] = range->file;
            add_lines_of(collector, reading, range);
        }
    }
    free((void *)files);
    free(lines);
}

/* A method that the profile lacks never ran. */
static void add_unrun(struct collector *collector, struct reading *reading)
{
    struct cf_graph graph;
    struct cf_error error;
    if (!cf_graph_build(reading->code, &graph, &error))
        fail("%s has malformed code: %s", reading->record.name, error.message);
    em_graph *described = require_memory(cf_describe(reading->cls, reading->code, &graph));
    cf_graph_free(&graph);
    reading->record.graph = *described;
    const size_t place = collector->coverage.count;
    add_lines_of(collector, reading, NULL);
    if (place < collector->coverage.count)
        collector->coverage.items[place].memory[2] = described;
    else
        free(described);
}

static void add_named(struct collector *collector, struct reading *reading)
{
    const em_snapshot *snapshot = collector->profile->snapshot;
    const char *name = reading->record.name;
    const uint32_t checksum = cf_checksum(reading->cls, reading->code);
    method_ref counted = NULL;
    for (size_t i = 0;
         (counted = em_snapshot_find(snapshot, name, i)) && counted->checksum != checksum;)
        i++;
    collector->matches += counted != NULL;
    if (!em_snapshot_find(snapshot, name, 0)) {
        add_unrun(collector, reading);
    } else if (!counted) {
        omit(&collector->changed, name);
    } else if (!has_block_counts(counted)) {
        omit_uncounted(collector, counted, true);
    } else {
        reading->record = *counted;
        add_lines_of(collector, reading, NULL);
        add_inlined(collector, reading);
    }
}

static void add_class(const struct cf_class *cls, void *context)
{
    struct collector *collector = context;
    struct cf_smap map = cf_smap_read(cls);
    for (const struct cf_member *method = cls->methods; method < cls->methods + cls->method_count;
         method++) {
        if (!method->code.bytes || is_generated(cls, method))
            continue;
        char *name = formatted("%s.%s%s", cls->name, method->name, method->descriptor);
        struct cf_cursor table;
        const bool is_wanted =
            !collector->profile->only || strcmp(collector->profile->only, name) == 0;
        if (is_wanted && cf_find_attribute(cls, method->code.attributes, "LineNumberTable", &table))
            add_named(collector, &(struct reading){cls, &method->code, &map, {.name = name}});
        else if (is_wanted)
            omit(&collector->unnumbered, name);
        free(name);
    }
    cf_smap_free(&map);
}

/* Only a host that gives checkpoints can tell that a block was left half-way. */
static void warn_of_blocks(const struct coverage *coverage, const struct profile *profile)
{
    bool has_checkpoints = profile_is_of_agent(profile);
    size_t partial = 0;
    for (size_t i = 0; i < coverage->count; i++) {
        has_checkpoints |= coverage->items[i].method.checkpoint_count > 0;
        partial += !coverage->items[i].is_inlined &&
                   coverage->items[i].method.counts != EM_COUNTS_COMPLETE;
    }
    if (partial)
        note("warning: counts are incomplete for %s method%s, so lines that ran may show none",
             grouped(partial).text, plural(partial));
    if (!has_checkpoints && coverage->count > 0)
        note("note: this profile counts whole blocks, so a line after a call that threw shows as "
             "run");
}

struct coverage coverage_collect(const struct export_job *job)
{
    const struct profile *profile = job->profile;
    struct collector collector = {job, profile};
    if (job->classes.count > 0)
        read_classes(job->classes, add_class, &collector);
    for (size_t i = 0; job->classes.count == 0 && i < profile->method_count; i++)
        add_recorded(&collector, profile->methods[i]);
    warn_of(&collector.uncounted, "with no counts by block");
    warn_of(&collector.unnumbered, "with no line numbers or file name");
    warn_of(&collector.changed, job->classes.count ? "whose code is not the code that ran"
                                                   : "with a hotter version of the same name");
    if (job->classes.count == 0 && !profile->only && collector.coverage.count > 0)
        note("note: code that the VM never started is left out; --classes counts it as uncovered");
    if (job->classes.count > 0 && collector.matches == 0)
        note("warning: %s has none of the methods of --classes", profile->path);
    warn_of_blocks(&collector.coverage, profile);
    return collector.coverage;
}

void coverage_free(struct coverage *coverage)
{
    for (struct covered *item = coverage->items; item && item < coverage->items + coverage->count;
         item++) {
        free(item->source);
        for (size_t i = 0; i < sizeof item->memory / sizeof *item->memory; i++)
            free(item->memory[i]);
    }
    free(coverage->items);
}
