import static org.objectweb.asm.Opcodes.*;

import java.nio.file.*;
import java.util.function.Consumer;
import org.objectweb.asm.*;

/** Writes classes that javac would not: one with the rare bytecodes, and several with faults. */
public class Assemble {
    static void write(String name, String superName, int stack, Consumer<MethodVisitor> body) throws Exception {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V1_5, ACC_PUBLIC, name, null, superName, null);
        MethodVisitor main = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "main", "([Ljava/lang/String;)V", null, null);
        body.accept(main);
        main.visitInsn(RETURN);
        main.visitMaxs(stack, 400);
        Files.write(Path.of(name + ".class"), writer.toByteArray());
    }

    static void print(MethodVisitor code) {
        code.visitFieldInsn(GETSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;");
        code.visitInsn(SWAP);
        code.visitMethodInsn(INVOKEVIRTUAL, "java/io/PrintStream", "println", "(I)V", false);
    }

    static void rare(MethodVisitor code) {
        int[][] shuffles = {{NOP, 4}, {POP2, 2}, {SWAP, 4}, {DUP_X1, 5}, {DUP_X2, 5}, {DUP2, 6}, {DUP2_X1, 6}, {DUP2_X2, 6}};
        for (int[] shuffle : shuffles) {
            for (int i = 1; i <= 4; i++) {
                code.visitIntInsn(BIPUSH, i);
            }
            code.visitInsn(shuffle[0]);
            for (int i = 0; i < shuffle[1]; i++) {
                print(code);
            }
        }
        Label subroutine = new Label();
        Label end = new Label();
        code.visitInsn(ICONST_1);
        code.visitVarInsn(ISTORE, 300);
        code.visitJumpInsn(JSR, subroutine);
        code.visitJumpInsn(JSR, subroutine);
        code.visitJumpInsn(GOTO, end);
        // Far enough for goto_w and jsr_w.
        for (int i = 0; i < 40_000; i++) {
            code.visitInsn(NOP);
        }
        code.visitLabel(subroutine);
        code.visitVarInsn(ASTORE, 301);
        code.visitVarInsn(ILOAD, 300);
        code.visitIincInsn(300, 1000);
        print(code);
        code.visitVarInsn(RET, 301);
        code.visitLabel(end);
    }

    public static void main(String[] args) throws Exception {
        String object = "java/lang/Object";
        write("Rare", object, 8, Assemble::rare);
        write("Underflow", object, 1, code -> code.visitInsn(POP));
        write("Overflow", object, 0, code -> code.visitInsn(ICONST_0));
        write("NoLocal", object, 1, code -> code.visitVarInsn(ILOAD, 400));
        write("IllTyped", object, 1, code -> {
            code.visitInsn(ICONST_1);
            code.visitInsn(ARRAYLENGTH);
        });
        write("Circular", "Circular", 0, code -> {});
        write("OfFinal", "java/lang/String", 0, code -> {});
        write("NoClass", object, 1, code -> code.visitTypeInsn(NEW, "some/Absent"));
        write("Abstract", object, 1, code -> code.visitTypeInsn(NEW, "java/lang/Number"));
        write("NoField", object, 1, code -> code.visitFieldInsn(GETSTATIC, object, "absent", "I"));
        write("NoMethod", object, 1, code -> code.visitMethodInsn(INVOKESTATIC, object, "absent", "()V", false));
        write("NotStatic", object, 1, code -> code.visitMethodInsn(INVOKESTATIC, object, "notify", "()V", false));
        write("NotImplemented", object, 1, code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKEINTERFACE, "java/lang/Runnable", "run", "()V", true);
        });
    }
}
