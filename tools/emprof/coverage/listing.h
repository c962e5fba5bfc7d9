/* A method's code as a list of instructions, in which the filters find shapes and mark them. */
#ifndef EMPROF_LISTING_H
#define EMPROF_LISTING_H

#include "hosts/classfile/graph.h"
#include "hosts/classfile/opcodes.h"

/* Instructions are named by their index in the list. */
struct instruction {
    uint32_t offset;
    uint32_t line;
    uint32_t operand;  /* a local's number, a constant's index, a value, or a jump's target */
    uint32_t original; /* itself, or an instruction that it is a copy of */
    uint32_t fork;     /* whose branches its ways are: its own, another's, or CF_NONE */
    uint8_t opcode;    /* one for all forms: aload_0 is aload, and every switch a lookupswitch */
    bool is_added;     /* by the compiler, so it does not count */
    bool is_no_choice; /* a way that leads here is not a branch */
};

struct listing {
    const struct cf_class *cls;
    const struct cf_code *code;
    struct cf_graph graph;
    struct instruction *items; /* with one more, a nop, after the last */
    uint32_t *indexes;         /* by offset, up to the code's length */
    uint32_t count;
};

/* Malformed code ends the tool, with the method's `name`. */
struct listing listing_read(const struct cf_class *cls, const struct cf_code *code,
                            const char *name);
void listing_free(struct listing *listing);

/* Where control can go next. Way 0 is onward, or a switch's default. */
uint32_t way_count(const struct listing *listing, uint32_t at);
uint32_t way_target(const struct listing *listing, uint32_t at, uint32_t way);

/* With indexes in place of offsets. */
struct cf_handler handler_at(const struct listing *listing, uint32_t number);

/* These take the instructions from `first` up to, but without, `end`. */
bool is_one_line(const struct listing *listing, uint32_t first, uint32_t end);
void mark_added(struct listing *listing, uint32_t first, uint32_t end);

/* The instruction that stands for all copies of this one. */
uint32_t original_of(struct listing *listing, uint32_t at);

struct match {
    const struct listing *listing;
    uint32_t at;
    uint32_t letters['z' - 'a' + 1]; /* the operand that each stands for, plus one */
};

/* Steps over a shape such as "aload r, invokevirtual close, *", or changes nothing and returns
 * false. A letter stands for the same operand throughout a match, a longer word for the name of a
 * class or member, and "*" for any instruction. */
bool take(struct match *match, const char *shape);

static inline bool has_shape(const struct listing *listing, uint32_t at, const char *shape)
{
    return take(&(struct match){listing, at}, shape);
}

#endif
