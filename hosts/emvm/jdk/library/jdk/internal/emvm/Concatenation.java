package jdk.internal.emvm;

import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import jdk.internal.org.objectweb.asm.Type;

/**
 * String concatenation, with the JDK's StringConcatHelper: measure the parts, allocate once, and
 * fill from the end.
 */
final class Concatenation {
    private static final String HELPER = "java/lang/StringConcatHelper";
    private static final char ARGUMENT = '\1';
    private static final char CONSTANT = '\2';

    private final Code code;
    private final List<Part> parts = new ArrayList<>();

    /** A constant text, or a local variable. */
    private static final class Part {
        String text;
        Type type = Code.STRING;
        int slot;
    }

    Concatenation(Code code) {
        this.code = code;
    }

    /** The arguments are the recipe and its constants, or none if every part is a parameter. */
    static byte[] write(String className, String descriptor, String[] arguments) {
        Code code = Code.forCall(className, descriptor);
        Concatenation whole = new Concatenation(code);
        String recipe = arguments.length > 0 ? arguments[0]
                : String.valueOf(ARGUMENT).repeat(code.parameters.length);
        int parameter = 0;
        int constant = 1;
        for (char letter : recipe.toCharArray()) {
            if (letter == ARGUMENT) {
                code.loadParameter(parameter);
                whole.addValue(code.parameters[parameter++]);
            } else {
                whole.addText(letter == CONSTANT ? arguments[constant++] : String.valueOf(letter));
            }
        }
        whole.join();
        return code.end().classBytes();
    }

    void addText(String text) {
        Part last = parts.isEmpty() ? null : parts.get(parts.size() - 1);
        // A constant has at most 65,535 bytes, and a character takes up to three.
        if (last != null && last.text != null && 3 * (last.text.length() + text.length()) < 0xFFFF) {
            last.text = last.text.concat(text);
            return;
        }
        Part part = new Part();
        part.text = text;
        parts.add(part);
    }

    /** Takes the value off the stack. */
    void addValue(Type type) {
        Part part = new Part();
        switch (type.getSort()) {
            case Type.OBJECT, Type.ARRAY ->
                    code.callStatic(HELPER, "stringOf", "(" + Code.OBJECT + ")" + Code.STRING);
            case Type.FLOAT, Type.DOUBLE ->
                    code.callStatic("java/lang/String", "valueOf", "(" + type + ")" + Code.STRING);
            case Type.BYTE, Type.SHORT -> part.type = Type.INT_TYPE;
            default -> part.type = type;
        }
        part.slot = code.newLocal(part.type);
        code.visitVarInsn(part.type.getOpcode(ISTORE), part.slot);
        parts.add(part);
    }

    /** Leaves the string on the stack. */
    void join() {
        code.visitInsn(LCONST_0);
        for (Part part : parts) {
            load(part);
            code.callStatic(HELPER, "mix", "(J" + part.type + ")J");
        }
        int bytes = code.newLocal(Code.OBJECT);
        code.visitInsn(DUP2);
        code.callStatic(HELPER, "newArray", "(J)[B");
        code.visitInsn(DUP);
        code.visitVarInsn(ASTORE, bytes);
        code.visitInsn(DUP_X2);
        code.visitInsn(POP);
        for (int i = parts.size() - 1; i >= 0; i--) {
            code.visitVarInsn(ALOAD, bytes);
            load(parts.get(i));
            code.callStatic(HELPER, "prepend", "(J[B" + parts.get(i).type + ")J");
        }
        code.callStatic(HELPER, "newString", "([BJ)" + Code.STRING);
    }

    private void load(Part part) {
        if (part.text != null) {
            code.visitLdcInsn(part.text);
        } else {
            code.visitVarInsn(part.type.getOpcode(ILOAD), part.slot);
        }
    }
}
