/* jdk.internal.reflect.ConstantPool, through which the JDK reads annotations. */
#include "hosts/classfile/class.h"
#include "hosts/emvm/classes/resolve.h"
#include "hosts/emvm/jdk/natives/natives.h"

#define POOL UNUSED struct object *self, struct object *mirror

JVM(struct object *, GetClassConstantPool, struct object *mirror)
{
    struct object *pool =
        class_of(mirror)->file ? boot_object(thread, "jdk/internal/reflect/ConstantPool") : NULL;
    if (pool)
        MEMBER(pool, "constantPoolOop", struct object *) = mirror;
    return pool;
}

JVM(int32_t, ConstantPoolGetSize, POOL)
{
    return class_of(mirror)->file->constant_count;
}

static const struct cf_constant *find(struct thread *thread, struct object *mirror, uint32_t index,
                                      enum cf_tag tag)
{
    const struct cf_constant *constant = cf_constant_at(class_of(mirror)->file, index, tag);
    if (!constant)
        throw_wrapped(thread, "java/lang/IllegalArgumentException",
                      "Wrong type at constant pool index");
    return constant;
}

/* clang-format off */
#define NUMBER(Name, type, member, tag) \
    JVM(type, ConstantPoolGet##Name##At, POOL, uint32_t index) \
    { \
        const struct cf_constant *constant = find(thread, mirror, index, tag); \
        return (value){.bits = constant ? constant->bits : 0}.member; \
    }

NUMBER(Int, int32_t, i, CF_INTEGER)
NUMBER(Long, int64_t, j, CF_LONG)
NUMBER(Float, float, f, CF_FLOAT)
NUMBER(Double, double, d, CF_DOUBLE)
/* clang-format on */

JVM(struct object *, ConstantPoolGetUTF8At, POOL, uint32_t index)
{
    const struct cf_constant *constant = find(thread, mirror, index, CF_UTF8);
    return constant ? string_new(thread, constant->text) : NULL;
}

JVM(struct object *, ConstantPoolGetClassAt, POOL, uint32_t index)
{
    return find(thread, mirror, index, CF_CLASS) ? resolve_constant(thread, class_of(mirror), index)
                                                 : NULL;
}

#define REFUSED(Name) JVM_UNSUPPORTED(ConstantPoolGet##Name, "this use of a constant pool")
REFUSED(ClassAtIfLoaded)
REFUSED(ClassRefIndexAt)
REFUSED(FieldAt)
REFUSED(FieldAtIfLoaded)
REFUSED(MemberRefInfoAt)
REFUSED(MethodAt)
REFUSED(MethodAtIfLoaded)
REFUSED(NameAndTypeRefIndexAt)
REFUSED(NameAndTypeRefInfoAt)
REFUSED(StringAt)
REFUSED(TagAt)
