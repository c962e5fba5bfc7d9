#include "hosts/emvm/runtime/throw.h"

#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/base/options.h"
#include "hosts/emvm/runtime/java.h"
#include "hosts/emvm/runtime/loader.h"
#include "hosts/emvm/runtime/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local bool is_making_exception;

static void make_and_throw(struct thread *thread, const char *name, const char *message,
                           struct object *cause)
{
    if (!vm.out_of_memory)
        fatal("cannot start: %s: %s", name, message ? message : "");
    const uintptr_t limit = thread->stack_limit;
    const bool was_making = is_making_exception;
    /* Making an exception runs Java code, which may go some way past the limit. */
    thread->stack_limit -= was_making ? 0 : thread->stack_reserve / 8;
    is_making_exception = true;
    thread->exception = NULL;
    value arguments[2] = {{0}, {.ref = message ? string_new(thread, message) : NULL}};
    struct object *exception =
        construct(thread, name, message ? "(Ljava/lang/String;)V" : "()V", arguments);
    if (exception && cause)
        MEMBER(exception, "cause", struct object *) = cause;
    if (exception)
        thread->exception = exception;
    is_making_exception = was_making;
    thread->stack_limit = limit;
}

void throw_new(struct thread *thread, const char *name, const char *format, ...)
{
    char *message = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (format && vasprintf(&message, format, arguments) < 0)
        message = NULL;
    va_end(arguments);
    make_and_throw(thread, name, message, NULL);
    free(message);
}

void throw_wrapped(struct thread *thread, const char *name, const char *message)
{
    make_and_throw(thread, name, message, thread->exception);
}

bool throw_is_pending(struct thread *thread, const char *name)
{
    const struct class *class = loader_find_own(vm.boot_loader, name);
    return class && thread->exception && class_is_subtype(thread->exception->class, class);
}

void throw_null_pointer(struct thread *thread)
{
    make_and_throw(thread, "java/lang/NullPointerException", NULL, NULL);
}

void throw_divide_by_zero(struct thread *thread)
{
    make_and_throw(thread, "java/lang/ArithmeticException", "/ by zero", NULL);
}

void throw_index(struct thread *thread, int32_t index, int32_t length)
{
    throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException",
              "Index %" PRId32 " out of bounds for length %" PRId32, index, length);
}

void throw_class_cast(struct thread *thread, const struct class *from, const struct class *to)
{
    const value classes[] = {{.ref = class_mirror(thread, (struct class *)(uintptr_t)from)},
                             {.ref = class_mirror(thread, (struct class *)(uintptr_t)to)}};
    struct object *message =
        call_static(thread, OWN_PACKAGE "/Failures", "ofCast",
                    "(Ljava/lang/Class;Ljava/lang/Class;)Ljava/lang/String;", classes)
            .ref;
    char *text = message ? string_text(message) : NULL;
    if (text)
        make_and_throw(thread, "java/lang/ClassCastException", text, NULL);
    free(text);
}

static void throw_about_class(struct thread *thread, const char *name, const char *class_name)
{
    char *dotted = dotted_name(class_name);
    make_and_throw(thread, name, dotted, NULL);
    free(dotted);
}

void throw_array_store(struct thread *thread, const struct class *stored)
{
    throw_about_class(thread, "java/lang/ArrayStoreException", stored->name);
}

void throw_class_not_found(struct thread *thread, const char *name)
{
    throw_about_class(thread, "java/lang/ClassNotFoundException", name);
}

void throw_stack_overflow(struct thread *thread)
{
    if (is_making_exception && vm.stack_overflow)
        thread->exception = vm.stack_overflow;
    else
        make_and_throw(thread, "java/lang/StackOverflowError", NULL, NULL);
}

void throw_out_of_memory(struct thread *thread)
{
    if (!vm.out_of_memory)
        fatal("the heap is too small to start in");
    if (options.exits_when_full) {
        puts("Terminating due to java.lang.OutOfMemoryError: Java heap space");
        upcalls.exit(OUT_OF_MEMORY);
    }
    thread->exception = vm.out_of_memory;
}

void throw_unsupported(struct thread *thread, const char *feature)
{
    const struct method *method = thread->top->site->method;
    char *dotted = dotted_name(method->class->name);
    throw_new(thread, "java/lang/UnsatisfiedLinkError", "emvm does not support %s (%s.%s)", feature,
              dotted, method->name);
    free(dotted);
}

void throw_no_code(struct thread *thread, const struct method *method)
{
    throw_new(thread, "java/lang/AbstractMethodError", "%s.%s%s", method->class->name, method->name,
              method->descriptor);
}
