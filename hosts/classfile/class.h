/* Reads a class file (JVMS chapter 4).
 *
 * After cf_class_read, every attribute lies within the file, and every index in the constant pool,
 * the class's header and the handler tables names a constant of the right kind. The bytecode is not
 * looked at: see graph.h. Strings are modified UTF-8 with a closing NUL, and live until
 * cf_class_free. Bytecode and attributes point into the file's bytes, which the caller keeps. */
#ifndef HOSTS_CLASSFILE_CLASS_H
#define HOSTS_CLASSFILE_CLASS_H

#include "hosts/classfile/bytes.h"
#include "hosts/classfile/error.h"

enum cf_tag {
    CF_UNUSED = 0, /* index 0, and the index after a long or double */
    CF_UTF8 = 1,
    CF_INTEGER = 3,
    CF_FLOAT = 4,
    CF_LONG = 5,
    CF_DOUBLE = 6,
    CF_CLASS = 7,
    CF_STRING = 8,
    CF_FIELDREF = 9,
    CF_METHODREF = 10,
    CF_INTERFACE_METHODREF = 11,
    CF_NAME_AND_TYPE = 12,
    CF_METHOD_HANDLE = 15,
    CF_METHOD_TYPE = 16,
    CF_DYNAMIC = 17,
    CF_INVOKE_DYNAMIC = 18,
    CF_MODULE = 19,
    CF_PACKAGE = 20
};

enum cf_access {
    CF_ACC_PUBLIC = 0x0001,
    CF_ACC_PRIVATE = 0x0002,
    CF_ACC_PROTECTED = 0x0004,
    CF_ACC_STATIC = 0x0008,
    CF_ACC_FINAL = 0x0010,
    CF_ACC_SYNCHRONIZED = 0x0020,
    CF_ACC_VOLATILE = 0x0040,
    CF_ACC_VARARGS = 0x0080,
    CF_ACC_NATIVE = 0x0100,
    CF_ACC_INTERFACE = 0x0200,
    CF_ACC_ABSTRACT = 0x0400,
    CF_ACC_SYNTHETIC = 0x1000,
    CF_ACC_ANNOTATION = 0x2000,
    CF_ACC_ENUM = 0x4000
};

/*   tag                       first             second         value
 *   utf8                      length in bytes                  text
 *   integer, float                                             bits, in the low half
 *   long, double                                               bits
 *   class, string, type...    utf8                             text, that of the utf8
 *   field, method             class             name and type
 *   name and type             utf8              utf8
 *   method handle             reference kind    field, method
 *   dynamic, invoke dynamic   bootstrap number  name and type */
struct cf_constant {
    uint8_t tag;
    uint16_t first;
    uint16_t second;
    union {
        const char *text;
        uint64_t bits;
    };
};

/* A table of attributes, without its leading count. */
struct cf_attributes {
    const uint8_t *bytes;
    size_t size;
    uint16_t count;
};

struct cf_attribute {
    const char *name;
    uint16_t name_index;
    struct cf_cursor body;
};

struct cf_handler {
    uint16_t start;
    uint16_t end; /* the first offset that is not covered */
    uint16_t target;
    uint16_t catch_type; /* a class constant, or 0 for any */
};

struct cf_code {
    const uint8_t *bytes; /* NULL if the method is abstract or native */
    uint32_t length;      /* from 1 to 65,535 */
    uint16_t max_stack;
    uint16_t max_locals;
    uint16_t handler_count;
    const uint8_t *handlers; /* see cf_handler_at */
    struct cf_attributes attributes;
};

/* A field or a method. */
struct cf_member {
    const char *name;
    const char *descriptor;
    uint16_t access;
    struct cf_attributes attributes;
    struct cf_code code;
};

struct cf_class {
    const uint8_t *bytes;
    size_t size;
    size_t pool_end; /* the offset that follows the last constant */
    uint16_t major_version;
    uint16_t access;
    uint16_t this_class; /* the constant of `name` */
    const char *name;
    const char *super_name;  /* NULL in java/lang/Object and in a module */
    const char *source_file; /* or NULL */
    struct cf_constant *constants;
    const char **interfaces;
    struct cf_member *fields;
    struct cf_member *methods;
    uint16_t constant_count; /* one more than the highest index */
    uint16_t interface_count;
    uint16_t field_count;
    uint16_t method_count;
    struct cf_attributes attributes;
    char *strings;
};

/* On failure there is nothing to free. Any version is read: the caller judges `major_version`. */
bool cf_class_read(const uint8_t *bytes, size_t size, struct cf_class *cls, struct cf_error *error);
void cf_class_free(struct cf_class *cls);

/* The constant at any index, such as an operand, or NULL unless it exists and has this tag. */
static inline const struct cf_constant *cf_constant_at(const struct cf_class *cls, uint32_t index,
                                                       enum cf_tag tag)
{
    return index < cls->constant_count && cls->constants[index].tag == tag ? &cls->constants[index]
                                                                           : NULL;
}

/* Likewise the text of a utf8, class, string or method-type constant. */
static inline const char *cf_text(const struct cf_class *cls, uint32_t index, enum cf_tag tag)
{
    const struct cf_constant *constant = cf_constant_at(cls, index, tag);
    return constant ? constant->text : NULL;
}

struct cf_reference {
    const char *class_name; /* NULL in a dynamic constant or call site */
    const char *name;
    const char *descriptor;
};

/* Spells out a field, method, dynamic or invoke-dynamic constant. False for any other index. */
bool cf_reference_at(const struct cf_class *cls, uint32_t index, struct cf_reference *reference);

/* `index` is below handler_count. */
static inline struct cf_handler cf_handler_at(const struct cf_code *code, uint32_t index)
{
    const uint8_t *at = code->handlers + (size_t)index * 8;
    return (struct cf_handler){cf_u2(at), cf_u2(at + 2), cf_u2(at + 4), cf_u2(at + 6)};
}

/* Takes the first attribute off a copy of a table. False after the last. */
bool cf_next_attribute(const struct cf_class *cls, struct cf_attributes *rest,
                       struct cf_attribute *attribute);

/* The body of the first attribute of this name. False if there is none. */
bool cf_find_attribute(const struct cf_class *cls, struct cf_attributes attributes,
                       const char *name, struct cf_cursor *body);

struct cf_bootstrap {
    uint16_t method_handle; /* a method-handle constant */
    uint16_t argument_count;
    const uint8_t *arguments; /* argument i is the constant cf_u2(arguments + 2 * i) */
};

/* An entry of BootstrapMethods, whose arguments all exist. False if it is missing or malformed. */
bool cf_bootstrap_at(const struct cf_class *cls, uint32_t number, struct cf_bootstrap *bootstrap);

#endif
