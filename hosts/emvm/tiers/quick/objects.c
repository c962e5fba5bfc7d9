/* Templates for fields, elements, allocation, tests of type and locks.
 *
 * The processor keeps loads in order, and stores too, so only a volatile store needs a fence. */
#include "hosts/classfile/opcodes.h"
#include "hosts/emvm/tiers/quick/stubs.h"
#include "hosts/emvm/tiers/quick/writer.h"

/* In the order of the operations: each width has each kind of access. */
static const struct width {
    uint32_t load;
    uint32_t store;
    uint8_t shift;
} widths[] = {{X_LOAD_S8, X_STORE_8, 0},
              {X_LOAD_U16, X_STORE_16, 1},
              {X_LOAD_S16, X_STORE_16, 1},
              {X_LOAD, X_STORE, 2},
              {X_64 | X_LOAD, X_64 | X_STORE, 3}};

enum {
    ACCESSES = DO_LOAD_CHAR - DO_LOAD_BYTE,
    GRANULE_SHIFT = __builtin_ctz(GRANULE)
};

/* Checks the array and the index. It may use RAX and RCX. */
static struct place element(struct writer *w, uint8_t shift)
{
    const uint8_t array = read_object(w, w->at->b, RAX);
    x86_load(&w->a, 0, RCX, slot_place(w, w->at->c));
    x86_alu(&w->a, ALU_CMP, 0, RCX, IN_OBJECT(array, length));
    x86_jump(&w->a, IF_NOT_BELOW, slow_path(w));
    return in_array(array, RCX, shift, FIRST_ELEMENT);
}

static const struct width *width_of(enum operation operation)
{
    return &widths[(operation - DO_LOAD_BYTE) / ACCESSES];
}

void write_access(struct writer *w)
{
    const struct instruction *at = w->at;
    const struct width *width = width_of(at->operation);
    const enum operation kind = DO_LOAD_BYTE + (uint32_t)(at->operation - DO_LOAD_BYTE) % ACCESSES;
    const struct place place = kind <= DO_STORE_BYTE ? element(w, width->shift)
                               : kind <= DO_PUT_BYTE
                                   ? in_memory(read_object(w, at->b, RAX), at->offset)
                                   : x86_at(&w->a, at->pointer, RAX);
    if (kind == DO_STORE_BYTE || kind == DO_PUT_BYTE || kind == DO_PUT_STATIC_BYTE) {
        x86(&w->a, width->store, read_slot(w, at->a, RDX), place);
    } else {
        x86(&w->a, width->load, result_register(w), place);
        set_slot(w, at->a, result_register(w));
    }
}

void write_volatile_store(struct writer *w)
{
    const struct field *field = w->at->field;
    const struct place place = field->address
                                   ? x86_at(&w->a, field->address, RAX)
                                   : in_memory(read_object(w, w->at->b, RAX), field->offset);
    x86(&w->a, width_of(for_type(DO_PUT_BYTE, field->type))->store, read_slot(w, w->at->a, RDX),
        place);
    x86_alu_number(&w->a, ALU_OR, X_LOCK, in_memory(RSP, 0), 0);
}

/* Sets the flags to "equal" if the class in RAX is a subtype of that in RCX. */
static void ask_if_subtype(struct writer *w)
{
    x86_call_out(&w->a, stubs.is_subtype);
    x86_with(&w->a, X_ALU_8, ALU_CMP, in_register(RAX), true, 1);
}

static void store_reference(struct writer *w)
{
    struct assembler *a = &w->a;
    const uint8_t array = element(w, 3).base;
    const uint8_t stored = read_slot(w, w->at->a, RDX);
    x86_test(a, X_64, in_register(stored));
    const uint32_t if_null = x86_skip(a, IF_EQUAL);
    x86_load(a, X_64, RCX, IN_OBJECT(array, class));
    x86_load(a, X_64, RCX, IN_CLASS(RCX, element));
    x86_load(a, X_64, RAX, IN_OBJECT(stored, class));
    x86_alu(a, ALU_CMP, X_64, RCX, IN_CLASS(RAX, display[0]));
    const uint32_t if_any_object = x86_skip(a, IF_EQUAL);
    x86_alu(a, ALU_CMP, X_64, RCX, in_register(RAX));
    const uint32_t if_same = x86_skip(a, IF_EQUAL);
    ask_if_subtype(w);
    x86_jump(a, IF_NOT_EQUAL, slow_path(w));
    x86_land(a, if_null);
    x86_land(a, if_any_object);
    x86_land(a, if_same);
    x86_load(a, 0, RCX, slot_place(w, w->at->c));
    const struct place place = in_array(read_slot(w, w->at->b, RAX), RCX, 3, FIRST_ELEMENT);
    x86_store(a, place, read_slot(w, w->at->a, RDX));
}

/* A boolean[] keeps only the lowest bit. */
static void store_byte(struct writer *w)
{
    struct assembler *a = &w->a;
    const struct place place = element(w, 0);
    x86_load_address(a, RDX, vm.primitive_arrays[CF_BOOLEAN_ARRAY]);
    x86_alu(a, ALU_CMP, X_64, RDX, IN_OBJECT(place.base, class));
    x86_load(a, 0, RDX, slot_place(w, w->at->a));
    const uint32_t if_bytes = x86_skip(a, IF_NOT_EQUAL);
    x86_alu_number(a, ALU_AND, 0, in_register(RDX), 1);
    x86_land(a, if_bytes);
    x86(a, X_STORE_8, RDX, place);
}

void write_checked_store(struct writer *w)
{
    (w->at->operation == DO_STORE_REFERENCE ? store_reference : store_byte)(w);
}

/* As heap_allocate does. The object is left in RAX. */
static void take_block(struct writer *w, struct place list)
{
    struct assembler *a = &w->a;
    x86_load(a, X_64, RAX, list);
    x86_test(a, X_64, in_register(RAX));
    x86_jump(a, IF_EQUAL, slow_path(w));
    x86_load(a, X_64, RCX, in_memory(RAX, 0));
    x86_store(a, list, RCX);
    x86_load_address(a, RCX, w->at->class);
    x86_store(a, IN_OBJECT(RAX, class), RCX);
}

static void allocate_array(struct writer *w)
{
    struct assembler *a = &w->a;
    const uint8_t shift = w->at->class->element_shift;
    x86_load(a, 0, RDX, slot_place(w, w->at->b));
    x86_alu_number(a, ALU_CMP, 0, in_register(RDX),
                   (LARGEST_SMALL_OBJECT - FIRST_ELEMENT) >> shift);
    x86_jump(a, IF_ABOVE, slow_path(w));
    x86_with(a, X_SHIFT, SHIFT_LEFT, in_register(RDX), shift, 1);
    x86_alu_number(a, ALU_ADD, 0, in_register(RDX), FIRST_ELEMENT + GRANULE - 1);
    x86_with(a, X_SHIFT, SHIFT_RIGHT, in_register(RDX), GRANULE_SHIFT, 1);
    take_block(w, in_array(w->body->thread, RDX, 3, offsetof(struct thread, free_lists)));
    x86(a, X_STORE, read_slot(w, w->at->b, RCX), IN_OBJECT(RAX, length));
}

void write_allocation(struct writer *w)
{
    const size_t size = w->at->class->instance_size;
    if (w->at->operation == DO_NEW_ARRAY)
        allocate_array(w);
    else if (w->at->operation == DO_NEW && size <= LARGEST_SMALL_OBJECT)
        take_block(w, IN_THREAD(w, free_lists[size / GRANULE]));
    else
        x86_jump(&w->a, ALWAYS, slow_path(w));
    set_slot(w, w->at->a, RAX);
    note_null_or_not(w, w->at->a, true);
}

/* Sets the flags to "equal" if the object is an instance. */
static void test_instance(struct writer *w, uint8_t object)
{
    struct assembler *a = &w->a;
    const struct class *target = w->at->class;
    x86_load(a, X_64, RAX, IN_OBJECT(object, class));
    x86_load_address(a, RCX, target);
    if (target->depth < DISPLAY_SIZE) {
        x86_alu(a, ALU_CMP, X_64, RCX, IN_CLASS(RAX, display[target->depth]));
        return;
    }
    x86_alu(a, ALU_CMP, X_64, RCX,
            target->flags & ACC_INTERFACE ? IN_CLASS(RAX, last_supertype) : in_register(RAX));
    const uint32_t if_known = x86_skip(a, IF_EQUAL);
    ask_if_subtype(w);
    x86_land(a, if_known);
}

void write_type_test(struct writer *w)
{
    struct assembler *a = &w->a;
    const bool is_cast = w->at->operation == DO_CHECK_CAST;
    const uint8_t object = read_slot(w, w->at->b, RDX);
    if (!is_cast)
        x86_load_number(a, RAX, 0);
    x86_test(a, X_64, in_register(object));
    const uint32_t if_null = x86_skip(a, IF_EQUAL);
    test_instance(w, object);
    if (is_cast) {
        x86_jump(a, IF_NOT_EQUAL, slow_path(w));
        x86_land(a, if_null);
        return;
    }
    x86(a, X_SET | IF_EQUAL, 0, in_register(RAX));
    x86_land(a, if_null);
    x86(a, X_LOAD_U8, result_register(w), in_register(RAX));
    set_slot(w, w->at->a, result_register(w));
}

void swap_lock(struct writer *w, uint8_t object, bool takes)
{
    x86_load_number(&w->a, takes ? RAX : RCX, 0);
    x86_load(&w->a, 0, takes ? RCX : RAX, IN_THREAD(w, lock_word));
    x86(&w->a, X_CMPXCHG, RCX, IN_OBJECT(object, lock));
}

void write_lock(struct writer *w)
{
    struct assembler *a = &w->a;
    const struct method *method = w->body->code->method;
    if (w->at->operation != DO_LOCK_METHOD) {
        swap_lock(w, read_object(w, w->at->b, RDX), w->at->operation == DO_LOCK);
    } else {
        x86_load(a, X_64, RDX,
                 method->flags & ACC_STATIC ? x86_at(a, &method->class->mirror, RDX)
                                            : slot_place(w, 0));
        x86_store(a, IN_FRAME(w, locked), RDX);
        swap_lock(w, RDX, true);
    }
    x86_jump(a, IF_NOT_EQUAL, slow_path(w));
}
