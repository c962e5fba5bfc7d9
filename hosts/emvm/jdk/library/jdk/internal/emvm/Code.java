package jdk.internal.emvm;

import static jdk.internal.org.objectweb.asm.Opcodes.*;

import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Type;

/** A method being written. */
final class Code extends MethodVisitor {
    static final Type OBJECT = Type.getObjectType("java/lang/Object");
    static final Type STRING = Type.getObjectType("java/lang/String");

    /** By Type's sorts. */
    private static final String[] BOXES = {
        "Void", "Boolean", "Character", "Byte", "Short", "Integer", "Float", "Long", "Double"
    };

    final ClassWriter writer;
    final Type[] parameters;
    final Type result;
    private final int[] slots;
    private int nextSlot;

    Code(ClassWriter writer, int access, String name, String descriptor) {
        super(ASM8, writer.visitMethod(ACC_PUBLIC | access, name, descriptor, null, null));
        this.writer = writer;
        parameters = Type.getArgumentTypes(descriptor);
        result = Type.getReturnType(descriptor);
        slots = new int[parameters.length];
        nextSlot = access == ACC_STATIC ? 0 : 1;
        for (int i = 0; i < slots.length; i++) {
            slots[i] = newLocal(parameters[i]);
        }
    }

    /** Starts a class, and the method that stands for the call. */
    static Code forCall(String className, String descriptor, String... interfaces) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_FINAL | ACC_SYNTHETIC, className, null, "java/lang/Object", interfaces);
        return new Code(writer, ACC_STATIC, "call$", descriptor);
    }

    static boolean isPrimitive(Type type) {
        return type.getSort() < Type.ARRAY;
    }

    static String boxOf(Type primitive) {
        return "java/lang/" + BOXES[primitive.getSort()];
    }

    int newLocal(Type type) {
        nextSlot += type.getSize();
        return nextSlot - type.getSize();
    }

    void loadParameter(int index) {
        visitVarInsn(parameters[index].getOpcode(ILOAD), slots[index]);
    }

    void callStatic(String owner, String name, String descriptor) {
        visitMethodInsn(INVOKESTATIC, owner, name, descriptor, false);
    }

    void callVirtual(String owner, String name, String descriptor) {
        visitMethodInsn(INVOKEVIRTUAL, owner, name, descriptor, false);
    }

    /** Casts, boxes, unboxes, widens or drops the value on the stack. */
    void convert(Type from, Type to) {
        if (from.equals(to)) {
            return;
        }
        if (to.getSort() == Type.VOID) {
            visitInsn(from.getSize() == 2 ? POP2 : POP);
        } else if (isPrimitive(from) && isPrimitive(to)) {
            widen(from, to);
        } else if (isPrimitive(from)) {
            String box = boxOf(from);
            callStatic(box, "valueOf", "(" + from + ")L" + box + ";");
        } else if (isPrimitive(to)) {
            Type inside = unboxed(from, to);
            visitTypeInsn(CHECKCAST, boxOf(inside));
            callVirtual(boxOf(inside), inside.getClassName() + "Value", "()" + inside);
            widen(inside, to);
        } else if (!to.equals(OBJECT)) {
            visitTypeInsn(CHECKCAST, to.getInternalName());
        }
    }

    private static Type unboxed(Type box, Type otherwise) {
        for (char letter : "ZCBSIFJD".toCharArray()) {
            Type primitive = Type.getType(String.valueOf(letter));
            if (boxOf(primitive).equals(box.getInternalName())) {
                return primitive;
            }
        }
        return otherwise;
    }

    private void widen(Type from, Type to) {
        int source = Math.max(from.getSort(), Type.INT);
        if (to.getSort() == source) {
            return;
        }
        switch (to.getSort()) {
            case Type.LONG -> visitInsn(I2L);
            case Type.FLOAT -> visitInsn(source == Type.LONG ? L2F : I2F);
            case Type.DOUBLE -> visitInsn(source == Type.INT ? I2D : source == Type.LONG ? L2D : F2D);
            default -> {}
        }
    }

    /** Returns the value on the stack, and ends the method. */
    Code end() {
        visitInsn(result.getOpcode(IRETURN));
        visitMaxs(0, 0);
        return this;
    }

    byte[] classBytes() {
        return writer.toByteArray();
    }
}
