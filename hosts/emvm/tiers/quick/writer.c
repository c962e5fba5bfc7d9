/* What all templates share, and the choice of a template. */
#include "hosts/emvm/tiers/quick/writer.h"

#include "hosts/emvm/base/memory.h"

enum {
    TRACKED_SLOTS = 64
};

bool is_not_null(const struct writer *w, uint32_t slot)
{
    return slot < TRACKED_SLOTS && w->not_null >> slot & 1;
}

void note_null_or_not(struct writer *w, uint32_t slot, bool is_known)
{
    if (slot < TRACKED_SLOTS)
        w->not_null = (w->not_null & ~(UINT64_C(1) << slot)) | (uint64_t)is_known << slot;
}

uint8_t read_slot(struct writer *w, uint32_t slot, uint8_t spare)
{
    const struct place place = slot_place(w, slot);
    if (place.is_register)
        return place.base;
    x86_load(&w->a, X_64, spare, place);
    return spare;
}

uint8_t read_object(struct writer *w, uint32_t slot, uint8_t spare)
{
    const uint8_t object = read_slot(w, slot, spare);
    if (!is_not_null(w, slot)) {
        x86_test(&w->a, X_64, in_register(object));
        x86_jump(&w->a, IF_EQUAL, slow_path(w));
        note_null_or_not(w, slot, true);
    }
    return object;
}

uint8_t result_register(const struct writer *w)
{
    const struct place place = slot_place(w, w->at->a);
    return place.is_register ? place.base : RAX;
}

void set_slot(struct writer *w, uint32_t slot, uint8_t from)
{
    x86_store(&w->a, slot_place(w, slot), from);
    note_null_or_not(w, slot, false);
}

static struct slow_case *add_case(struct writer *w)
{
    struct body *body = w->body;
    body->cases = grow(body->cases, body->case_count, &w->case_capacity, sizeof *body->cases);
    body->cases[body->case_count] = (struct slow_case){.instruction = *w->at};
    return &body->cases[body->case_count++];
}

x86_label slow_path(struct writer *w)
{
    if (!w->has_detour) {
        const struct slow_case *slow = w->linking ? w->linking : add_case(w);
        const uint32_t request = is_unresolved(w->at->operation) ? REQUEST_LINK : REQUEST_RUN;
        w->detours = grow(w->detours, w->detour_count, &w->detour_capacity, sizeof *w->detours);
        w->detours[w->detour_count++] = (struct detour){
            x86_labels(&w->a, 2), (uint32_t)(slow - w->body->cases) * REQUESTS + request};
        w->has_detour = true;
    }
    return w->detours[w->detour_count - 1].start;
}

void resume_here(struct writer *w)
{
    x86_bind(&w->a, slow_path(w) + 1);
    w->has_resumed = true;
}

void write_detours(struct writer *w)
{
    for (const struct detour *at = w->detours; at < w->detours + w->detour_count; at++) {
        x86_bind(&w->a, at->start);
        x86_load_number(&w->a, RAX, at->request);
        x86_call(&w->a, w->slow_door);
        if (at->request % REQUESTS == REQUEST_RUN)
            x86_jump(&w->a, ALWAYS, at->start + 1);
    }
}

void writer_free(struct writer *w)
{
    x86_free(&w->a);
    free(w->detours);
}

static void write_move(struct writer *w)
{
    const bool is_known = is_not_null(w, w->at->b);
    set_slot(w, w->at->a, read_slot(w, w->at->b, result_register(w)));
    note_null_or_not(w, w->at->a, is_known);
}

static void write_constant(struct writer *w)
{
    const struct place place = slot_place(w, w->at->a);
    const value constant = w->at->constant;
    if (!place.is_register && fits_32(constant.j)) {
        x86_store_number(&w->a, X_64, place, constant.i);
        note_null_or_not(w, w->at->a, false);
    } else {
        x86_load_number(&w->a, result_register(w), constant.bits);
        set_slot(w, w->at->a, result_register(w));
    }
}

/* The jump's distance is aligned, so that one store changes it while other threads run it. */
static void write_unresolved(struct writer *w)
{
    struct assembler *a = &w->a;
    const bool skips_null = w->at->operation != DO_RESOLVE;
    uint32_t if_null = 0;
    if (skips_null) {
        x86_test(a, X_64, slot_place(w, w->at->b));
        const uint32_t if_object = x86_skip(a, IF_NOT_EQUAL);
        if (w->at->operation == DO_RESOLVE_TEST)
            x86_store_number(a, X_64, slot_place(w, w->at->a), 0);
        if_null = x86_skip(a, ALWAYS);
        x86_land(a, if_object);
    }
    while ((a->size + 1) % sizeof(int32_t) != 0)
        x86_byte(a, X_NOP);
    x86_jump(a, ALWAYS, slow_path(w));
    w->body->cases[w->body->case_count - 1].jump_end = a->size;
    if (skips_null)
        x86_land(a, if_null);
    note_null_or_not(w, w->at->a, false);
}

static void write_length(struct writer *w)
{
    const uint8_t result = result_register(w);
    x86_load(&w->a, 0, result, IN_OBJECT(read_object(w, w->at->b, RAX), length));
    set_slot(w, w->at->a, result);
}

static void write_throw(struct writer *w)
{
    x86_store(&w->a, IN_THREAD(w, exception), read_object(w, w->at->b, RAX));
    unwind_if(w, ALWAYS);
}

/* clang-format off */
void write_template(struct writer *w)
{
    switch (w->at->operation) {
    case DO_MOVE: write_move(w); break;
    case DO_CONSTANT: write_constant(w); break;
    case DO_RESOLVE: case DO_RESOLVE_CAST: case DO_RESOLVE_TEST: write_unresolved(w); break;
    case DO_GOTO: case DO_LOOP: case DO_JSR: case DO_RET: case DO_RETURN: write_jump(w); break;
    case DO_IF_SAME ... DO_IF_NOT_NULL:
    case DO_IF_EQ ... DO_IF_LE_CONSTANT: write_branch(w); break;
    case DO_TABLE_SWITCH: case DO_LOOKUP_SWITCH: write_switch(w); break;
    case DO_THROW: write_throw(w); break;
    case DO_CALL_STATIC ... DO_CALL_ITABLE: write_call(w); break;
    case DO_NEW ... DO_NEW_MULTI_ARRAY: write_allocation(w); break;
    case DO_LENGTH: write_length(w); break;
    case DO_STORE_REFERENCE: case DO_STORE_BYTE_OR_BOOLEAN: write_checked_store(w); break;
    case DO_PUT_VOLATILE: write_volatile_store(w); break;
    case DO_CHECK_CAST: case DO_INSTANCE_OF: write_type_test(w); break;
    case DO_LOCK ... DO_LOCK_METHOD: write_lock(w); break;
    case DO_COUNT: write_count(w, w->at->pointer); break;
    case DO_PROBE: write_probe(w); break;
    case DO_RECORD_CLASS: write_receiver_probe(w); break;
    case DO_INEG ... DO_I2S: write_unary(w); break;
    case DO_IADD ... DO_DCMPG_CONSTANT: write_binary(w); break;
    default: write_access(w); break;
    }
}
/* clang-format on */

void write_instruction(struct writer *w)
{
    w->has_detour = w->has_resumed = false;
    write_template(w);
    if (w->has_detour && !w->has_resumed)
        resume_here(w);
}
