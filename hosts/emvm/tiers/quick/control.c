/* Templates for jumps, branches and switches. */
#include "hosts/emvm/tiers/quick/writer.h"

enum {
    MOST_CASES_IN_TURN = 4 /* of a lookup; more are halved first */
};

static x86_label target_of(const struct writer *w, const struct instruction *jump)
{
    return (x86_label)(jump - w->first + jump->jump / (int32_t)sizeof *jump);
}

/* A counted loop leaves by the slow path once a later step has code for it. */
static void write_loop(struct writer *w)
{
    struct assembler *a = &w->a;
    const struct code *code = w->body->code;
    /* All loops share one counter of this collector, so only this tells which of them runs. */
    if (profiles_collector(w->profiles, EM_COLLECTOR_ENTRY_BACKEDGE))
        x86_with(a, X_66 | X_STORE_NUMBER, 0, x86_at(a, &code->method->loop_pc, RAX), w->at->pc, 2);
    const struct place best = x86_at(a, &code_marks(code->method)[w->at->pc].loop_level, RAX);
    x86_with(a, X_ALU_8, ALU_CMP, best, (int32_t)code->level, 1);
    x86_jump(a, IF_NOT_ABOVE, target_of(w, w->at));
    x86_jump(a, ALWAYS, slow_path(w));
    resume_here(w);
    x86_jump(a, ALWAYS, target_of(w, w->at));
}

/* clang-format off */
void write_jump(struct writer *w)
{
    struct assembler *a = &w->a;
    switch (w->at->operation) {
    case DO_LOOP: write_loop(w); break;
    case DO_GOTO: x86_jump(a, ALWAYS, target_of(w, w->at)); break;
    case DO_RET: x86(a, X_INDIRECT, INDIRECT_JUMP, slot_place(w, w->at->b)); break;
    case DO_JSR:
        x86_load_label(a, RAX, (x86_label)(w->at + 1 - w->first));
        set_slot(w, w->at->a, RAX);
        x86_jump(a, ALWAYS, target_of(w, w->at));
        w->not_null = 0;
        break;
    default:
        if (w->body->code->method->result != 'V')
            x86_load(a, X_64, RAX, slot_place(w, w->at->b));
        if (w->body->code->method->flags & ACC_SYNCHRONIZED)
            x86_jump(a, ALWAYS, w->exit);
        else
            write_exit(w);
        break;
    }
}
/* clang-format on */

static void compare_slots(struct writer *w, uint32_t width)
{
    x86_alu(&w->a, ALU_CMP, width, read_slot(w, w->at->b, RAX), slot_place(w, w->at->c));
}

static enum condition compare_ints(struct writer *w)
{
    static const enum condition conditions[] = {IF_EQUAL,    IF_NOT_EQUAL, IF_LESS,
                                                IF_NOT_LESS, IF_GREATER,   IF_NOT_GREATER};
    const uint32_t index = (uint32_t)w->at->operation - DO_IF_EQ;
    if (index % 2 == 0)
        compare_slots(w, 0);
    else if (w->at->number == 0)
        x86_test(&w->a, 0, slot_place(w, w->at->b));
    else
        x86_alu_number(&w->a, ALU_CMP, 0, slot_place(w, w->at->b), w->at->number);
    return conditions[index / 2];
}

void write_branch(struct writer *w)
{
    const enum operation operation = w->at->operation;
    enum condition condition =
        operation == DO_IF_SAME || operation == DO_IF_NULL ? IF_EQUAL : IF_NOT_EQUAL;
    if (operation >= DO_IF_EQ)
        condition = compare_ints(w);
    else if (operation <= DO_IF_NOT_SAME)
        compare_slots(w, X_64);
    else
        x86_test(&w->a, X_64, slot_place(w, w->at->b));
    x86_jump(&w->a, condition, target_of(w, w->at));
    if (operation == DO_IF_NULL)
        note_null_or_not(w, w->at->b, true);
}

/* The number is in EAX. */
static void search(struct writer *w, const struct instruction *cases, uint32_t count,
                   x86_label otherwise)
{
    struct assembler *a = &w->a;
    if (count > MOST_CASES_IN_TURN) {
        const uint32_t half = count / 2;
        const x86_label upper = x86_labels(a, 1);
        x86_alu_number(a, ALU_CMP, 0, in_register(RAX), cases[half].number);
        x86_jump(a, IF_NOT_LESS, upper);
        search(w, cases, half, otherwise);
        x86_bind(a, upper);
        search(w, cases + half, count - half, otherwise);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        x86_alu_number(a, ALU_CMP, 0, in_register(RAX), cases[i].number);
        x86_jump(a, IF_EQUAL, target_of(w, &cases[i]));
    }
    x86_jump(a, ALWAYS, otherwise);
}

static void jump_by_table(struct writer *w, const struct instruction *cases, uint32_t count,
                          x86_label otherwise)
{
    struct assembler *a = &w->a;
    const x86_label table = x86_labels(a, 1);
    x86_alu_number(a, ALU_SUB, 0, in_register(RAX), w->at->number);
    x86_alu_number(a, ALU_CMP, 0, in_register(RAX), (int32_t)count);
    x86_jump(a, IF_NOT_BELOW, otherwise);
    x86_load_label(a, RCX, table);
    x86(a, X_64 | X_LEA, RCX, in_array(RCX, RAX, 2, 0));
    x86(a, X_LOAD_S32, RAX, in_memory(RCX, 0));
    x86(a, X_64 | X_LEA, RAX, in_array(RCX, RAX, 0, sizeof(int32_t)));
    x86(a, X_INDIRECT, INDIRECT_JUMP, in_register(RAX));
    x86_bind(a, table);
    for (uint32_t i = 0; i < count; i++)
        x86_distance(a, target_of(w, &cases[i]));
}

void write_switch(struct writer *w)
{
    const struct instruction *cases = w->at + 1;
    const uint32_t count = w->at->c;
    x86_load(&w->a, 0, RAX, slot_place(w, w->at->b));
    (w->at->operation == DO_TABLE_SWITCH ? jump_by_table : search)(w, cases, count,
                                                                   target_of(w, &cases[count]));
    w->at = &cases[count];
}
