/* Stack traces, StackWalker, and who has called. */
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/classes/method_handle.h"
#include "hosts/emvm/jdk/natives/natives.h"
#include "hosts/emvm/runtime/heap.h"
#include "hosts/emvm/runtime/loader.h"
#include "hosts/emvm/runtime/stack.h"

/* The modes of a StackWalker. */
enum {
    ONLY_CLASSES = 0x2,
    FOR_CALLER = 0x4,
    SHOWS_HIDDEN = 0x20
};

static void skip_methods(struct walk *walk, const char *name, struct object *throwable)
{
    while (walk->site && strcmp(walk->site->method->name, name) == 0 &&
           class_is_subtype(throwable->class, walk->site->method->class))
        walk_step(walk);
}

/* A throwable's `backtrace` is an Object[] that holds stack entries. */
JVM(struct object *, FillInStackTrace, struct object *throwable)
{
    struct walk walk = walk_start(thread);
    skip_methods(&walk, "fillInStackTrace", throwable);
    skip_methods(&walk, "<init>", throwable);
    const int32_t depth = stack_record(walk, NULL, MAX_TRACE_DEPTH);
    struct object *trace =
        new_array(thread, class_array_of(vm.object_class),
                  depth * (int32_t)(sizeof(struct stack_entry) / sizeof(void *)));
    if (!trace)
        return NULL;
    MEMBER(throwable, "depth", int32_t) =
        stack_record(walk, ELEMENTS(trace, struct stack_entry), depth);
    MEMBER(throwable, "backtrace", struct object *) = trace;
    return throwable;
}

JVM(void, InitStackTraceElementArray, struct object *elements, struct object *throwable)
{
    struct object *trace = MEMBER(throwable, "backtrace", struct object *);
    for (int32_t i = 0; i < elements->length && !thread->exception; i++) {
        const struct stack_entry *entry = &ELEMENTS(trace, struct stack_entry)[i];
        stack_describe(thread, ELEMENTS(elements, struct object *)[i], entry->method,
                       (uint32_t)entry->pc);
    }
}

JVM(void, InitStackTraceElement, struct object *element, struct object *frame)
{
    stack_describe(thread, element,
                   member_name_method(MEMBER(frame, "memberName", struct object *)),
                   MEMBER(frame, "bci", uint32_t));
}

JVM_IGNORED(GetExtendedNPEMessage)

JVM(struct object *, DumpThreads, STATIC, struct object *threads)
{
    struct object *traces =
        boot_array(thread, "[Ljava/lang/StackTraceElement;", (uint32_t)threads->length);
    for (int32_t i = 0; i < threads->length && !thread->exception; i++)
        ELEMENTS(traces, struct object *)
    [i] = stack_trace_of(thread, ELEMENTS(threads, struct object *)[i], MAX_TRACE_DEPTH);
    return traces;
}

/* Fills a batch of frames, and returns its end. */
JVM(int32_t, MoreStackWalk, UNUSED struct object *walker, int64_t mode, struct walk *walk,
    int32_t count, int32_t start, struct object *frames)
{
    const bool shows_hidden = (mode & (SHOWS_HIDDEN | FOR_CALLER)) == SHOWS_HIDDEN;
    int32_t end = start;
    for (; walk->site && end < start + count; walk_step(walk)) {
        struct method *method = walk->site->method;
        if (method_is_hidden(method) && !shows_hidden)
            continue;
        struct object **frame = &ELEMENTS(frames, struct object *)[end++];
        if (mode & ONLY_CLASSES) {
            *frame = class_mirror(thread, method->class);
        } else {
            member_name_set(thread, MEMBER(*frame, "memberName", struct object *), method);
            MEMBER(*frame, "bci", uint32_t) = walk->site->pc;
        }
    }
    return end;
}

static bool is_of_walker(const struct method *method)
{
    return strcmp(method->class->name, "java/lang/StackWalker") == 0 ||
           starts_with(method->class->name, "java/lang/StackStreamFactory$");
}

JVM(struct object *, CallStackWalk, struct object *walker, int64_t mode, int32_t skipped,
    int32_t count, int32_t start, struct object *frames)
{
    struct walk walk = walk_start(thread);
    while (walk.site && is_of_walker(walk.site->method))
        walk_step(&walk);
    for (int32_t i = 0; i < skipped; i++)
        walk_step(&walk);
    const int32_t end = JVM_MoreStackWalk(thread, walker, mode, &walk, count, start, frames);
    const value arguments[] = {{.ref = walker},    {.bits = (uintptr_t)&walk}, {0},
                               int_value(skipped), int_value(count),           int_value(start),
                               int_value(end)};
    return call_virtual(thread, "doStackWalk", "(JIIII)Ljava/lang/Object;", arguments).ref;
}

/* It is bound directly, so the first frame is that of the method that asks. */
JVM(struct object *, GetCallerClass)
{
    struct walk walk = walk_start(thread);
    walk_step(&walk);
    walk_skip_plumbing(&walk);
    if (!walk.site)
        return NULL;
    struct class *class = walk.site->method->class;
    return class_mirror(thread, class->written_for ? class->written_for : class);
}

JVM(struct object *, GetClassContext)
{
    uint32_t most = 0;
    for (struct walk walk = walk_start(thread); walk.site; walk_step(&walk))
        most++;
    struct object *classes = boot_array(thread, vm.class_class->name, most);
    int32_t count = 0;
    struct walk walk = walk_start(thread);
    for (walk_skip_plumbing(&walk); classes && walk.site; walk_skip_plumbing(&walk)) {
        const struct method *method = walk.site->method;
        if (!(method->flags & ACC_NATIVE))
            ELEMENTS(classes, struct object *)[count++] = class_mirror(thread, method->class);
        walk_step(&walk);
    }
    return shorten(classes, count);
}

JVM(struct object *, LatestUserDefinedLoader)
{
    for (struct walk walk = walk_start(thread); walk.site; walk_step(&walk)) {
        const struct loader *loader = walk.site->method->class->loader;
        if (!loader->is_trusted && !loader_is_jdk(loader))
            return loader->object;
    }
    return NULL;
}

const struct native trace_natives[] = {
    IN("java/lang/Throwable"),
    FORWARD("fillInStackTrace(I)", FillInStackTrace),
    IN("jdk/internal/reflect/Reflection"),
    FORWARD("getCallerClass", GetCallerClass),
    {0},
};
