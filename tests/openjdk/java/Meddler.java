import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;

/** A second agent and its program: it retransforms and redefines a class between calls. */
public class Meddler implements ClassFileTransformer {
    static Instrumentation instrumentation;
    static byte[] seen;

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
        given.addTransformer(new Meddler(), true);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        return "Counted".equals(name) ? seen = bytes.clone() : null;
    }

    public static void main(String[] args) throws Exception {
        int total = Counted.sum();
        instrumentation.retransformClasses(Counted.class);
        total += Counted.sum();
        instrumentation.redefineClasses(new ClassDefinition(Counted.class, seen));
        total += Counted.sum();
        byte[] original = Meddler.class.getResourceAsStream("Counted.class").readAllBytes();
        instrumentation.redefineClasses(new ClassDefinition(Counted.class, original));
        System.out.println(total + Counted.sum());
    }
}
