package jdk.internal.emvm;

import static jdk.internal.org.objectweb.asm.Opcodes.*;

import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.Type;

/** A record's toString, hashCode and equals. */
final class Records {
    /** The arguments are the record's class, its components' names, and a getter for each. */
    static byte[] write(String className, String name, String descriptor, String[] arguments) {
        Code code = Code.forCall(className, descriptor);
        Member[] fields = new Member[(arguments.length - 2) / Member.WORDS];
        for (int i = 0; i < fields.length; i++) {
            fields[i] = new Member(arguments, 2 + i * Member.WORDS);
        }
        switch (name) {
            case "toString" -> writeToString(code, arguments[0], fields);
            case "hashCode" -> writeHashCode(code, fields);
            default -> writeEquals(code, arguments[0], fields);
        }
        return code.end().classBytes();
    }

    private static Type load(Code code, int parameter, Member field) {
        code.loadParameter(parameter);
        code.visitFieldInsn(GETFIELD, field.owner, field.name, field.descriptor);
        return Type.getType(field.descriptor);
    }

    private static void writeToString(Code code, String record, Member[] fields) {
        Concatenation text = new Concatenation(code);
        code.visitLdcInsn(Type.getObjectType(record));
        code.callVirtual("java/lang/Class", "getSimpleName", "()" + Code.STRING);
        text.addValue(Code.STRING);
        text.addText("[");
        for (Member field : fields) {
            text.addText((field == fields[0] ? "" : ", ") + field.name + "=");
            text.addValue(load(code, 0, field));
        }
        text.addText("]");
        text.join();
    }

    private static void writeHashCode(Code code, Member[] fields) {
        code.visitInsn(ICONST_0);
        for (Member field : fields) {
            code.visitIntInsn(BIPUSH, 31);
            code.visitInsn(IMUL);
            Type type = load(code, 0, field);
            if (Code.isPrimitive(type)) {
                code.callStatic(Code.boxOf(type), "hashCode", "(" + type + ")I");
            } else {
                code.callStatic("java/util/Objects", "hashCode", "(" + Code.OBJECT + ")I");
            }
            code.visitInsn(IADD);
        }
    }

    /** It compares the last component first, as the JDK does. */
    private static void writeEquals(Code code, String record, Member[] fields) {
        Label differs = new Label();
        code.loadParameter(1);
        code.visitTypeInsn(INSTANCEOF, record);
        code.visitJumpInsn(IFEQ, differs);
        for (int i = fields.length - 1; i >= 0; i--) {
            load(code, 0, fields[i]);
            Type type = load(code, 1, fields[i]);
            if (Code.isPrimitive(type)) {
                code.callStatic(Code.boxOf(type), "compare", "(" + type + type + ")I");
                code.visitJumpInsn(IFNE, differs);
            } else {
                code.callStatic("java/util/Objects", "equals", "(" + Code.OBJECT + Code.OBJECT + ")Z");
                code.visitJumpInsn(IFEQ, differs);
            }
        }
        code.visitInsn(ICONST_1);
        code.visitInsn(IRETURN);
        code.visitLabel(differs);
        code.visitInsn(ICONST_0);
    }
}
