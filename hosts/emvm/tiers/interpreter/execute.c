/* The interpreter's loop. Each Java call is one C call, and its slots are on the C stack. */
#include "hosts/classfile/opcodes.h"
#include "hosts/emvm/classes/resolve.h"
#include "hosts/emvm/runtime/heap.h"
#include "hosts/emvm/runtime/monitor.h"
#include "hosts/emvm/runtime/throw.h"
#include "hosts/emvm/runtime/vm.h"
#include "hosts/emvm/tiers/interpreter/interpreter.h"
#include "hosts/emvm/tiers/interpreter/program.h"
#include "hosts/emvm/tiers/probes.h"

#include <stdatomic.h>

static const void *const *all_labels;

const void *operation_label(enum operation operation)
{
    return all_labels[operation];
}

enum operation label_operation(const void *label)
{
    /* Accesses to fields, which are at the end, and calls, near the start, are most asked for. */
    uint32_t i = 0;
    while (all_labels[i] != label && all_labels[OPERATION_COUNT - 1 - i] != label)
        i++;
    return all_labels[i] == label ? i : OPERATION_COUNT - 1 - i;
}

bool is_in_interpreter(const void *address)
{
    /* The linker gives these names to the ends of a section. */
    extern const char start[] __asm__("__start_emvm_execute") __attribute__((visibility("hidden")));
    extern const char stop[] __asm__("__stop_emvm_execute") __attribute__((visibility("hidden")));
    return (uintptr_t)address >= (uintptr_t)start && (uintptr_t)address < (uintptr_t)stop;
}

void interpreter_start(void)
{
    execute(NULL, NULL, NULL, NULL);
}

static struct instruction *target_of(struct instruction *jump)
{
    return (struct instruction *)(void *)((char *)jump + jump->jump);
}

static struct instruction *find_case(struct instruction *cases, uint32_t count, int32_t number)
{
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (cases[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return &cases[cases[low].number == number ? low : count];
}

static struct instruction *find_landing(struct thread *thread, struct program *program, uint32_t pc)
{
    const int32_t handler = resolve_handler(thread, program->method, pc);
    if (handler < 0)
        return NULL;
    const struct landing *landing = program->landings;
    while (landing->pc != (uint32_t)handler)
        landing++;
    return &program->code[landing->instruction];
}

static void put_volatile(void *address, char type, value stored)
{
    switch (for_type(DO_PUT_BYTE, type)) {
#define CASE(name, type)                                                                           \
    case DO_PUT_##name:                                                                            \
        __atomic_store_n((type *)address, (type)stored.j, __ATOMIC_SEQ_CST);                       \
        break;
        WIDTHS(CASE)
    default:
        break;
    }
}

/* clang-format off */
#define A (s[ip->a])
#define B (s[ip->b])
#define C (s[ip->c])
#define GO(to) do { ip = (to); goto *__atomic_load_n(&ip->label, __ATOMIC_ACQUIRE); } while (0)
#define NEXT GO(ip + 1)
#define BRANCH(condition) do { if (condition) GO(target_of(ip)); NEXT; } while (0)
#define UNLESS(condition, label) do { if (__builtin_expect(!(condition), 0)) goto label; } while (0)
/* Comes before anything that can throw or look at the stack. */
#define NOTE_PC (site.pc = ip->pc)
/* Slot `a` may be a local variable, which must not change if the instruction throws. */
#define ALLOCATE(allocation) \
    do { NOTE_PC; struct object *made = (allocation); UNLESS(made, unwind); A.ref = made; NEXT; } \
    while (0)
#define CHECK_ELEMENT \
    do { UNLESS(B.ref, null_pointer); UNLESS((uint32_t)C.i < (uint32_t)B.ref->length, bad_index); } \
    while (0)

#define UNARY(name, x_size, size, result) \
    name: { const value x = B; A = (result); NEXT; }
#define COMPUTE(label, right, is_zero, result) \
    label: { const value x = B, y = (right); UNLESS(!(is_zero), zero); A = (result); NEXT; }
#define BINARY(name, x_size, y_size, size, is_zero, result) \
    COMPUTE(name, C, is_zero, result) COMPUTE(name##_CONSTANT, ip->constant, is_zero, result)
/* NOLINTBEGIN(bugprone-macro-parentheses): these take operators and types. */
#define COMPARE(name, operator) \
    IF_##name: BRANCH(B.i operator C.i); \
    IF_##name##_CONSTANT: BRANCH(B.i operator ip->number);
#define ACCESS(name, type) \
    LOAD_##name: CHECK_ELEMENT; A.j = ELEMENTS(B.ref, type)[(uint32_t)C.i]; NEXT; \
    STORE_##name: CHECK_ELEMENT; ELEMENTS(B.ref, type)[(uint32_t)C.i] = (type)A.j; NEXT; \
    GET_##name: UNLESS(B.ref, null_pointer); A.j = FIELD(B.ref, ip->offset, type); NEXT; \
    PUT_##name: UNLESS(B.ref, null_pointer); FIELD(B.ref, ip->offset, type) = (type)A.j; NEXT; \
    GET_STATIC_##name: A.j = *(type *)ip->pointer; NEXT; \
    PUT_STATIC_##name: *(type *)ip->pointer = (type)A.j; NEXT;
/* NOLINTEND(bugprone-macro-parentheses) */
#define CALL(target) \
    do { \
        struct method *callee = (target); \
        struct program *code = callee->program; \
        NOTE_PC; \
        result = code && callee->entry == (entry_point)interpreter_entry \
                     ? execute(thread, code, s, ip->call->slots) \
                     : call_entry(thread, callee, s, ip->call->slots); \
        UNLESS(!thread->exception, unwind); \
        A = result; \
        NEXT; \
    } while (0)

/* It is long because computed gotos cannot leave their function. */
__attribute__((section("emvm_execute")))
value execute(struct thread *thread, struct program *program, const value *from,
              const uint16_t *slots)
{
#define OPERATION(name) &&name, /* NOLINT(bugprone-macro-parentheses): it is a label. */
    static const void *const labels[] = {ALL_OPERATIONS};
    value result = {0};
    if (__builtin_expect(!program, 0)) {
        all_labels = labels;
        return result;
    }
    if ((uintptr_t)__builtin_frame_address(0) - (uintptr_t)program->stack_needed <
        thread->stack_limit) {
        throw_stack_overflow(thread);
        return result;
    }
    value *const s = __builtin_alloca(program->frame_slots * sizeof(value));
    for (uint32_t i = 0; i < program->given_slots; i++)
        s[i] = from[slots[i]];
    /* The class is on the stack to keep its loader alive. */
    struct class *volatile const class = program->method->class;
    struct object *volatile locked = NULL;
    struct site site = {.method = program->method};
    struct frame frame = {thread->top, &site};
    atomic_signal_fence(memory_order_release);
    thread->top = &frame;
    struct instruction *ip = NULL;
    GO(program->code);

    UNARY_OPERATIONS(UNARY)
    BINARY_OPERATIONS(BINARY)
    COMPARISONS(COMPARE)
    WIDTHS(ACCESS) /* NOLINT(bugprone-signed-char-misuse,cert-str34-c): a byte has a sign. */

MOVE: A = B; NEXT;
CONSTANT: A = ip->constant; NEXT;
/* A test of null resolves nothing. */
RESOLVE_CAST: UNLESS(!B.ref, RESOLVE); NEXT;
RESOLVE_TEST: UNLESS(!B.ref, RESOLVE); A.j = 0; NEXT;
RESOLVE: {
    NOTE_PC;
    const void *label = quicken(thread, site.method, ip);
    UNLESS(label, unwind);
    goto *label;
}

GOTO: GO(target_of(ip));
IF_SAME: BRANCH(B.ref == C.ref);
IF_NOT_SAME: BRANCH(B.ref != C.ref);
IF_NULL: BRANCH(!B.ref);
IF_NOT_NULL: BRANCH(B.ref);
TABLE_SWITCH: {
    const uint32_t index = (uint32_t)B.i - (uint32_t)ip->number;
    GO(target_of(ip + 1 + (index < ip->c ? index : ip->c)));
}
LOOKUP_SWITCH: GO(target_of(find_case(ip + 1, ip->c, B.i)));
JSR: A.j = ip + 1 - program->code; GO(target_of(ip));
RET: GO(program->code + B.j);
LOOP: {
    atomic_store_explicit(&site.method->loop_pc, ip->pc, memory_order_relaxed);
    const struct osr_entry *entry = find_osr_entry(site.method, ip->pc);
    if (__builtin_expect(!entry, 1) || (uintptr_t)s < thread->stack_limit)
        GO(target_of(ip));
    thread->top = frame.caller;
    result = entry->code(thread, site.method, s);
    goto leave;
}

CALL_STATIC: CALL(ip->call->method);
CALL_DIRECT: UNLESS(B.ref, null_pointer); CALL(ip->call->method);
CALL_VTABLE: UNLESS(B.ref, null_pointer); CALL(B.ref->class->vtable[ip->call->method->index]);
CALL_ITABLE: {
    UNLESS(B.ref, null_pointer);
    NOTE_PC;
    struct method *found = class_dispatch(thread, B.ref->class, ip->call->method);
    UNLESS(found, unwind);
    CALL(found);
}

NEW: ALLOCATE(heap_allocate(thread, ip->class, ip->class->instance_size));
NEW_ARRAY: ALLOCATE(new_array(thread, ip->class, B.i));
NEW_MULTI_ARRAY: ALLOCATE(new_multi_array(thread, ip->class, ip->c, &B));
LENGTH: UNLESS(B.ref, null_pointer); A.j = B.ref->length; NEXT;
STORE_BYTE_OR_BOOLEAN:
    CHECK_ELEMENT;
    ELEMENTS(B.ref, int8_t)[(uint32_t)C.i] =
        (int8_t)(B.ref->class == vm.primitive_arrays[CF_BOOLEAN_ARRAY] ? A.i & 1 : A.i);
    NEXT;
STORE_REFERENCE:
    CHECK_ELEMENT;
    UNLESS(!A.ref || class_is_subtype(A.ref->class, B.ref->class->element), bad_store);
    ELEMENTS(B.ref, struct object *)[(uint32_t)C.i] = A.ref;
    NEXT;
PUT_VOLATILE:
    UNLESS(ip->field->address || B.ref, null_pointer);
    put_volatile(ip->field->address ? ip->field->address : (char *)B.ref + ip->field->offset,
                 ip->field->type, A);
    NEXT;
CHECK_CAST: UNLESS(!B.ref || class_is_subtype(B.ref->class, ip->class), bad_cast); NEXT;
INSTANCE_OF: A.j = B.ref && class_is_subtype(B.ref->class, ip->class); NEXT;

LOCK: UNLESS(B.ref, null_pointer); NOTE_PC; UNLESS(monitor_enter(thread, B.ref), unwind); NEXT;
UNLOCK: UNLESS(B.ref, null_pointer); NOTE_PC; UNLESS(monitor_exit(thread, B.ref), unwind); NEXT;
LOCK_METHOD: {
    struct object *object = site.method->flags & ACC_STATIC ? class->mirror : s[0].ref;
    UNLESS(monitor_enter(thread, object), leave);
    locked = object;
    NEXT;
}

COUNT: counter_add_one(ip->pointer); NEXT;
PROBE: probe_count(ip->pointer, thread->id); NEXT;
RECORD_CLASS:
    if (B.ref)
        receiver_site_record(ip->pointer, B.ref->class);
    NEXT;

null_pointer: NOTE_PC; throw_null_pointer(thread); goto unwind;
zero: NOTE_PC; throw_divide_by_zero(thread); goto unwind;
bad_index: NOTE_PC; throw_index(thread, C.i, B.ref->length); goto unwind;
bad_store: NOTE_PC; throw_array_store(thread, A.ref->class); goto unwind;
bad_cast: NOTE_PC; throw_class_cast(thread, B.ref->class, ip->class); goto unwind;
THROW: UNLESS(B.ref, null_pointer); thread->exception = B.ref;
unwind:
    result.j = 0; /* so that nothing stays alive by it */
    NOTE_PC;
    ip = find_landing(thread, program, ip->pc);
    UNLESS(ip, leave);
    s[site.method->code->max_locals].ref = thread->exception;
    thread->exception = NULL;
    GO(ip);

RETURN: result = B;
leave:
    if (locked)
        monitor_exit(thread, locked);
    thread->top = frame.caller;
    return result;
}
/* clang-format on */
