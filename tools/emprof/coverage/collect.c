#include "tools/emprof/coverage/collect.h"

#include "hosts/classfile/smap.h"
#include "tools/emprof/base/files.h"
#include "tools/emprof/base/text.h"
#include "tools/emprof/coverage/filters.h"
#include "tools/emprof/coverage/folders.h"
#include "tools/emprof/coverage/generated.h"
#include "tools/emprof/coverage/measure.h"
#include "tools/emprof/coverage/versions.h"
#include "tools/emprof/profile/flow.h"
#include "tools/emprof/read/narrow.h"

#include <stdlib.h>
#include <string.h>

#define REFUSAL "cannot apply --fail-under: "

enum flaw {
    UNCOUNTED,
    UNNUMBERED,
    CHANGED,
    COLDER,
    HOMELESS,
    INCOMPLETE,
    OTHER_CLASS,
    OTHER_VERSION,
    UNBUILT,
    FLAWS
};

/* A warning has the count and an example. A threshold refuses a flaw that has a remedy. */
static const struct {
    const char *before;
    const char *noun;
    const char *after;
    const char *remedy;
} flaws[FLAWS] = {
    [UNCOUNTED] = {"left out", "method", " with no counts by block", "record with -Xem:exact"},
    [UNNUMBERED] = {"left out", "method", " with no line numbers or file name",
                    "compile with javac -g"},
    [CHANGED] = {"left out", "method", " whose code is not the code that ran"},
    [COLDER] = {"left out", "method", " with a hotter version of the same name"},
    [HOMELESS] = {"left out", "method", " whose source is not in the folders of --source"},
    [INCOMPLETE] = {"counts are incomplete for", "method", ", so code that ran may show none",
                    "record with -Xem:exact"},
    [OTHER_CLASS] = {"what ran differs from", "stale class file", "",
                     "record again, or name the classes that ran with --classes"},
    [OTHER_VERSION] = {"left out", "class file", " for another of the same name"},
    [UNBUILT] = {"left out the sources of", "module", " with no classes",
                 "build every module, or name the folders with --classes"}};

struct collector {
    const struct export_job *job;
    const struct profile *profile;
    enum need need;
    struct coverage coverage;
    size_t counts[FLAWS];
    char *examples[FLAWS];
    size_t excused[FLAWS]; /* those that a threshold lets pass */
    bool has_checkpoints;
};

static void add_flaw(struct collector *collector, enum flaw flaw, const char *example,
                     bool is_excused)
{
    if (collector->counts[flaw]++ == collector->excused[flaw]) {
        free(collector->examples[flaw]);
        collector->examples[flaw] = formatted("%s", example);
    }
    collector->excused[flaw] += is_excused;
}

static void report_flaws(struct collector *collector)
{
    for (size_t i = 0; i < FLAWS; i++) {
        const size_t count = collector->counts[i];
        if (count == 0)
            continue;
        char *text =
            formatted("%s %s %s%s%s, such as %s", flaws[i].before, grouped(count).text,
                      flaws[i].noun, plural(count), flaws[i].after, collector->examples[i]);
        if (collector->need == NEEDS_ALL && flaws[i].remedy && count > collector->excused[i])
            fail(REFUSAL "%s; %s", text, flaws[i].remedy);
        note("warning: %s", text);
        free(text);
        free(collector->examples[i]);
    }
}

/* Takes over `method` and `source`. genhtml stops at a file that it cannot read, and a profile has
 * the methods of libraries too, so with --source a file must be there. */
static void add(struct collector *collector, struct covered method, const char *name, char *source)
{
    struct coverage *coverage = &collector->coverage;
    struct sources *sources = collector->job->sources;
    method.name = formatted("%s", name);
    method.source = source;
    method.path = sources->roots.count > 0 ? sources_find(sources, source) : source;
    if (!method.path && source && !method.is_inlined)
        add_flaw(collector, HOMELESS, source, false);
    if (!method.path || method.line_count == 0) {
        covered_free(&method);
        return;
    }
    coverage->methods = make_room(coverage->methods, coverage->method_count, sizeof method);
    coverage->methods[coverage->method_count++] = method;
}

/* No format has a way to say "unknown", so the totals would look whole without the method. */
static void omit_uncounted(struct collector *collector, method_ref record, bool is_wanted)
{
    const bool is_excused = method_is_empty(record) || collector->job->allows_skipped;
    if (is_wanted && record->state == EM_STATE_SKIPPED && !is_excused)
        fail("the coverage of %s is not known: it was %s. --allow-skipped leaves such methods out",
             record->name, record->why);
    add_flaw(collector, UNCOUNTED, record->name,
             is_excused &&
                 (record->state == EM_STATE_SKIPPED || record->state == EM_STATE_FILTERED));
}

static void check_counts(struct collector *collector, method_ref record)
{
    collector->has_checkpoints |= record->checkpoint_count > 0;
    if (record->counts != EM_COUNTS_COMPLETE ||
        (collector->need > NEEDS_LINES && !has_edge_counts(record)))
        add_flaw(collector, INCOMPLETE, record->name, false);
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

static void add_recorded(struct collector *collector, method_ref record)
{
    char *source = method_source_name(record);
    if (!has_block_counts(record)) {
        struct sources *sources = collector->job->sources;
        omit_uncounted(collector, record,
                       source && sources->roots.count > 0 && sources_find(sources, source));
    } else if (!is_main_version(collector->profile, record)) {
        add_flaw(collector, COLDER, record->name, false);
    } else if (!source || record->graph.line_count == 0) {
        add_flaw(collector, UNNUMBERED, record->name, false);
    } else {
        check_counts(collector, record);
        add(collector, measure_record(record), record->name, source);
        return;
    }
    free(source);
}

static char *source_of(const char *owner, const char *file)
{
    const char *slash = strrchr(owner, '/');
    return source_name(owner, slash ? (size_t)(slash - owner) + 1 : 0, file);
}

/* A class, while its methods are added. */
struct reading {
    const struct class_file *file;
    struct cf_smap map;
    char *source; /* or NULL */
};

/* Adds the method with only the lines of one file: that of `range`, or with none its own. */
static void add_lines_of(struct collector *collector, const struct reading *reading,
                         struct listing *listing, method_ref record,
                         const struct cf_line_range *range)
{
    uint32_t *lines = allocate(listing->count, sizeof *lines);
    for (uint32_t at = 0; at < listing->count; at++) {
        const uint32_t line = listing->items[at].line;
        const struct cf_line_range *from = cf_smap_find(&reading->map, line);
        if (from && from->file == (range ? range->file : NULL))
            lines[at] = line - from->first + from->source_line;
        else if (reading->map.count == 0)
            lines[at] = line;
        listing->items[at].fork = range ? CF_NONE : listing->items[at].fork;
    }
    struct covered method = measure_listing(listing, lines, record);
    method.is_inlined = range != NULL;
    method.origin = reading->file->origin;
    add(collector, method, record->name,
        range ? source_of(range->owner, range->file) : formatted("%s", reading->source));
    free(lines);
}

static void add_code(struct collector *collector, const struct reading *reading,
                     const struct cf_code *code, method_ref record)
{
    struct listing listing = listing_read(&reading->file->cls, code, record->name);
    filter_cleanups(&listing);
    filter_choices(&listing);
    add_lines_of(collector, reading, &listing, record, NULL);
    const char **files = allocate(listing.count, sizeof *files);
    for (uint32_t at = 0, count = 0; has_block_counts(record) && at < listing.count; at++) {
        const struct cf_line_range *range = cf_smap_find(&reading->map, listing.items[at].line);
        uint32_t known = 0;
        while (range && known < count && files[known] != range->file)
            known++;
        if (range && range->file && known == count) {
            files[count++] = range->file;
            add_lines_of(collector, reading, &listing, record, range);
        }
    }
    free((void *)files);
    listing_free(&listing);
}

/* A method that the profile lacks never ran. Compilers of other languages than Java give no lines
 * to the methods that they add. */
static void add_method(struct collector *collector, const struct reading *reading,
                       const struct cf_member *method, const char *name)
{
    const struct export_job *job = collector->job;
    const struct cf_class *cls = &reading->file->cls;
    method_ref record = find_record(collector->profile, name, cls, method);
    struct cf_cursor table;
    if (!reading->source ||
        !cf_find_attribute(cls, method->code.attributes, "LineNumberTable", &table)) {
        add_flaw(collector, UNNUMBERED, name,
                 reading->source && !ends_with(reading->source, ".java"));
    } else if (reading->file->standing == UNRUN ||
               !em_snapshot_find(collector->profile->snapshot, name, 0)) {
        add_code(collector, reading, &method->code, &(em_method_record){.name = name});
    } else if (!record) {
        add_flaw(collector, CHANGED, name, false);
    } else if (!has_block_counts(record)) {
        omit_uncounted(collector, record,
                       collector->need > NEEDS_LINES || job->classes.count > 0 ||
                           job->sources->roots.count > 0);
    } else {
        check_counts(collector, record);
        add_code(collector, reading, &method->code, record);
    }
}

/* `twins` gains the class's source, if there are several files of that name. */
static void add_class(struct collector *collector, const struct class_file *file,
                      struct build *build, json_t *twins)
{
    const struct cf_class *cls = &file->cls;
    const char *only = collector->profile->only;
    struct reading reading = {file, cf_smap_read(cls), source_of(cls->name, cls->source_file)};
    const bool is_wanted = !build || !build_has_test(build, reading.source);
    if (is_wanted && (file->standing == STALE || file->standing == SHADOWED))
        add_flaw(collector, file->standing == STALE ? OTHER_CLASS : OTHER_VERSION, file->path,
                 false);
    if (file->standing >= RAN && file->is_twin && reading.source)
        set_member(twins, reading.source, json_true());
    for (uint32_t i = 0; is_wanted && file->standing >= RAN && i < cls->method_count; i++) {
        const struct cf_member *method = &cls->methods[i];
        char *name = full_name(cls, method);
        if (method->code.bytes && !is_generated(cls, method) && (!only || strcmp(only, name) == 0))
            add_method(collector, &reading, method, name);
        free(name);
    }
    free(reading.source);
    cf_smap_free(&reading.map);
}

/* Returns false, having added nothing, if a build's classes are not what the profile is about and
 * the report can do without. */
static bool add_classes(struct collector *collector, struct words paths, struct build *build)
{
    const struct profile *profile = collector->profile;
    struct classes classes = classes_read(paths, profile, !build);
    match_versions(&classes, profile);
    bool has_run = false;
    for (size_t i = 0; i < classes.count; i++)
        has_run |= classes.items[i].standing == RAN || classes.items[i].standing == STALE;
    if (!has_run && build && collector->need == NEEDS_LINES) {
        classes_free(&classes);
        return false;
    }
    for (size_t i = 0; build && i < paths.count; i++)
        note("note: found classes in %s", paths.items[i]);
    if (build && build->unbuilt)
        add_flaw(collector, UNBUILT, build->unbuilt, false);
    if (collector->need == NEEDS_ALL && (!classes.is_whole || (build && !build->is_whole)))
        fail(REFUSAL "a folder that cannot be read may hold classes");
    if (!has_run && classes.count > 0 && collector->need == NEEDS_ALL)
        fail(REFUSAL "%s has none of the methods of these classes", profile->path);
    if (!has_run && classes.count > 0)
        note("warning: %s has none of the methods of these classes", profile->path);
    if (classes.count == 0)
        fail("none of the classes is within --include and --exclude");
    json_t *twins = require_memory(json_object());
    for (size_t i = 0; i < classes.count; i++)
        add_class(collector, &classes.items[i], build, twins);
    for (size_t i = 0; i < collector->coverage.method_count; i++) {
        struct covered *method = &collector->coverage.methods[i];
        method->origin = json_object_get(twins, method->source) ? method->origin : 0;
    }
    json_decref(twins);
    classes_free(&classes);
    return true;
}

static bool add_build(struct collector *collector)
{
    if (collector->need == NEEDS_LINES && (collector->profile->only || !is_in_a_build()))
        return false;
    struct build build = build_find();
    if (build.folders.count == 0 && collector->need > NEEDS_LINES)
        fail("found no classes of a Maven, Gradle, sbt or Ant build below this folder; name a "
             "class folder or jar with --classes");
    const bool is_added = add_classes(collector, build.folders, &build);
    build_free(&build);
    return is_added;
}

static void require_no_gap(const struct profile *profile)
{
    if (profile->is_outdated)
        fail(REFUSAL "%s is not of the latest run", profile->path);
    const em_note *each = NULL;
    for (size_t i = 0; (each = em_snapshot_note(profile->snapshot, i)); i++) {
        if (each->kind != EM_NOTE_SCOPE && strcmp(each->text, NOTE_UNDERCHARGED) != 0)
            fail(REFUSAL "the counts of %s are not complete. %s", profile->path, each->text);
    }
}

struct coverage coverage_collect(const struct export_job *job, enum need need)
{
    const struct profile *profile = job->profile;
    struct collector collector = {job, profile, need};
    if (need == NEEDS_ALL)
        require_no_gap(profile);
    const bool has_classes = job->classes.count > 0 ? add_classes(&collector, job->classes, NULL)
                                                    : add_build(&collector);
    for (size_t i = 0; !has_classes && i < profile->method_count; i++)
        add_recorded(&collector, profile->methods[i]);
    coverage_arrange(&collector.coverage);
    const bool is_empty = collector.coverage.file_count == 0;
    if (is_empty && collector.counts[HOMELESS])
        fail("none of the profile's source files, such as %s, is in the folders of --source",
             collector.examples[HOMELESS]);
    report_flaws(&collector);
    if (is_empty)
        fail("%s has no counts by source line: that takes an edge or block collector, and code "
             "compiled with its source file's name and line numbers (javac -g)",
             profile->only ? profile->only : profile->path);
    if (!has_classes && !profile->only)
        note("note: code that the VM never started is left out; --classes counts it as uncovered");
    /* Only a host that gives checkpoints can tell that a block was left half-way. */
    if (!collector.has_checkpoints && !profile_is_of_agent(profile))
        note("note: this profile counts whole blocks, so a line after a call that threw shows as "
             "run");
    return collector.coverage;
}
