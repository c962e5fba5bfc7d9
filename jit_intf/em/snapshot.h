/* A snapshot: the methods, events and figures of an EM at one moment, by name and with no
 * addresses. It stands alone, so it may outlive its EM. Several threads may read one.
 *
 * Whatever an accessor returns lives until the snapshot is freed or merged into. Method records and
 * events may gain members; the small structs that stand in arrays never do. */
#ifndef EM_SNAPSHOT_H
#define EM_SNAPSHOT_H

#include <em/base.h>
#include <em/graph.h>
#include <em/step.h>

EM_BEGIN_DECLS

/* How far a method's counts can be trusted, from best to worst. */
typedef enum em_counts {
    EM_COUNTS_COMPLETE,
    EM_COUNTS_STOPPED, /* at promotion, or where it was inlined */
    EM_COUNTS_SAMPLED, /* in part or not exactly: in windows, say, or by threads that race */
    EM_COUNTS_DECAYED, /* halved at intervals */
    EM_COUNTS_NONE     /* the method has no counters */
} em_counts;

typedef struct em_named_count {
    const char *name;
    uint64_t count;
} em_named_count;

typedef struct em_site_record {
    uint32_t key;
    uint32_t value_count;
    const em_named_count *values; /* the most frequent first */
    uint64_t other;
} em_site_record;

typedef struct em_trace_record {
    const char *step; /* whose code it is */
    uint32_t offset;
    uint32_t length;
    uint32_t line;
    em_counts counts;
    uint64_t count;
} em_trace_record;

/* All that is known of one method. Methods of one name and checksum, in several loaders or several
 * merged runs, share a record, and their counts are added. */
typedef struct em_method_record {
    const char *name;        /* pkg/Class.name(descriptor), in the host's own bytes */
    const char *source_file; /* or NULL */
    const char *step;        /* whose code it runs, or NULL */
    const char *why;         /* as em_method_explain says it */
    uint32_t checksum;
    uint32_t bytecode_size;
    em_state state;
    em_counts counts;
    bool derived;  /* some edges had no counter, and their counts were worked out from the others */
    bool unloaded; /* every copy's loader has gone */
    uint64_t copies;
    uint64_t calls;
    uint64_t opcodes;      /* each block's count times its instructions; 0 with no graph */
    uint64_t top_backedge; /* the highest backedge count */
    em_graph graph;        /* with no blocks if the host gave none */
    /* By rising key. With a graph there are either none, or edges[i] is for graph.edges[i]. */
    const em_key_count *edges;
    /* By rising key: a block profile's own counts, or else derived from the edges. With a graph, a
     * key is a block's index. */
    const em_key_count *blocks;
    const em_site_record *sites; /* by rising key */
    const em_trace_record *traces;
    uint32_t edge_count;
    uint32_t block_count;
    uint32_t site_count;
    uint32_t trace_count;
    const char *schedule; /* a block profile's listings, or NULL */
    const char *code;
    /* As in em_graph_details, if the host gave them. */
    const em_call *call_sites;
    const em_checkpoint *checkpoints;
    uint32_t call_site_count;
    uint32_t checkpoint_count;
    const char *supertypes;
    /* The time that samples found in each step's code, by the step's name. */
    const em_named_count *times;
    uint32_t time_count;
    bool verbatim; /* `name` is the host's full_name, and `source_file` a whole path */
    /* As in em_graph_details, by rising key. */
    const em_key_count *exits;
    uint32_t exit_count;
    uint64_t allocated;
    uint64_t copied;
    bool has_bytes;
    /* The opcodes that em_snapshot_charge has added. Unless this is 0, `opcodes`, `allocated` and
     * `copied` are estimates. */
    uint64_t charged;
} em_method_record;

typedef enum em_event_kind {
    EM_EVENT_PROMOTED,
    EM_EVENT_QUEUED,
    EM_EVENT_COMPILED,
    EM_EVENT_FAILED,
    EM_EVENT_DROPPED,
    EM_EVENT_INVALIDATED,
    EM_EVENT_PURGED
} em_event_kind;

/* As given to em_job_inline_callee. */
typedef struct em_callee_record {
    const char *name;
    const char *refusal; /* NULL if it was inlined */
    uint32_t depth;
    uint32_t line;
} em_callee_record;

/* One decision. Members that do not apply to its kind are zero or NULL. */
typedef struct em_event {
    em_event_kind kind;
    uint64_t time;      /* since em_create; of a compile, its end */
    const char *method; /* NULL in a purge */
    const char *step;   /* the step that it was for */
    const char *detail; /* the cause, in words; of a purge, the loader's name */
    uint64_t loader;    /* loaders are numbered from 1, as they are added */

    uint64_t entries; /* promoted: the counts at that moment */
    uint64_t top_backedge;

    uint64_t profiles; /* purged: how many went */

    uint64_t waited; /* compiled, failed, dropped: its time in the queue */

    uint64_t duration; /* compiled, failed */
    uint32_t thread;   /* the compiler thread, from 1; 0 for a thread of the host */
    uint32_t bytecode_size;
    uint32_t phase_count;
    const em_named_count *phases;       /* names and times */
    uint32_t inlines[EM_INLINE_EVENTS]; /* by em_inline_event */
    const em_callee_record *callees;
    uint32_t callee_count;
    uint32_t callees_lost; /* named, but not kept */

    uint64_t expected_cost; /* promoted, by the cost-benefit policy: the times that it estimated */
    uint64_t expected_saving;
} em_event;

typedef enum em_note_kind {
    EM_NOTE_SCOPE,  /* something is left out by design, and alike in every run */
    EM_NOTE_GAP,    /* counts are missing that should be there */
    EM_NOTE_RUNNING /* a process that adds to the file had not ended */
} em_note_kind;

/* What a reader must know of the counts as a whole. Reports show every note. */
typedef struct em_note {
    em_note_kind kind;
    const char *text; /* a sentence */
} em_note;

/* A flag for em_snapshot_take: each trace counter goes back to zero as it is read. */
#define EM_SNAPSHOT_RESET_TRACES 1U

/* Takes a snapshot, while the program runs on. Its memory comes from the EM's allocator. */
em_status em_snapshot_take(em_manager *em, uint32_t flags, em_snapshot **snapshot, em_error *error);

/* Makes an empty snapshot, to merge into. A NULL allocator means malloc, here and below. */
em_status em_snapshot_create(const em_allocator *allocator, em_snapshot **snapshot,
                             em_error *error);

/* Reads a profile file. One that is not whole is refused, with its name and the cause. */
em_status em_snapshot_read(const char *path, const em_allocator *allocator, em_snapshot **snapshot,
                           em_error *error);

/* Writes a profile file. If it fails, or the process dies, an earlier file stays whole. It replaces
 * nothing but a profile: any other file gives EM_ERROR_EXISTS. */
em_status em_snapshot_write(const em_snapshot *snapshot, const char *path, em_error *error);

/* Adds the counts of `from`, times `weight`, and its figures and processes to `into`. Methods of
 * one name whose checksums differ keep separate records. Events belong to one run, and are left
 * out. If memory runs out, `into` has only part of the counts: free it. */
em_status em_snapshot_merge(em_snapshot *into, const em_snapshot *from, double weight,
                            em_error *error);

/* Takes an earlier snapshot of the same run from `later`, which leaves the counts and events of the
 * time between them. Gives EM_ERROR_STALE, and changes nothing, if `earlier` is of another process,
 * or is the later of the two. */
em_status em_snapshot_subtract(em_snapshot *later, const em_snapshot *earlier, em_error *error);

/* For a report on a part of a program. The first adds to one of the snapshot's own records an
 * estimate of work that the method led to elsewhere. The second drops the records and events of
 * each method whose name `keeps` refuses; the other records stay where they are in memory. */
em_status em_snapshot_charge(em_snapshot *snapshot, const em_method_record *method,
                             uint64_t opcodes, uint64_t allocated, uint64_t copied,
                             em_error *error);
em_status em_snapshot_filter(em_snapshot *snapshot, bool (*keeps)(void *context, const char *name),
                             void *context, em_error *error);

/* Copies a note, unless the snapshot has one with this text. A merge keeps the notes of both. */
em_status em_snapshot_add_note(em_snapshot *snapshot, em_note_kind kind, const char *text,
                               em_error *error);

/* Adds to the figure of this name, which is copied. A host's own figures start with its name and a
 * dot. A merge adds up those of both. */
em_status em_snapshot_add_stat(em_snapshot *snapshot, const char *name, uint64_t value,
                               em_error *error);

/* NULL is allowed. */
void em_snapshot_free(em_snapshot *snapshot);

/* These count from index 0, and return NULL after the last. Events are in order of time. */
const em_method_record *em_snapshot_method(const em_snapshot *snapshot, size_t index);
const em_event *em_snapshot_event(const em_snapshot *snapshot, size_t index);
const em_named_count *em_snapshot_stat(const em_snapshot *snapshot, size_t index);
const em_note *em_snapshot_note(const em_snapshot *snapshot, size_t index);

/* The records of exactly this name, one for each checksum. */
const em_method_record *em_snapshot_find(const em_snapshot *snapshot, const char *name,
                                         size_t index);

/* The words that the reports use, such as "recompiled", "sampled" and "purged". */
const char *em_state_name(em_state state);
const char *em_counts_name(em_counts counts);
const char *em_event_name(em_event_kind kind);

EM_END_DECLS

#endif
