#include "hosts/emvm/base/descriptor.h"

#include <string.h>

const char *type_end(const char *type)
{
    while (*type == '[')
        type++;
    switch (*type) {
    case 'L':
        type = strchr(type, ';');
        return type ? type + 1 : NULL;
    case 'B' ... 'D':
    case 'F':
    case 'I' ... 'J':
    case 'S':
    case 'Z':
        return type + 1;
    default:
        return NULL;
    }
}

static bool add_argument(struct signature *signature, char type)
{
    const bool is_narrow = type == 'Z' || type == 'B' || type == 'C' || type == 'S';
    signature->arguments[signature->count++] = (char)(is_narrow ? 'I' : type);
    signature->slots = (uint16_t)(signature->slots + type_slots(type));
    return signature->slots <= MAX_ARGUMENTS;
}

bool signature_read(const char *descriptor, bool has_receiver, struct signature *signature)
{
    signature->count = signature->slots = 0;
    if (*descriptor != '(')
        return false;
    if (has_receiver)
        add_argument(signature, 'L');
    const char *type = descriptor + 1;
    while (*type != ')') {
        const char *end = type_end(type);
        if (!end || !add_argument(signature, type_letter(type)))
            return false;
        type = end;
    }
    type++;
    signature->arguments[signature->count] = '\0';
    signature->result = type_letter(type);
    const char *end = *type == 'V' ? type + 1 : type_end(type);
    return end && !*end;
}
