/* Field and method descriptors. */
#ifndef EMVM_DESCRIPTOR_H
#define EMVM_DESCRIPTOR_H

#include <stdbool.h>
#include <stdint.h>

enum {
    MAX_ARGUMENTS = 255 /* in slots */
};

/* A method's descriptor, as struct method has it. */
struct signature {
    char arguments[MAX_ARGUMENTS + 1];
    uint16_t count;
    uint16_t slots;
    char result;
};

/* What follows the field type that starts at `type`, or NULL if that is malformed. */
const char *type_end(const char *type);

/* False if the descriptor is malformed. */
bool signature_read(const char *descriptor, bool has_receiver, struct signature *signature);

static inline char type_letter(const char *type)
{
    return (char)(*type == '[' ? 'L' : *type);
}

static inline uint32_t type_slots(char type)
{
    return type == 'J' || type == 'D' ? 2 : type != 'V';
}

/* log2 of a type's size in a field or an array. */
static inline uint8_t type_shift(char type)
{
    if (type == 'B' || type == 'Z')
        return 0;
    if (type == 'C' || type == 'S')
        return 1;
    return type == 'I' || type == 'F' ? 2 : 3;
}

#endif
