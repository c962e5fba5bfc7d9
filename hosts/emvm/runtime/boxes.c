#include "hosts/emvm/runtime/boxes.h"

#include "hosts/emvm/base/descriptor.h"
#include "hosts/emvm/runtime/java.h"

#include <string.h>

static const char types[] = "IJZDCBSF";
static const char *const box_names[] = {
    "java/lang/Integer",   "java/lang/Long", "java/lang/Boolean", "java/lang/Double",
    "java/lang/Character", "java/lang/Byte", "java/lang/Short",   "java/lang/Float"};

value value_load(const void *address, char type)
{
    switch (type) {
    case 'Z':
        return int_value(*(const uint8_t *)address != 0);
    case 'B':
        return int_value(*(const int8_t *)address);
    case 'C':
        return int_value(*(const uint16_t *)address);
    case 'S':
        return int_value(*(const int16_t *)address);
    case 'I':
    case 'F':
        return int_value(*(const int32_t *)address);
    default:
        return *(const value *)address;
    }
}

void value_store(void *address, char type, value stored)
{
    const uint8_t shift = type_shift(type);
    if (shift == 0)
        *(uint8_t *)address = (uint8_t)stored.i;
    else if (shift == 1)
        *(uint16_t *)address = (uint16_t)stored.i;
    else if (shift == 2)
        *(int32_t *)address = stored.i;
    else
        *(value *)address = stored;
}

struct object *value_box(struct thread *thread, char type, value inside)
{
    const char *known = strchr(types, type);
    if (!known)
        return type == 'V' ? NULL : inside.ref;
    struct object *box = boot_object(thread, box_names[known - types]);
    if (box)
        value_store(&MEMBER(box, "value", char), type, inside);
    return box;
}

char value_unbox(struct object *box, value *inside)
{
    for (size_t i = 0; box->class->loader == vm.boot_loader && types[i]; i++) {
        if (strcmp(box->class->name, box_names[i]) == 0) {
            *inside = value_load(&MEMBER(box, "value", char), types[i]);
            return types[i];
        }
    }
    return 'L';
}

bool value_widen(char from, char to, value *number)
{
    static const char order[] = "BSIJFD";
    if (from == to)
        return true;
    const char *start = strchr(order, from == 'C' ? 'S' : from);
    if (!start || !strchr(start + 1, to))
        return false;
    const int64_t whole = from == 'J' ? number->j : number->i;
    if (to == 'J')
        *number = long_value(whole);
    else if (to == 'F')
        *number = float_value((float)whole);
    else if (to == 'D')
        *number = double_value(from == 'F' ? (double)number->f : (double)whole);
    return true;
}
