/* The members of method records and events, as tables. One description serves to copy a record, to
 * write it and to read it, so the three cannot disagree. The names are those of the profile file.
 */
#ifndef REPORTS_SHAPE_H
#define REPORTS_SHAPE_H

#include "port/arena.h"

#include <em/origin.h>
#include <em/snapshot.h>

enum field_type {
    FIELD_U32,
    FIELD_U64,
    FIELD_BOOL,
    FIELD_WORD,    /* an enum, by name */
    FIELD_TEXT,    /* may be NULL */
    FIELD_NAME,    /* text that is never NULL */
    FIELD_ROWS,    /* a list of numbers only, written as one string, which parses faster */
    FIELD_OBJECTS, /* any other list */
};

struct field {
    const char *name;
    enum field_type type;
    size_t offset;
    size_t count_offset; /* of a list's uint32_t length */
    const struct shape *items;
    const char *const *words; /* ends with NULL */
};

struct shape {
    size_t size;
    size_t field_count;
    const struct field *fields;
};

extern const struct shape emi_method_shape;
extern const struct shape emi_event_shape;
extern const struct shape emi_site_shape;
extern const struct shape emi_trace_shape;
extern const struct shape emi_named_shape;
extern const struct shape emi_count_shape;
extern const struct shape emi_call_shape;
extern const struct shape emi_checkpoint_shape;
extern const struct shape emi_note_shape;
extern const struct shape emi_process_shape;

/* Records are const to their readers, but a snapshot owns them. */
static inline void *owned(const void *part)
{
    const union {
        const void *shown;
        void *own;
    } same = {part};
    return same.own;
}

static inline bool field_is_list(const struct field *field)
{
    return field->type == FIELD_ROWS || field->type == FIELD_OBJECTS;
}

static inline bool field_is_text(const struct field *field)
{
    return field->type == FIELD_TEXT || field->type == FIELD_NAME;
}

static inline bool field_is_required(const struct field *field)
{
    return field->type == FIELD_NAME || field->type == FIELD_WORD;
}

/* A number, truth value or enum. */
uint64_t emi_field_number(const struct field *field, const void *record);
void emi_field_set_number(const struct field *field, void *record, uint64_t number);

/* A text, or a list's first item. */
const void *emi_field_pointer(const struct field *field, const void *record);
void emi_field_set_pointer(const struct field *field, void *record, const void *pointer);

uint32_t emi_field_length(const struct field *field, const void *record);
void emi_field_set_length(const struct field *field, void *record, uint32_t length);

/* Copies `count` records and all that they point to. Returns NULL if memory runs out. */
void *emi_shape_copy(struct arena *arena, const struct shape *shape, const void *records,
                     size_t count);

/* Returns false if memory runs out. */
bool emi_graph_copy(struct arena *arena, const em_graph *from, em_graph *to);

#endif
