/* Stack traces, and who has called. */
#include "hosts/classfile/graph.h"
#include "hosts/emvm/heap.h"
#include "hosts/emvm/loader.h"
#include "hosts/emvm/natives/natives.h"

#include <string.h>

enum {
    MAX_DEPTH = 1024
};

/* A throwable's `backtrace` is an array of these, which only this file reads. */
struct entry {
    struct class *class; /* keeps the method's loader alive */
    const struct method *method;
    uintptr_t pc;
};

/* A walk down the stack, through inlined calls too, that leaves out hidden classes. */
struct walk {
    const struct frame *frame;
    const struct site *site; /* NULL at the end */
};

static void step(struct walk *walk)
{
    do {
        walk->site = walk->site ? walk->site->inlined_into : NULL;
        for (; !walk->site && walk->frame; walk->frame = walk->frame->caller)
            walk->site = walk->frame->site;
    } while (walk->site && walk->site->method->class->is_hidden);
}

static struct walk start_walk(const struct thread *thread)
{
    struct walk walk = {thread->top, NULL};
    step(&walk);
    return walk;
}

static void skip_methods(struct walk *walk, const char *name, struct object *throwable)
{
    while (walk->site && strcmp(walk->site->method->name, name) == 0 &&
           class_is_subtype(throwable->class, walk->site->method->class))
        step(walk);
}

NATIVE(struct object *, fill_in_stack_trace, struct object *throwable)
{
    struct walk walk = start_walk(thread);
    skip_methods(&walk, "fillInStackTrace", throwable);
    skip_methods(&walk, "<init>", throwable);
    int32_t depth = 0;
    for (struct walk ahead = walk; ahead.site && depth < MAX_DEPTH; step(&ahead))
        depth++;
    struct object *trace = new_array(thread, class_array_of(vm.object_class),
                                     depth * (int32_t)(sizeof(struct entry) / sizeof(void *)));
    if (!trace)
        return NULL;
    struct entry *entries = ELEMENTS(trace, struct entry);
    for (int32_t i = 0; i < depth && walk.site; i++, step(&walk))
        entries[i] = (struct entry){walk.site->method->class, walk.site->method, walk.site->pc};
    MEMBER(throwable, "backtrace", struct object *) = trace;
    MEMBER(throwable, "depth", int32_t) = depth;
    return throwable;
}

static void set_text(struct thread *thread, struct object *element, const char *name,
                     const char *text)
{
    MEMBER(element, name, struct object *) = text ? string_new(thread, text) : NULL;
}

static void describe(struct thread *thread, struct object *element, const struct entry *entry)
{
    const struct cf_class *file = entry->method->pool->file;
    const struct loader *loader = entry->class->loader;
    const uint32_t line = cf_line_at(file, entry->method->code, (uint32_t)entry->pc);
    MEMBER(element, "declaringClass", struct object *) =
        string_from_class_name(thread, entry->class->name);
    set_text(thread, element, "methodName", entry->method->name);
    set_text(thread, element, "fileName", file->source_file);
    set_text(thread, element, "moduleName", loader == vm.boot_loader ? "java.base" : NULL);
    MEMBER(element, "lineNumber", int32_t) = line ? (int32_t)line : -1;
    if (loader->can_unload)
        MEMBER(element, "classLoaderName", struct object *) =
            MEMBER(loader->object, "name", struct object *);
}

NATIVE(void, init_elements, struct object *elements, struct object *throwable)
{
    struct object *trace = MEMBER(throwable, "backtrace", struct object *);
    for (int32_t i = 0; i < elements->length && !thread->exception; i++)
        describe(thread, ELEMENTS(elements, struct object *)[i], &ELEMENTS(trace, struct entry)[i]);
}

NATIVE(struct object *, get_caller_class)
{
    struct walk walk = start_walk(thread);
    step(&walk);
    return walk.site ? class_mirror(thread, walk.site->method->class) : NULL;
}

const struct native trace_natives[] = {
    IN("java/lang/Throwable"),
    BIND("fillInStackTrace(I)", fill_in_stack_trace),
    IN("java/lang/NullPointerException"),
    IGNORE("getExtendedNPEMessage"),
    IN("java/lang/StackTraceElement"),
    BIND("initStackTraceElements", init_elements),
    IGNORE("computeFormat"),
    IN("jdk/internal/reflect/Reflection"),
    BIND("getCallerClass", get_caller_class),
    {0},
};
