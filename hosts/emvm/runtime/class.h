/* Classes and their members.
 *
 * A `struct class` is in the collected heap, and keeps its loader alive. Its methods and fields are
 * in the loader's own memory, and keep nothing alive. Nothing here moves, and only the atomic
 * members change once a class can be found. */
#ifndef EMVM_CLASS_H
#define EMVM_CLASS_H

#include "hosts/emvm/runtime/object.h"

struct cf_class;
struct cf_code;
struct package;
struct program;

enum {
    ACC_PUBLIC = 0x1,
    ACC_PRIVATE = 0x2,
    ACC_PROTECTED = 0x4,
    ACC_STATIC = 0x8,
    ACC_FINAL = 0x10,
    ACC_SYNCHRONIZED = 0x20,
    ACC_VOLATILE = 0x40,
    ACC_NATIVE = 0x100,
    ACC_INTERFACE = 0x200,
    ACC_ABSTRACT = 0x400
};

struct field {
    struct class *class;
    const char *name;
    const char *descriptor;
    void *address;   /* of a static field */
    uint32_t offset; /* in the object, or for a static field from class->statics */
    uint16_t flags;
    char type; /* one of ZBCSIJFDL. A field is as wide as an array element of its type. */
};

/* How every method is called, whether it is interpreted, compiled or written in C: as the C
 * function
 *
 *     value entry(struct thread *, struct method *, value first, value second, ...)
 *
 * with one `value` for each argument, the receiver first. The caller has checked the receiver for
 * null and has initialised a static method's class; afterwards it tests thread->exception. The
 * callee checks the stack's depth, and takes the lock if it is synchronized. */
typedef void (*entry_point)(void);

/* A way from an interpreted loop into compiled code. The operand stack is empty. The code runs the
 * rest of the method; the interpreter keeps and releases a synchronized method's lock. */
struct osr_entry {
    const struct osr_entry *next;
    uint32_t pc; /* of the loop's head */
    value (*code)(struct thread *thread, struct method *method, value *locals);
};

enum dispatch {
    DISPATCH_DIRECT, /* static, private, final or a constructor */
    DISPATCH_VTABLE, /* receiver->class->vtable[method->index] */
    DISPATCH_ITABLE  /* receiver->class->itable[method->index], as in class_dispatch */
};

/* The JDK's annotations on its own methods. */
enum {
    MARK_HIDDEN = 1,
    MARK_LAMBDA_FORM = 2,
    MARK_CALLER_SENSITIVE = 4
};

struct method {
    _Atomic(entry_point) entry;
    _Atomic(struct program *) program; /* the interpreter's code, from the first run on */
    _Atomic(const struct osr_entry *) osr;
    struct class *class;
    const char *name;
    const char *descriptor;
    const char *arguments;         /* one of IJFDL for each argument, the receiver first */
    const struct cf_code *code;    /* never changed; NULL if it is abstract or in C */
    void *compiled;                /* the compilers' own */
    _Atomic(void *) native;        /* what an entry point in C needs: mostly a function to call */
    _Atomic(void *) native_layout; /* of that function's arguments, for libffi */
    uint32_t index;
    uint32_t checksum; /* from its first run on */
    enum dispatch dispatch;
    uint16_t flags;
    uint16_t argument_count;
    uint16_t argument_slots;
    _Atomic uint16_t loop_pc; /* the head of the loop that the interpreter last went round */
    char result;              /* one of VZBCSIJFDL */
    uint8_t marks;
    /* Some loaded class has another method in this one's place in its vtable. */
    _Atomic bool is_overridden;
    _Atomic bool is_started; /* the EM has been told of it */
};

static inline const struct osr_entry *find_osr_entry(const struct method *method, uint32_t pc)
{
    const struct osr_entry *entry = method->osr;
    while (entry && entry->pc != pc)
        entry = entry->next;
    return entry;
}

enum {
    /* Where a java.lang.Class has its `struct class *`, a ClassLoader its `struct loader *`, and a
     * MemberName its method or field. */
    VM_FIELD = sizeof(struct object),
    DISPLAY_SIZE = 8,
    ITABLE_SIZE = 32
};

/* What an interface method means for one class. It never changes. */
struct itable_entry {
    const struct method *declared;
    struct method *target;
    const struct itable_entry *next;
};

enum class_state {
    CLASS_READY,
    CLASS_LINKED,
    CLASS_INITIALIZING,
    CLASS_FAILED
};

struct class
{
    /* The superclasses by depth, Object first and the class itself last, as far as they fit. */
    struct class *display[DISPLAY_SIZE];
    /* The class's place in displays; DISPLAY_SIZE for interfaces, arrays and very deep classes. */
    uint32_t depth;
    _Atomic(enum class_state) state;
    uint32_t instance_size; /* in bytes, a multiple of GRANULE */
    uint16_t flags;
    char type;             /* the letter of a primitive type, and L for any other */
    uint8_t element_shift; /* log2 of the size of an array's element */
    bool is_hidden;        /* it cannot be found by its name, and stack traces leave it out */
    struct class *element; /* NULL unless it is an array */
    struct class *super;
    _Atomic(const struct class *) last_supertype; /* that class_is_subtype_slow found */
    _Atomic(struct class *) array;                /* of this class, once there is one */
    _Atomic(struct object *) mirror;              /* its java.lang.Class, once there is one */
    uint64_t interface_bits;                      /* the interface_bit of each that it has */
    struct loader *loader;
    struct package *package;
    struct class *written_for; /* the caller, if emvm's linker wrote this class for a call site */
    _Atomic(struct class *) nest_host; /* once it is known */
    struct object *protection_domain;
    struct object *signers;
    _Atomic(const struct failure *) failures; /* of resolution */
    struct object *initializer_error;         /* why it is CLASS_FAILED */
    const char *name;                         /* "java/lang/String", "[I", "int" */
    const struct cf_class *file;
    _Atomic(void *) *resolved; /* by constant-pool index: see resolve.h */
    void *statics;
    _Atomic(struct thread *) initializer; /* while it is CLASS_INITIALIZING */
    struct class **interfaces;            /* the direct ones first, then all that it inherits */
    struct field *fields;
    struct method *methods;
    uint32_t direct_interface_count;
    uint32_t interface_count;
    uint32_t field_count;
    uint32_t method_count;
    uint32_t fields_end; /* where a subclass's fields can start */
    uint32_t vtable_size;
    _Atomic(const struct itable_entry *) itable[ITABLE_SIZE]; /* never NULL; filled on demand */
    struct method *vtable[];
};

/* A class with a place in the hierarchy and its superclass's vtable, and no members yet. */
struct class *class_create(struct loader *loader, const char *name, struct class *super,
                           uint32_t vtable_room);

/* The class of a primitive type or void, by its letter; NULL for any other letter. */
struct class *class_primitive(char type);

struct class *class_array_of(struct class *element);
struct object *class_mirror(struct thread *thread, struct class *class);

enum field_kind {
    INSTANCE_FIELD = 1,
    STATIC_FIELD = 2,
    ANY_FIELD = 3
};

/* These three search supertypes too, run no Java code, and return NULL if there is no such member.
 * A field's descriptor may be NULL.
 * class_select gives the method that a call of `declared` runs on an instance of `class`. */
struct field *class_find_field(const struct class *class, const char *name, const char *descriptor,
                               enum field_kind kind);
struct method *class_find_method(const struct class *class, const char *name,
                                 const char *descriptor);
struct method *class_select(const struct class *class, struct method *declared);

/* Searches up from a class for an instance method like this one, as invokespecial does. NULL if
 * default methods conflict. */
struct method *class_select_from(const struct class *class, const struct method *like);

struct method *class_own_method(const struct class *class, const char *name,
                                const char *descriptor);

bool class_is_subtype_slow(struct class *class, const struct class *target);
struct method *class_dispatch_slow(struct thread *thread, struct class *class,
                                   struct method *declared);

/* A class that lacks this bit does not have the interface. Many interfaces share each bit. */
static inline uint64_t interface_bit(const struct class *interface)
{
    return UINT64_C(1) << ((uintptr_t)interface * UINT64_C(0x9E3779B97F4A7C15) >> 58);
}

static inline bool class_is_subtype(struct class *class, const struct class *target)
{
    if (target->depth < DISPLAY_SIZE)
        return class->display[target->depth] == target;
    return class == target || class->last_supertype == target ||
           class_is_subtype_slow(class, target);
}

/* The target of a DISPATCH_ITABLE method. */
static inline struct method *class_dispatch(struct thread *thread, struct class *class,
                                            struct method *declared)
{
    const struct itable_entry *entry = class->itable[declared->index];
    return entry->declared == declared ? entry->target
                                       : class_dispatch_slow(thread, class, declared);
}

/* What a virtual call of any method runs, on an instance of the class that declares it. */
static inline struct method *class_target(struct thread *thread, struct class *class,
                                          struct method *declared)
{
    if (declared->dispatch == DISPATCH_ITABLE)
        return class_dispatch(thread, class, declared);
    return declared->dispatch == DISPATCH_VTABLE ? class->vtable[declared->index] : declared;
}

#endif
