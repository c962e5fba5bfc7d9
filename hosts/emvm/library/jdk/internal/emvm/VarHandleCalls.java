package jdk.internal.emvm;

import static jdk.internal.org.objectweb.asm.Opcodes.*;

import jdk.internal.org.objectweb.asm.Type;

/** Turns a call of any of a VarHandle's access modes into one of a method of emvm's VarHandle. */
final class VarHandleCalls {
    private static final String HANDLE = "java/lang/invoke/VarHandle";

    static byte[] write(String className, String name, String descriptor) {
        String mode = modeOf(name);
        Code code = Code.forCall(className, "(L" + HANDLE + ";" + descriptor.substring(1));
        int values = mode.equals("get") ? 0 : mode.startsWith("compare") ? 2 : 1;
        int firstValue = code.parameters.length - values;
        Type type = values > 0 ? code.parameters[firstValue] : code.result;
        boolean isBits = Code.isPrimitive(type) && type.getSort() != Type.VOID;
        Type passed = isBits ? Type.LONG_TYPE : Code.OBJECT;

        code.loadParameter(0);
        loadOr(code, 1, firstValue, ACONST_NULL);
        loadOr(code, 2, firstValue, ICONST_0);
        for (int i = firstValue; i < code.parameters.length; i++) {
            code.loadParameter(i);
            if (isBits) {
                toBits(code, code.parameters[i]);
            } else {
                code.convert(code.parameters[i], passed);
            }
        }
        Type result = mode.equals("set") ? Type.VOID_TYPE
                : mode.equals("compareAndSet") ? Type.BOOLEAN_TYPE : passed;
        code.callVirtual(HANDLE, mode + (isBits ? "Bits" : "Object"),
                "(" + Code.OBJECT + "I" + passed.getDescriptor().repeat(values) + ")" + result);
        if (result.equals(Type.LONG_TYPE)) {
            result = Code.isPrimitive(code.result) && code.result.getSize() > 0 ? code.result : type;
            fromBits(code, result);
        }
        code.convert(result, code.result);
        return code.end().classBytes();
    }

    /** Every access is volatile, so the weaker modes need no methods of their own. */
    private static String modeOf(String name) {
        String mode = name.replace("weakC", "c");
        for (String order : new String[] {"Volatile", "Acquire", "Release", "Opaque", "Plain"}) {
            mode = mode.replace(order, "");
        }
        if (!mode.startsWith("compareAnd") && !mode.startsWith("getAnd") && !mode.equals("get")
                && !mode.equals("set")) {
            throw Unsupported.error("method handles", "java.lang.invoke.VarHandle." + name);
        }
        return mode;
    }

    private static void loadOr(Code code, int parameter, int firstValue, int otherwise) {
        if (parameter < firstValue) {
            code.loadParameter(parameter);
        } else {
            code.visitInsn(otherwise);
        }
    }

    private static void toBits(Code code, Type type) {
        if (type.getSort() == Type.DOUBLE) {
            code.callStatic("java/lang/Double", "doubleToRawLongBits", "(D)J");
        } else if (type.getSort() == Type.FLOAT) {
            code.callStatic("java/lang/Float", "floatToRawIntBits", "(F)I");
        }
        if (type.getSize() == 1) {
            code.visitInsn(I2L);
        }
    }

    private static void fromBits(Code code, Type type) {
        if (type.getSize() == 1) {
            code.visitInsn(L2I);
        }
        if (type.getSort() == Type.DOUBLE) {
            code.callStatic("java/lang/Double", "longBitsToDouble", "(J)D");
        } else if (type.getSort() == Type.FLOAT) {
            code.callStatic("java/lang/Float", "intBitsToFloat", "(I)F");
        }
    }
}
