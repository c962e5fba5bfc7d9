import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;

/** Writes FOLDER/Odd.class, whose methods are valid but unlike any that javac writes. */
public final class Assemble {
    private static final ClassWriter ODD = new ClassWriter(ClassWriter.COMPUTE_MAXS);

    private static void method(int flags, String name, String descriptor, Consumer<MethodVisitor> body) {
        MethodVisitor code = ODD.visitMethod(ACC_PUBLIC | flags, name, descriptor, null, null);
        body.accept(code);
        code.visitMaxs(0, 0);
    }

    private static void narrowing(String type) {
        method(ACC_STATIC, "cut" + type, "(I)" + type, code -> {
            code.visitVarInsn(ILOAD, 0);
            code.visitInsn(IRETURN);
        });
        method(ACC_STATIC, "returned" + type, "(I)I", code -> {
            code.visitVarInsn(ILOAD, 0);
            code.visitMethodInsn(INVOKESTATIC, "Odd", "cut" + type, "(I)" + type, false);
            code.visitInsn(IRETURN);
        });
        for (int flags : new int[] {0, ACC_VOLATILE}) {
            String name = (flags == 0 ? "plain" : "shared") + type;
            ODD.visitField(ACC_STATIC | flags, name, type, null, null);
            method(ACC_STATIC, name, "(I)I", code -> {
                code.visitVarInsn(ILOAD, 0);
                code.visitFieldInsn(PUTSTATIC, "Odd", name, type);
                code.visitFieldInsn(GETSTATIC, "Odd", name, type);
                code.visitInsn(IRETURN);
            });
        }
    }

    private static void element(String type) {
        method(ACC_STATIC, "element", "([" + type + "I)I", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitInsn(ICONST_0);
            code.visitInsn(DUP2);
            code.visitVarInsn(ILOAD, 1);
            code.visitInsn(BASTORE);
            code.visitInsn(BALOAD);
            code.visitInsn(IRETURN);
        });
    }

    public static void main(String[] args) throws Exception {
        ODD.visit(V1_8, ACC_PUBLIC | ACC_SUPER, "Odd", null, "java/lang/Object", null);
        for (String type : "Z B C S".split(" "))
            narrowing(type);
        element("Z");
        element("B");
        // It names cutZ by the same constant as returnedZ does, but as an instance method.
        method(ACC_STATIC, "misnamed", "()I", code -> {
            code.visitInsn(ACONST_NULL);
            code.visitInsn(ICONST_1);
            code.visitMethodInsn(INVOKEVIRTUAL, "Odd", "cutZ", "(I)Z", false);
            code.visitInsn(IRETURN);
        });
        Files.write(Files.createDirectories(Path.of(args[0])).resolve("Odd.class"), ODD.toByteArray());
    }
}
