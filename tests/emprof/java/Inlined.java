import java.nio.file.Files;
import java.nio.file.Path;
import org.objectweb.asm.*;

/** Writes the classes that Kotlin would for App.kt, whose line 2 inlines line 3 of Lib.kt. */
public class Inlined implements Opcodes {
    static void write(String name, String map, int... lines) throws Exception {
        ClassWriter cls = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        cls.visit(V1_8, ACC_PUBLIC, name + "Kt", null, "java/lang/Object", null);
        cls.visitSource(name + ".kt", map);
        MethodVisitor code = cls.visitMethod(ACC_PUBLIC | ACC_STATIC, "main", "([Ljava/lang/String;)V", null, null);
        for (int line : lines) {
            Label label = new Label();
            code.visitLabel(label);
            code.visitLineNumber(line, label);
            code.visitInsn(NOP);
        }
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        Files.write(Path.of("kotlin", name + "Kt.class"), cls.toByteArray());
    }

    public static void main(String[] args) throws Exception {
        write("App", "SMAP\nApp.kt\nKotlin\n*S Kotlin\n*F\n+ 1 App.kt\nAppKt\n+ 2 Lib.kt\nLibKt\n"
                + "+ 3 Maps.kt\nkotlin/MapsKt\n*L\n1#1,4:1\n3#2:5\n70#3,2:6\n*E\n", 2, 5, 7, 3);
        write("Lib", null, 3, 4);
    }
}
