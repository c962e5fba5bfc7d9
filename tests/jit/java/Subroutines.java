import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.function.IntUnaryOperator;

/** Runs jsr, ret, swap and the wide forms, which javac does not write or seldom does. */
public final class Subroutines extends ClassLoader {
    private static final int[] CONSTRUCT = {0x2A, 0xB7, 0, 10, 0xB1}; // aload_0, invokespecial, return
    private static final int[] APPLY = {
        0xA8, 0, 20,            //  0: jsr 20
        0xC4, 0x84, 0, 1, 1, 0, //  3: wide iinc 1, 256
        0xC9, 0, 0, 0, 11,      //  9: jsr_w 20
        0x1B, 0x04, 0x5F, 0x64, // 14: iload_1, iconst_1, swap, isub
        0x00, 0xAC,             // 18: nop, ireturn
        0xC4, 0x3A, 1, 0,       // 20: wide astore 256
        0x1B, 0x06, 0x68, 0x3C, // 24: iload_1, iconst_3, imul, istore_1
        0xC4, 0xA9, 1, 0,       // 28: wide ret 256
    };

    private static void shorts(DataOutputStream out, int... numbers) throws IOException {
        for (int number : numbers)
            out.writeShort(number);
    }

    private static void method(DataOutputStream out, int name, int[] code) throws IOException {
        shorts(out, 1, name, name + 1, 1, 11, 0, 12 + code.length, 2, 257, 0, code.length);
        for (int b : code)
            out.write(b);
        shorts(out, 0, 0);
    }

    private static void texts(DataOutputStream out, String... texts) throws IOException {
        for (String text : texts) {
            out.write(1);
            out.writeUTF(text);
        }
    }

    private static byte[] classFile() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        shorts(out, 0xCAFE, 0xBABE, 0, 49, 14);
        texts(out, "Old", "java/lang/Object", "java/util/function/IntUnaryOperator");
        out.write(new byte[] {7, 0, 1, 7, 0, 2, 7, 0, 3}); // 4 to 6: those classes
        texts(out, "<init>", "()V");
        out.write(new byte[] {12, 0, 7, 0, 8, 10, 0, 5, 0, 9}); // 9 and 10: Object's constructor
        texts(out, "Code", "applyAsInt", "(I)I");
        shorts(out, 0x21, 4, 5, 1, 6, 0, 2);
        method(out, 7, CONSTRUCT);
        method(out, 12, APPLY);
        shorts(out, 0);
        return bytes.toByteArray();
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = classFile();
        Class<?> old = new Subroutines().defineClass("Old", bytes, 0, bytes.length);
        IntUnaryOperator operator = (IntUnaryOperator) old.getDeclaredConstructor().newInstance();
        Passes.run(args, out -> {
            for (int i = -2; i <= 2; i++)
                out.append(operator.applyAsInt(i)).append('\n');
        });
    }
}
