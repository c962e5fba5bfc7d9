/* A method's control-flow graph, as the host gives it and as a snapshot returns it.
 * The structs that stand in arrays never grow. */
#ifndef EM_GRAPH_H
#define EM_GRAPH_H

#include <em/base.h>

EM_BEGIN_DECLS

/* The source of an edge that enters an exception handler. */
#define EM_NO_BLOCK UINT32_MAX

typedef struct em_block {
    uint32_t offset; /* in the bytecode */
    uint32_t length; /* in bytes */
    uint32_t instructions;
} em_block;

typedef struct em_edge {
    uint32_t key;  /* its key in an edge profile */
    uint32_t from; /* a block's index, or EM_NO_BLOCK */
    uint32_t to;
} em_edge;

/* The bytecode from `offset` up to the next entry comes from this source line. */
typedef struct em_line {
    uint32_t offset;
    uint32_t line;
} em_line;

typedef struct em_graph {
    const em_block *blocks; /* by rising offset; the method starts in the first */
    const em_edge *edges;   /* by rising key */
    const em_line *lines;   /* by rising offset */
    uint32_t block_count;
    uint32_t edge_count;
    uint32_t line_count;
} em_graph;

typedef struct em_key_count {
    uint32_t key;
    bool backedge;
    uint64_t count;
} em_key_count;

typedef struct em_graph_sink em_graph_sink;

/* Answers the host's `graph` callback. The arrays are copied. */
em_status em_graph_put(em_graph_sink *sink, const em_graph *graph, em_error *error);

typedef enum em_call_kind {
    EM_CALL_DIRECT,    /* to the callee, or to the method that its class inherits */
    EM_CALL_VIRTUAL,   /* likewise, or to one of that name in a subclass */
    EM_CALL_INTERFACE, /* to a method of that name in a class that has the callee's interface */
    EM_CALL_CLOSURE    /* no call: it makes an object whose method `through` calls the callee */
} em_call_kind;

/* A call site. It runs as often as its block, unless that is left half-way. Reports take a value
 * site whose key is this offset for the call's receivers. */
typedef struct em_call {
    uint32_t offset;
    em_call_kind kind;
    const char *callee;  /* class_name.name(descriptor), as the code names it */
    const char *through; /* a closure's interface method, in the same form; else NULL */
} em_call;

/* A place within a block that an exception, or a call that never returns, can keep from running. */
typedef struct em_checkpoint {
    uint32_t offset;
    bool reached; /* at least once */
} em_checkpoint;

/* What a host may know of a method beyond its graph, for call graphs and coverage. */
typedef struct em_graph_details {
    size_t size;
    const em_call *calls;             /* by rising offset */
    const em_checkpoint *checkpoints; /* by rising offset */
    uint32_t call_count;
    uint32_t checkpoint_count;
    /* The superclass of the method's class, then its interfaces, each with a ';' after it. */
    const char *supertypes;
    /* How often blocks that have no edges out, by rising index, ran to their last instruction.
     * Other blocks' edges say that. It shows whether an exception has kept a call from being made.
     */
    const em_key_count *exits;
    uint32_t exit_count;
    /* The bytes that its own instructions allocated, and that they had bulk operations copy. They
     * are taken as unknown without `has_bytes`. */
    uint64_t allocated;
    uint64_t copied;
    bool has_bytes;
} em_graph_details;

/* May follow em_graph_put. Everything is copied. */
em_status em_graph_put_details(em_graph_sink *sink, const em_graph_details *details,
                               em_error *error);

EM_END_DECLS

#endif
