#include "hosts/emvm/runtime/heap.h"

#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/runtime/throw.h"
#include "hosts/emvm/runtime/vm.h"

#include <inttypes.h>

static void *take_block(struct thread *thread, const struct class *class, size_t size)
{
    if (size <= LARGEST_SMALL_OBJECT) {
        void **list = &thread->free_lists[size / GRANULE];
        if (!*list)
            gc_refill(list, size);
        void **block = *list;
        if (block)
            *list = *block;
        return block;
    }
    if (!class->element || class->element->type == 'L')
        return GC_malloc(size);
    void *block = GC_malloc_atomic(size);
    return block ? memset(block, 0, size) : NULL;
}

struct object *heap_allocate_slow(struct thread *thread, struct class *class, size_t size)
{
    if (size >= gc_heap_limit()) {
        throw_out_of_memory(thread);
        return NULL;
    }
    struct object *object = take_block(thread, class, size);
    if (!object) {
        bag_settle(&thread->locals);
        bag_settle(&thread->monitors);
        upcalls.soften_references();
        heap_clear_dead_stack(thread);
        GC_gcollect();
        object = take_block(thread, class, size);
        heap_clear_dead_stack(thread);
    }
    gc_advise_growth(object);
    if (object) {
        object->class = class;
        return object;
    }
    gc_release_reserve();
    throw_out_of_memory(thread);
    return NULL;
}

struct object *new_object(struct thread *thread, struct class *class)
{
    return heap_allocate(thread, class, class->instance_size);
}

static bool check_length(struct thread *thread, int32_t length)
{
    if (length < 0)
        throw_new(thread, "java/lang/NegativeArraySizeException", "%" PRId32, length);
    return length >= 0;
}

struct object *new_array(struct thread *thread, struct class *class, int32_t length)
{
    if (!check_length(thread, length))
        return NULL;
    const size_t size = round_up(FIRST_ELEMENT + ((size_t)length << class->element_shift), GRANULE);
    struct object *array = heap_allocate(thread, class, size);
    if (array)
        array->length = length;
    return array;
}

struct object *new_bytes(struct thread *thread, const void *bytes, size_t size)
{
    struct object *array = new_array(thread, class_array_of(class_primitive('B')), (int32_t)size);
    if (array)
        memcpy(ELEMENTS(array, char), bytes, size);
    return array;
}

struct object *new_multi_array(struct thread *thread, struct class *class, uint32_t dimensions,
                               const value *lengths)
{
    for (uint32_t i = 0; i < dimensions; i++) {
        if (!check_length(thread, lengths[i].i))
            return NULL;
    }
    struct object *array = new_array(thread, class, lengths[0].i);
    for (int32_t i = 0; array && dimensions > 1 && i < array->length; i++) {
        struct object *row = new_multi_array(thread, class->element, dimensions - 1, lengths + 1);
        if (!row)
            return NULL;
        ELEMENTS(array, struct object *)[i] = row;
    }
    return array;
}
