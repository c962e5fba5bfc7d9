#include "hosts/emvm/runtime/stack.h"

#include "hosts/classfile/graph.h"
#include "hosts/emvm/runtime/heap.h"
#include "hosts/emvm/runtime/java.h"
#include "hosts/emvm/runtime/loader.h"
#include "hosts/emvm/runtime/module.h"
#include "hosts/emvm/runtime/text.h"

#include <string.h>

enum {
    NO_LINE = -1,
    NATIVE_LINE = -2
};

static bool is_plumbing(const struct method *method)
{
    const struct class *class = method->class;
    if (method->marks & MARK_LAMBDA_FORM)
        return true;
    if (!class->loader->is_trusted)
        return false;
    if (strcmp(class->name, "java/lang/reflect/Method") == 0)
        return strcmp(method->name, "invoke") == 0;
    return class->super &&
           strcmp(class->super->name, "jdk/internal/reflect/MethodAccessorImpl") == 0;
}

void walk_skip_plumbing(struct walk *walk)
{
    while (walk->site && is_plumbing(walk->site->method))
        walk_step(walk);
}

int32_t stack_record(struct walk walk, struct stack_entry *entries, int32_t most)
{
    int32_t depth = 0;
    for (; walk.site && depth < most; walk_step(&walk)) {
        const struct site *site = walk.site;
        if (method_is_hidden(site->method))
            continue;
        if (entries)
            entries[depth] = (struct stack_entry){site->method->class, site->method, site->pc};
        depth++;
    }
    return depth;
}

void stack_describe(struct thread *thread, struct object *element, const struct method *method,
                    uint32_t pc)
{
    struct class *class = method->class;
    struct object *loader = class->loader->object;
    const value mirror = ref_value(class_mirror(thread, class));
    const uint32_t line = method->code ? cf_line_at(class->file, method->code, pc) : 0;
    const char *file = class->file->source_file;
    MEMBER(element, "declaringClassObject", struct object *) = mirror.ref;
    MEMBER(element, "declaringClass", struct object *) =
        call_virtual(thread, "getName", "()Ljava/lang/String;", &mirror).ref;
    MEMBER(element, "methodName", struct object *) = string_constant(thread, method->name);
    MEMBER(element, "fileName", struct object *) = file ? string_constant(thread, file) : NULL;
    MEMBER(element, "lineNumber", int32_t) = line                         ? (int32_t)line
                                             : method->flags & ACC_NATIVE ? NATIVE_LINE
                                                                          : NO_LINE;
    if (loader)
        MEMBER(element, "classLoaderName", struct object *) =
            MEMBER(loader, "name", struct object *);
    if (class->package->module) {
        MEMBER(element, "moduleName", struct object *) =
            MEMBER(class->package->module, "name", struct object *);
        MEMBER(element, "moduleVersion", struct object *) = class->package->module_version;
    }
}

struct object *stack_trace_of(struct thread *thread, struct object *other, int32_t most)
{
    struct stack_entry *entries = gc_allocate((size_t)most * sizeof *entries);
    int32_t depth = -1;
    pthread_mutex_lock(&thread_lock);
    const struct thread *running = THREAD_OF(other);
    if (running) {
        GC_stop_world_external();
        depth = stack_record(walk_start(running), entries, most);
        GC_start_world_external();
    }
    pthread_mutex_unlock(&thread_lock);
    struct object *trace =
        running ? boot_array(thread, "java/lang/StackTraceElement", (uint32_t)depth) : NULL;
    for (int32_t i = 0; trace && i < depth && !thread->exception; i++) {
        struct object *element = new_object(thread, trace->class->element);
        if (element)
            stack_describe(thread, element, entries[i].method, (uint32_t)entries[i].pc);
        ELEMENTS(trace, struct object *)[i] = element;
    }
    return trace;
}
