package apps;

import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicVerifier;

/** Asm JAR CLASSES: verifies that many of the jar's classes, and moves them to another package. */
public final class Asm {
    private static final Remapper SHADE = new Remapper() {
        @Override
        public String map(String name) {
            return name.startsWith("java/") ? name : "shaded/" + name;
        }
    };

    private static byte[] rewrite(byte[] bytes) throws AnalyzerException {
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, ClassReader.EXPAND_FRAMES);
        for (MethodNode method : node.methods)
            new Analyzer<>(new BasicVerifier()).analyze(node.name, method);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        node.accept(new ClassRemapper(writer, SHADE));
        return writer.toByteArray();
    }

    public static void main(String[] args) throws Exception {
        Checksum rewritten = new Checksum();
        try (ZipFile jar = new ZipFile(args[0])) {
            List<? extends ZipEntry> classes = jar.stream().filter(entry -> entry.getName().endsWith(".class")).toList();
            for (int i = Integer.parseInt(args[1]); i > 0; i--)
                rewritten.add(rewrite(jar.getInputStream(classes.get(i % classes.size())).readAllBytes()));
        }
        System.out.println("rewritten: " + rewritten);
    }
}
