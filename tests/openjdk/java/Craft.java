import static org.objectweb.asm.Opcodes.*;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** Writes classes that javac would not, into ./classes. Each has `static int run(int)`, which returns 1. */
public class Craft {
    static final String OBJECT = "java/lang/Object";

    static ClassWriter begin(String name, int version) {
        ClassWriter type = new ClassWriter(version > V1_6 ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS);
        type.visit(version, ACC_PUBLIC | ACC_SUPER, name, null, OBJECT, null);
        return type;
    }

    static void end(ClassWriter type, String name, Consumer<MethodVisitor> body) throws Exception {
        MethodVisitor code = type.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "(I)I", null, null);
        body.accept(code);
        code.visitInsn(ICONST_1);
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
        if (name.equals("FullPool"))
            for (int i = 0, last = type.newUTF8("Code"); last < 65_532; i++) last = type.newConst(i);
        Files.write(Path.of("classes", name + ".class"), type.toByteArray());
    }

    static void write(String name, int version, Consumer<MethodVisitor> body) throws Exception {
        end(begin(name, version), name, body);
    }

    static void nops(MethodVisitor code, int count) {
        for (int i = 0; i < count; i++) code.visitInsn(NOP);
    }

    static void branchOver(MethodVisitor code, Runnable skipped) {
        Label after = new Label();
        code.visitVarInsn(ILOAD, 0);
        code.visitJumpInsn(IFEQ, after);
        skipped.run();
        code.visitLabel(after);
    }

    static void call(MethodVisitor code) {
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Thread", "onSpinWait", "()V", false);
    }

    static void subroutine(MethodVisitor code) {
        Label body = new Label(), after = new Label();
        code.visitJumpInsn(JSR, body);
        code.visitJumpInsn(GOTO, after);
        code.visitLabel(body);
        code.visitVarInsn(ASTORE, 1);
        code.visitVarInsn(RET, 1);
        code.visitLabel(after);
    }

    /** As Kotlin locks: the handler's range ends before monitorexit, and the handler is not covered. */
    static void bareMonitor(MethodVisitor code, Runnable body) {
        Label start = new Label(), end = new Label(), handler = new Label(), after = new Label();
        code.visitTryCatchBlock(start, end, handler, null);
        code.visitLdcInsn("lock");
        code.visitInsn(DUP);
        code.visitVarInsn(ASTORE, 1);
        code.visitInsn(MONITORENTER);
        code.visitLabel(start);
        body.run();
        code.visitLabel(end);
        code.visitVarInsn(ALOAD, 1);
        code.visitInsn(MONITOREXIT);
        code.visitJumpInsn(GOTO, after);
        code.visitLabel(handler);
        code.visitVarInsn(ALOAD, 1);
        code.visitInsn(MONITOREXIT);
        code.visitInsn(ATHROW);
        code.visitLabel(after);
    }

    /** Control reaches the handler both by an exception and by falling into it. */
    static void fallIntoHandler(MethodVisitor code) {
        Label start = new Label(), handler = new Label();
        code.visitTryCatchBlock(start, handler, handler, null);
        code.visitLabel(start);
        code.visitInsn(ICONST_1);
        code.visitVarInsn(ILOAD, 0);
        code.visitInsn(IDIV);
        code.visitInsn(POP);
        code.visitInsn(ACONST_NULL);
        code.visitLabel(handler);
        code.visitInsn(POP);
    }

    static void earlyHandler() throws Exception {
        ClassWriter type = begin("EarlyHandler", V17);
        MethodVisitor init = type.visitMethod(0, "<init>", "(I)V", null, null);
        Label start = new Label(), end = new Label(), handler = new Label(), join = new Label();
        init.visitTryCatchBlock(start, end, handler, null);
        init.visitLabel(start);
        init.visitInsn(ICONST_1);
        init.visitVarInsn(ILOAD, 1);
        init.visitInsn(IDIV);
        init.visitJumpInsn(IFEQ, join);
        init.visitJumpInsn(GOTO, join);
        init.visitLabel(end);
        init.visitLabel(handler);
        init.visitInsn(POP);
        init.visitLabel(join);
        init.visitVarInsn(ALOAD, 0);
        init.visitMethodInsn(INVOKESPECIAL, OBJECT, "<init>", "()V", false);
        init.visitInsn(RETURN);
        init.visitMaxs(0, 0);
        end(type, "EarlyHandler", code -> {
            code.visitTypeInsn(NEW, "EarlyHandler");
            branchOver(code, () -> call(code));
            code.visitVarInsn(ILOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, "EarlyHandler", "<init>", "(I)V", false);
        });
    }

    public static void main(String[] args) throws Exception {
        write("Nearly64K", V17, code -> nops(code, 65_530));
        write("Nearly8000", V17, code -> nops(code, 7_995));
        write("Over8000", V17, code -> branchOver(code, () -> nops(code, 9_000)));
        write("FullPool", V17, code -> {});
        write("FarBranch", V1_5, code -> branchOver(code, () -> { nops(code, 32_758); call(code); }));
        write("NoFrames", V1_5, code -> branchOver(code, () -> call(code)));
        write("WideGoto", V17, code -> branchOver(code, () -> { nops(code, 40_000); call(code); }));
        write("Subroutine", V1_5, Craft::subroutine);
        write("FallIntoHandler", V17, Craft::fallIntoHandler);
        write("BareMonitor", V17, code -> bareMonitor(code, () -> { branchOver(code, () -> call(code)); call(code); }));
        write("ExposedJoin", V17, code -> bareMonitor(code, () -> { call(code); branchOver(code, () -> call(code)); }));
        write("Unverifiable", V17, code -> { code.visitInsn(FCONST_0); code.visitInsn(INEG); });
        earlyHandler();
    }
}
