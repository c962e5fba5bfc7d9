/* Which handler catches an exception. */
#include "hosts/classfile/class.h"
#include "hosts/emvm/classes/resolve.h"
#include "hosts/emvm/runtime/heap.h"
#include "hosts/emvm/runtime/vm.h"

#include <string.h>

/* Resolving a catch type runs a class loader, which needs the heap and the stack that have just run
 * out. Names are enough for these errors: no other loader may define a class in java.lang. */
static bool is_exhaustion(const struct object *exception)
{
    return vm.out_of_memory && (exception->class == vm.out_of_memory->class ||
                                exception->class == vm.stack_overflow->class);
}

static bool extends_named(const struct class *class, const char *name)
{
    while (class && strcmp(class->name, name) != 0)
        class = class->super;
    return class != NULL;
}

static bool catches(struct thread *thread, struct class *pool, uint32_t catch_type)
{
    struct object *exception = thread->exception;
    if (is_exhaustion(exception))
        return extends_named(exception->class, pool->file->constants[catch_type].text);
    thread->exception = NULL;
    /* If the class is missing, that error takes the exception's place. */
    const struct class *caught = resolve_class(thread, pool, catch_type);
    if (!caught)
        return false;
    thread->exception = exception;
    return class_is_subtype(exception->class, caught);
}

__attribute__((noinline)) static int32_t find_handler(struct thread *thread,
                                                      const struct method *method, uint32_t pc)
{
    for (uint32_t i = 0; i < method->code->handler_count; i++) {
        const struct cf_handler handler = cf_handler_at(method->code, i);
        if (pc >= handler.start && pc < handler.end &&
            (!handler.catch_type || catches(thread, method->class, handler.catch_type)))
            return handler.target;
    }
    return -1;
}

int32_t resolve_handler(struct thread *thread, const struct method *method, uint32_t pc)
{
    if (thread->exception == vm.out_of_memory)
        heap_clear_dead_stack(thread);
    return find_handler(thread, method, pc);
}
