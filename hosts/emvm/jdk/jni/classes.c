/* JNI's table of functions, and those in it for classes, members, exceptions and monitors. */
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/jdk/jni/functions.h"
#include "hosts/emvm/runtime/module.h"
#include "hosts/emvm/runtime/monitor.h"
#include "hosts/emvm/runtime/stack.h"

#define CLASS(reference) class_of(unwrap(reference))

static jint version(void)
{
    return JNI_VERSION_10;
}

static jint get_vm(ENV, JavaVM **found)
{
    *found = &java_vm;
    return JNI_OK;
}

/* A library's JNI_OnLoad finds classes as the class that loads the library would. */
static struct loader *calling_loader(struct thread *thread)
{
    static const char libraries[] = "jdk/internal/loader/NativeLibraries";
    const struct site *site = walk_start(thread).site;
    if (!site)
        return vm.app_loader ? vm.app_loader : vm.boot_loader;
    struct object *mirror =
        strcmp(site->method->class->name, libraries) == 0
            ? call_static(thread, libraries, "getFromClass", "()Ljava/lang/Class;", NULL).ref
            : NULL;
    return (mirror ? class_of(mirror) : site->method->class)->loader;
}

/* The JDK's libraries call this with an exception pending, in order to throw another. */
static jclass find_class(ENV, const char *name)
{
    struct object *pending = thread->exception;
    thread->exception = NULL;
    struct class *class = loader_load(thread, calling_loader(thread), name);
    if (!class || !class_initialize(thread, class))
        return NULL;
    thread->exception = pending;
    return wrap(thread, class_mirror(thread, class));
}

static jclass define_class(ENV, const char *name, jobject loader, const uint8_t *bytes, jsize size)
{
    return wrap(thread, define_class_in(thread, unwrap(loader), name, bytes, size, NULL));
}

static jclass superclass(ENV, jclass class)
{
    struct class *super = CLASS(class)->flags & ACC_INTERFACE ? NULL : CLASS(class)->super;
    return wrap(thread, mirror_or_null(thread, super));
}

static jboolean is_assignable(ENV, jclass from, jclass to)
{
    return class_is_subtype(CLASS(from), CLASS(to));
}

static jobject module_of(ENV, jclass class)
{
    return wrap(thread, class_module(CLASS(class)));
}

static jclass object_class(ENV, jobject object)
{
    return wrap(thread, class_mirror(thread, unwrap(object)->class));
}

static jboolean is_instance(ENV, jobject reference, jclass class)
{
    const struct object *object = unwrap(reference);
    return !object || class_is_subtype(object->class, CLASS(class));
}

static jobject allocate_object(ENV, jclass class)
{
    return wrap(thread, instantiate(thread, CLASS(class)));
}

static void *find_method(struct thread *thread, struct class *class, const char *name,
                         const char *descriptor, uint16_t is_static)
{
    if (!class_initialize(thread, class))
        return NULL;
    struct method *method = *name == '<' ? class_own_method(class, name, descriptor)
                                         : class_find_method(class, name, descriptor);
    if (method && (method->flags & ACC_STATIC) == is_static)
        return method;
    throw_new(thread, "java/lang/NoSuchMethodError", "%s", name);
    return NULL;
}

static void *find_field(struct thread *thread, struct class *class, const char *name,
                        const char *descriptor, uint16_t is_static)
{
    if (!class_initialize(thread, class))
        return NULL;
    struct field *field =
        class_find_field(class, name, descriptor, is_static ? STATIC_FIELD : INSTANCE_FIELD);
    if (field)
        return field;
    throw_new(thread, "java/lang/NoSuchFieldError", "%s", name);
    return NULL;
}

/* clang-format off */
#define FINDER(name, find, is_static) \
    static void *name(ENV, jclass class, const char *member, const char *descriptor) \
    { \
        return find(thread, CLASS(class), member, descriptor, is_static); \
    }
FINDER(method_id, find_method, 0)
FINDER(static_method_id, find_method, ACC_STATIC)
FINDER(field_id, find_field, 0)
FINDER(static_field_id, find_field, ACC_STATIC)
/* clang-format on */

static void *from_reflected_method(ENV, jobject object)
{
    struct method *method = reflected_method(unwrap(object));
    return class_initialize(thread, method->class) ? method : NULL;
}

static void *from_reflected_field(ENV, jobject object)
{
    struct field *field = reflected_field(unwrap(object));
    return class_initialize(thread, field->class) ? field : NULL;
}

static jobject to_reflected_method(ENV, UNUSED jclass class, struct method *method)
{
    return wrap(thread, reflect_method(thread, method));
}

static jobject to_reflected_field(ENV, UNUSED jclass class, struct field *field)
{
    return wrap(thread, reflect_field(thread, field));
}

/* A method that emvm has bound for itself stays so: compiled code may count on that. */
static jint register_natives(ENV, jclass class, const JNINativeMethod *natives, jint count)
{
    for (const JNINativeMethod *native = natives; native < natives + count; native++) {
        struct method *method = class_find_method(CLASS(class), native->name, native->signature);
        if (!method || !(method->flags & ACC_NATIVE)) {
            throw_new(thread, "java/lang/NoSuchMethodError", "%s.%s%s", CLASS(class)->name,
                      native->name, native->signature);
            return JNI_ERR;
        }
        if (method->entry == (entry_point)jni_entry)
            method->native = native->fnPtr;
    }
    return JNI_OK;
}

static jint unregister_natives(ENV, jclass reference)
{
    const struct class *class = CLASS(reference);
    for (uint32_t i = 0; i < class->method_count; i++) {
        if (class->methods[i].entry == (entry_point)jni_entry)
            class->methods[i].native = NULL;
    }
    return JNI_OK;
}

static jint throw_object(ENV, jthrowable exception)
{
    thread->exception = unwrap(exception);
    return JNI_OK;
}

static jint throw_message(ENV, jclass class, const char *message)
{
    thread->exception = NULL;
    struct method *constructor =
        find_method(thread, CLASS(class), "<init>", message ? "(Ljava/lang/String;)V" : "()V", 0);
    const value arguments[] = {{.ref = constructor ? instantiate(thread, CLASS(class)) : NULL},
                               {.ref = message ? string_new(thread, message) : NULL}};
    call_method(thread, constructor, arguments);
    if (!thread->exception)
        thread->exception = arguments[0].ref;
    return JNI_OK;
}

static jthrowable pending_exception(ENV)
{
    return wrap(thread, thread->exception);
}

static jboolean has_exception(ENV)
{
    return thread->exception != NULL;
}

static void clear_exception(ENV)
{
    thread->exception = NULL;
}

static void describe_exception(ENV)
{
    const value exception = ref_value(thread->exception);
    if (!exception.ref)
        return;
    thread->exception = NULL;
    char *name = string_text(MEMBER(thread->object, "name", struct object *));
    fprintf(stderr, "Exception in thread \"%s\" ", name);
    free(name);
    call_virtual(thread, "printStackTrace", "()V", &exception);
    thread->exception = NULL;
}

static void fatal_error(ENV, const char *message)
{
    fatal("fatal error in native method: %s", message);
}

static jint enter_monitor(ENV, jobject reference)
{
    struct object *object = unwrap(reference);
    if (!check_not_null(thread, object) || !monitor_enter(thread, object))
        return JNI_ERR;
    bag_add(&thread->monitors, object);
    return JNI_OK;
}

static jint exit_monitor(ENV, jobject reference)
{
    struct object *object = unwrap(reference);
    bag_remove(&thread->monitors, object);
    return check_not_null(thread, object) && monitor_exit(thread, object) ? JNI_OK : JNI_ERR;
}

static struct JNINativeInterface_ table = {
    .GetVersion = (void *)version,
    .GetJavaVM = (void *)get_vm,
    .FindClass = (void *)find_class,
    .DefineClass = (void *)define_class,
    .GetSuperclass = (void *)superclass,
    .IsAssignableFrom = (void *)is_assignable,
    .GetModule = (void *)module_of,
    .GetObjectClass = (void *)object_class,
    .IsInstanceOf = (void *)is_instance,
    .AllocObject = (void *)allocate_object,
    .GetMethodID = (void *)method_id,
    .GetStaticMethodID = (void *)static_method_id,
    .GetFieldID = (void *)field_id,
    .GetStaticFieldID = (void *)static_field_id,
    .FromReflectedMethod = (void *)from_reflected_method,
    .FromReflectedField = (void *)from_reflected_field,
    .ToReflectedMethod = (void *)to_reflected_method,
    .ToReflectedField = (void *)to_reflected_field,
    .RegisterNatives = (void *)register_natives,
    .UnregisterNatives = (void *)unregister_natives,
    .Throw = (void *)throw_object,
    .ThrowNew = (void *)throw_message,
    .ExceptionOccurred = (void *)pending_exception,
    .ExceptionCheck = (void *)has_exception,
    .ExceptionClear = (void *)clear_exception,
    .ExceptionDescribe = (void *)describe_exception,
    .FatalError = (void *)fatal_error,
    .MonitorEnter = (void *)enter_monitor,
    .MonitorExit = (void *)exit_monitor,
};

static void fill_table(void)
{
    jni_add_calls(&table);
    jni_add_data(&table);
    jni_add_references(&table);
}

const void *jni_functions(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);
    return &table;
}
