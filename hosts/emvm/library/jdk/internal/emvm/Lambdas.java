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
        if ((flags & SERIALIZABLE) != 0) {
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

    static byte[] write(String className, String name, String descriptor, String[] arguments) {
        Lambdas lambda = new Lambdas(className, descriptor, arguments);
        lambda.writeFactory();
        for (String implemented : lambda.descriptors) {
            lambda.writeMethod(new Code(lambda.factory.writer, ACC_FINAL, name, implemented));
        }
        return lambda.factory.classBytes();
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
            factory.writer.visitField(ACC_FINAL, "arg$" + i, captured[i].getDescriptor(), null, null);
            factory.visitInsn(DUP);
            factory.loadParameter(i);
            factory.visitFieldInsn(PUTFIELD, className, "arg$" + i, captured[i].getDescriptor());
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
            code.visitVarInsn(ALOAD, 0);
            code.visitFieldInsn(GETFIELD, className, "arg$" + i, captured[i].getDescriptor());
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
