/* Class initialisation, as in JVMS 5.5. */
#include "hosts/classfile/class.h"
#include "hosts/emvm/base/descriptor.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/classes/resolve.h"
#include "hosts/emvm/runtime/java.h"
#include "hosts/emvm/runtime/text.h"

/* These guard every class's `state` and `initializer`. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;

static bool set_constant(struct thread *thread, struct class *class, uint32_t number)
{
    const struct cf_class *file = class->file;
    const struct field *field = &class->fields[number];
    struct cf_cursor body;
    if (!field->address ||
        !cf_find_attribute(file, file->fields[number].attributes, "ConstantValue", &body))
        return true;
    const uint16_t index = cf_take_u2(&body);
    if (field->type == 'L' && cf_constant_at(file, index, CF_STRING))
        *(struct object **)field->address = resolve_string(thread, class, index);
    else if (field->type != 'L' && index < file->constant_count)
        memcpy(field->address, &file->constants[index].bits, 1U << type_shift(field->type));
    return !thread->exception;
}

static bool has_default_method(const struct class *interface)
{
    for (uint32_t i = 0; i < interface->method_count; i++) {
        if (!(interface->methods[i].flags & (ACC_ABSTRACT | ACC_STATIC)))
            return true;
    }
    return false;
}

static bool initialize_interfaces(struct thread *thread, const struct class *class)
{
    for (uint32_t i = 0; i < class->direct_interface_count; i++) {
        struct class *interface = class->interfaces[i];
        if (!initialize_interfaces(thread, interface) ||
            (has_default_method(interface) && !class_initialize(thread, interface)))
            return false;
    }
    return true;
}

static bool run_initializers(struct thread *thread, struct class *class)
{
    for (uint32_t i = 0; i < class->field_count; i++) {
        if (!set_constant(thread, class, i))
            return false;
    }
    if (class->super && !(class->flags & ACC_INTERFACE) &&
        !(class_initialize(thread, class->super) && initialize_interfaces(thread, class)))
        return false;
    struct method *method = class_own_method(class, "<clinit>", "()V");
    if (method && method->flags & ACC_STATIC)
        upcalls.invoke(thread, method, NULL);
    return !thread->exception;
}

/* Keeps a description of the pending exception, as the cause of later uses' errors. */
static void record_failure(struct thread *thread, struct class *class)
{
    const value thrown = ref_value(thread->exception);
    thread->exception = NULL;
    class->initializer_error = call_static(thread, OWN_PACKAGE "/Failures", "ofInitializer",
                                           "(Ljava/lang/Throwable;)Ljava/lang/Throwable;", &thrown)
                                   .ref;
    thread->exception = thrown.ref;
    if (!throw_is_pending(thread, "java/lang/Error"))
        throw_wrapped(thread, "java/lang/ExceptionInInitializerError", NULL);
}

static void throw_failed(struct thread *thread, const struct class *class)
{
    char *name = dotted_name(class->name);
    char *message = format_text("Could not initialize class %s", name);
    thread->exception = class->initializer_error;
    throw_wrapped(thread, "java/lang/NoClassDefFoundError", message);
    free(message);
    free(name);
}

/* Returns the state that the class was in. If that is CLASS_LINKED, this thread now has the job. */
static enum class_state claim(struct thread *thread, struct class *class)
{
    pthread_mutex_lock(&lock);
    while (class->state == CLASS_INITIALIZING && class->initializer != thread)
        pthread_cond_wait(&finished, &lock);
    const enum class_state state = class->state;
    if (state == CLASS_LINKED) {
        class->state = CLASS_INITIALIZING;
        class->initializer = thread;
    }
    pthread_mutex_unlock(&lock);
    return state;
}

bool class_initialize(struct thread *thread, struct class *class)
{
    if (class->state == CLASS_READY || class->initializer == thread)
        return true;
    if (!class_mirror(thread, class))
        return false;
    const enum class_state state = claim(thread, class);
    if (state == CLASS_FAILED)
        throw_failed(thread, class);
    if (state != CLASS_LINKED)
        return state != CLASS_FAILED;
    const bool succeeded = run_initializers(thread, class);
    if (!succeeded)
        record_failure(thread, class);
    pthread_mutex_lock(&lock);
    class->state = succeeded ? CLASS_READY : CLASS_FAILED;
    class->initializer = NULL;
    pthread_cond_broadcast(&finished);
    pthread_mutex_unlock(&lock);
    return succeeded;
}
