package jdk.internal.emvm;

import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import jdk.internal.org.objectweb.asm.Type;

/** Lambdas and method references: a class with a field for each captured value. */
final class Lambdas {
    private static final int SERIALIZABLE = 1;
    private static final int MARKERS = 2;
    private static final int BRIDGES = 4;
    private static final int FLAGS = 2 + Member.WORDS;

    private final String className;
    private final Member target;
    private final String instantiated;
    private final List<String> interfaces = new ArrayList<>();
    private final List<String> descriptors = new ArrayList<>();
    private final Code factory;
    private final boolean isSerializable;

    /** The arguments are those of LambdaMetafactory.altMetafactory, or the first three of them. */
    private Lambdas(String className, String descriptor, String[] arguments) {
        this.className = className;
        target = new Member(arguments, 1);
        instantiated = arguments[1 + Member.WORDS];
        interfaces.add(Type.getReturnType(descriptor).getInternalName());
        descriptors.add(arguments[0]);
        int flags = arguments.length > FLAGS ? Integer.parseInt(arguments[FLAGS]) : 0;
        int next = FLAGS + 1;
        if ((flags & MARKERS) != 0) {
            next = addCounted(interfaces, arguments, next);
        }
        if ((flags & BRIDGES) != 0) {
            addCounted(descriptors, arguments, next);
        }
        isSerializable = (flags & SERIALIZABLE) != 0;
        if (isSerializable) {
            interfaces.add("java/io/Serializable");
        }
        factory = Code.forCall(className, descriptor, interfaces.toArray(new String[0]));
    }

    private static int addCounted(List<String> list, String[] arguments, int start) {
        int end = start + 1 + Integer.parseInt(arguments[start]);
        for (int i = start + 1; i < end; i++) {
            list.add(arguments[i]);
        }
        return end;
    }

    static byte[] write(String className, String caller, String name, String descriptor,
            String[] arguments) {
        Lambdas lambda = new Lambdas(className, descriptor, arguments);
        lambda.writeFactory();
        for (String implemented : lambda.descriptors) {
            lambda.writeMethod(new Code(lambda.factory.writer, ACC_FINAL, name, implemented));
        }
        if (lambda.isSerializable) {
            lambda.writeReplacement(caller, name);
        }
        return lambda.factory.classBytes();
    }

    /** A stream gets a SerializedLambda, which the caller's $deserializeLambda$ turns back. */
    private void writeReplacement(String caller, String name) {
        String serialized = "java/lang/invoke/SerializedLambda";
        Type[] captured = factory.parameters;
        Code code = new Code(factory.writer, ACC_FINAL, "writeReplace", "()" + Code.OBJECT);
        code.visitTypeInsn(NEW, serialized);
        code.visitInsn(DUP);
        for (Object fact : new Object[] {Type.getObjectType(caller), interfaces.get(0), name,
                descriptors.get(0), target.kind, target.owner, target.name, target.descriptor,
                instantiated, captured.length}) {
            code.visitLdcInsn(fact);
        }
        code.visitTypeInsn(ANEWARRAY, Code.OBJECT.getInternalName());
        for (int i = 0; i < captured.length; i++) {
            code.visitInsn(DUP);
            code.visitLdcInsn(i);
            loadCaptured(code, i);
            code.convert(captured[i], Code.OBJECT);
            code.visitInsn(AASTORE);
        }
        String text = Code.STRING.getDescriptor();
        code.visitMethodInsn(INVOKESPECIAL, serialized, "<init>",
                "(Ljava/lang/Class;" + text.repeat(3) + "I" + text.repeat(4) + "[" + Code.OBJECT + ")V",
                false);
        code.end();
    }

    private void loadCaptured(Code code, int index) {
        code.visitVarInsn(ALOAD, 0);
        code.visitFieldInsn(GETFIELD, className, "arg$" + (index + 1),
                factory.parameters[index].getDescriptor());
    }

    private void writeFactory() {
        Type[] captured = factory.parameters;
        if (captured.length == 0) {
            String type = Code.OBJECT.getDescriptor();
            factory.writer.visitField(ACC_STATIC | ACC_FINAL, "only", type, null, null);
            factory.visitFieldInsn(GETSTATIC, className, "only", type);
            Code initializer = new Code(factory.writer, ACC_STATIC, "<clinit>", "()V");
            initializer.visitTypeInsn(NEW, className);
            initializer.visitFieldInsn(PUTSTATIC, className, "only", type);
            initializer.end();
        } else {
            factory.visitTypeInsn(NEW, className);
        }
        for (int i = 0; i < captured.length; i++) {
            String field = "arg$" + (i + 1);
            factory.writer.visitField(ACC_PRIVATE | ACC_FINAL, field, captured[i].getDescriptor(), null, null);
            factory.visitInsn(DUP);
            factory.loadParameter(i);
            factory.visitFieldInsn(PUTFIELD, className, field, captured[i].getDescriptor());
        }
        factory.end();
    }

    private void writeMethod(Code code) {
        boolean constructs = target.kind == H_NEWINVOKESPECIAL;
        if (constructs) {
            code.visitTypeInsn(NEW, target.owner);
            code.visitInsn(DUP);
        }
        Type[] captured = factory.parameters;
        for (int i = 0; i < captured.length; i++) {
            loadCaptured(code, i);
        }
        Type[] given = Type.getArgumentTypes(instantiated);
        Type[] wanted = Type.getArgumentTypes(target.descriptor);
        for (int i = 0; i < given.length; i++) {
            code.loadParameter(i);
            code.convert(code.parameters[i], given[i]);
            int place = wanted.length - given.length + i; // -1 is the receiver
            if (place >= 0 && (Code.isPrimitive(given[i]) || Code.isPrimitive(wanted[place]))) {
                code.convert(given[i], wanted[place]);
            }
        }
        int opcode = switch (target.kind) {
            case H_INVOKEVIRTUAL -> INVOKEVIRTUAL;
            case H_INVOKEINTERFACE -> INVOKEINTERFACE;
            case H_INVOKESTATIC -> INVOKESTATIC;
            default -> INVOKESPECIAL;
        };
        code.visitMethodInsn(opcode, target.owner, target.name, target.descriptor,
                opcode == INVOKEINTERFACE);
        code.convert(constructs ? Type.getObjectType(target.owner)
                : Type.getReturnType(target.descriptor), code.result);
        code.end();
    }
}
