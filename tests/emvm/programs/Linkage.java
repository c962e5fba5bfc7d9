package programs;

import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.util.*;
import java.util.function.*;
import org.objectweb.asm.*;

/** Method selection, dynamic constants and call sites, in classes that javac would not write. */
public class Linkage extends ClassLoader {
    static final String OBJECT = "java/lang/Object";
    static final String RESULT = "()Ljava/lang/Object;";
    static final String START = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
    static final Handle CONSTANT = new Handle(H_INVOKESTATIC, "programs/Linkage", "constant",
        START + "Ljava/lang/Class;[Ljava/lang/Object;)Ljava/lang/Object;", false);
    static final Handle SITE = new Handle(H_INVOKESTATIC, "programs/Linkage", "site",
        START + "Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/Object;", false);
    static final Linkage LOADER = new Linkage();
    static int bootstraps;
    static int cases;

    public static Object constant(MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
        bootstraps++;
        return switch (name) {
            case "fail" -> throw new IllegalStateException();
            case "nothing" -> null;
            case "first" -> arguments[0];
            default -> lookup + Arrays.toString(arguments);
        };
    }

    public static Object site(MethodHandles.Lookup lookup, String name, MethodType type, Object... arguments) {
        Object value = constant(lookup, name, null, arguments) + " " + bootstraps;
        return name.equals("wrong") ? value : new ConstantCallSite(
            MethodHandles.dropArguments(MethodHandles.constant(Object.class, value), 0, type.parameterList()));
    }

    static Class<?> define(int flags, String name, String parent, String interfaces, Consumer<ClassWriter> members) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC | flags, name, null, parent, interfaces.isEmpty() ? null : interfaces.split(" "));
        if ((flags & ACC_INTERFACE) == 0) {
            MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
            code.visitInsn(RETURN);
            code.visitMaxs(0, 0);
        }
        members.accept(writer);
        byte[] bytes = writer.toByteArray();
        return LOADER.defineClass(null, bytes, 0, bytes.length);
    }

    static void method(ClassWriter writer, int flags, String name, Consumer<MethodVisitor> body) {
        MethodVisitor code = writer.visitMethod(flags, name, RESULT, null, null);
        if ((flags & ACC_ABSTRACT) == 0) {
            body.accept(code);
            code.visitInsn(ARETURN);
            code.visitMaxs(0, 0);
        }
    }

    /** Its method f returns its name. */
    static void type(int flags, String name, String parent, String interfaces, int methodFlags) {
        define(flags, name, parent, interfaces, writer -> method(writer, methodFlags, "f", code -> code.visitLdcInsn(name)));
    }

    /** Runs code in a new class, often enough to be compiled, and prints each different outcome. */
    static void run(String title, String parent, String interfaces, Consumer<MethodVisitor> body) throws Exception {
        Supplier<?> made = (Supplier<?>) define(0, "a/Case" + cases++, parent, "java/util/function/Supplier " + interfaces,
            writer -> method(writer, ACC_PUBLIC, "get", body)).getConstructor().newInstance();
        Set<Object> outcomes = new LinkedHashSet<>();
        for (int i = 0; i < 300; i++) {
            try {
                outcomes.add(made.get());
            } catch (LinkageError e) {
                outcomes.add(e.getClass());
            }
        }
        System.out.println(title + ": " + outcomes + " " + bootstraps);
    }

    static void call(String title, String parent, String interfaces, int opcode, String owner) throws Exception {
        run(title, parent, interfaces, code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(opcode, owner, "f", RESULT, owner.startsWith("i/"));
        });
    }

    static void selection() throws Exception {
        int face = ACC_INTERFACE | ACC_ABSTRACT;
        type(0, "a/Grand", OBJECT, "", ACC_PUBLIC);
        type(0, "a/Parent", "a/Grand", "", ACC_PUBLIC);
        type(0, "a/Secret", "a/Grand", "", ACC_PRIVATE);
        type(0, "a/Static", "a/Grand", "", ACC_STATIC);
        type(ACC_ABSTRACT, "a/Again", "a/Grand", "", ACC_PUBLIC | ACC_ABSTRACT);
        type(0, "a/Local", OBJECT, "", 0);
        type(0, "b/Foreign", "a/Local", "", ACC_PUBLIC);
        type(0, "a/Opened", "a/Local", "", ACC_PUBLIC);
        type(0, "b/Through", "a/Opened", "", ACC_PUBLIC);
        type(0, "a/Back", "b/Foreign", "", ACC_PUBLIC);
        type(face, "i/One", OBJECT, "", ACC_PUBLIC);
        type(face, "i/Other", OBJECT, "", ACC_PUBLIC);
        type(face, "i/Closer", OBJECT, "i/One", ACC_PUBLIC);
        type(face, "i/Abstract", OBJECT, "", ACC_PUBLIC | ACC_ABSTRACT);
        type(face, "i/Withdrawn", OBJECT, "i/One", ACC_PUBLIC | ACC_ABSTRACT);
        define(0, "a/Plain", OBJECT, "i/One", writer -> {});
        call("invokespecial starts at the direct superclass", "a/Parent", "", INVOKESPECIAL, "a/Grand");
        call("invokespecial finds an abstract method", "a/Again", "", INVOKESPECIAL, "a/Grand");
        call("invokespecial finds a default method", "a/Plain", "i/Closer", INVOKESPECIAL, "a/Plain");
        call("invokespecial of an interface", "a/Grand", "i/Closer", INVOKESPECIAL, "i/Closer");
        for (String parent : "a/Secret a/Static a/Again".split(" ")) {
            call("from " + parent, parent, "", INVOKEVIRTUAL, "a/Grand");
        }
        for (String parent : "b/Foreign b/Through a/Back".split(" ")) {
            call("across packages, from " + parent, parent, "", INVOKEVIRTUAL, "a/Local");
        }
        // With i/Other, HotSpot's error here changes from the first call to the second.
        for (String other : "i/Closer i/Abstract i/Withdrawn".split(" ")) {
            call("an interface call with " + other, "a/Plain", other, INVOKEINTERFACE, "i/One");
        }
        for (String other : "i/Closer i/Other i/Abstract i/Withdrawn".split(" ")) {
            call("a virtual call with " + other, "a/Plain", other, INVOKEVIRTUAL, "a/Plain");
        }
        call("a class wins", "a/Grand", "i/One", INVOKEINTERFACE, "i/One");
        call("it is not public", "a/Local", "i/One", INVOKEINTERFACE, "i/One");
        call("it is not implemented", "a/Grand", "", INVOKEINTERFACE, "i/One");
    }

    static void dynamic() throws Exception {
        String object = "Ljava/lang/Object;";
        ConstantDynamic wide = new ConstantDynamic("first", "J", CONSTANT, 1L << 40);
        Object[] arguments = {1, 2L, 3f, 4.0, "five", Type.getType(int[].class), Type.getMethodType("(IJ)V"), CONSTANT, wide};
        for (String name : "all nothing fail".split(" ")) {
            run("the constant " + name, OBJECT, "", code -> code.visitLdcInsn(new ConstantDynamic(name, object, CONSTANT, arguments)));
        }
        for (String type : "J D F Z".split(" ")) {
            run("a constant of type " + type, OBJECT, "", code -> {
                code.visitLdcInsn(new ConstantDynamic("first", type, CONSTANT, 7));
                code.visitMethodInsn(INVOKESTATIC, "java/lang/String", "valueOf", "(" + type + ")Ljava/lang/String;", false);
            });
        }
        for (String name : "all wrong fail".split(" ")) {
            run("two sites of " + name, OBJECT, "", code -> {
                code.visitInsn(DCONST_1);
                code.visitInvokeDynamicInsn(name, "(D)" + object, SITE, arguments);
                code.visitInsn(DCONST_1);
                code.visitInvokeDynamicInsn(name, "(D)" + object, SITE, arguments);
                code.visitMethodInsn(INVOKESTATIC, "java/util/List", "of", "(" + object + object + ")Ljava/util/List;", true);
            });
        }
    }

    public static void main(String[] args) throws Exception {
        selection();
        dynamic();
    }
}
